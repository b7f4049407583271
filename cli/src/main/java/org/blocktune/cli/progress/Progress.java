package org.blocktune.cli.progress;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import org.blocktune.coordinator.Sweep;
import org.blocktune.coordinator.SweepListener;

/** What {@code run} and {@code resume} print. */
public final class Progress {
    private Progress() {}

    /**
     * A listener that prints a line for each finished trial, and a summary at the end.
     *
     * @param terminal whether {@code out} is one; if not, no control code is written
     * @param env for {@code NO_COLOR}, {@code TERM} and {@code COLUMNS}
     * @param plannedTrials the budget, or fewer where a grid ends first
     * @param directory the sweep's directory, as it should be shown
     */
    public static SweepListener listener(
            PrintStream out,
            PrintStream err,
            boolean terminal,
            Map<String, String> env,
            Sweep sweep,
            int plannedTrials,
            Path directory) {
        return new ConsoleListener(
                new Screen(out, err, terminal, env), sweep, plannedTrials, directory, System::nanoTime);
    }
}
