package org.blocktune.benchmarks.soak;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.concurrent.ThreadLocalRandom;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Trial;

/** Sleeps for {@code tenths} of a second, and returns a unique value. {@link #SCRIPT} does the same as a command. */
public final class TracingObjective implements Objective {
    static final String SCRIPT = """
            note() { echo "$1 $PPID $BLOCKTUNE_TRIAL $BLOCKTUNE_ATTEMPT $2" >>trace; }
            saved=$BLOCKTUNE_TRIAL_DIR/blocktune-result.json when=0 value=$RANDOM.$RANDOM
            [[ ! -e $saved ]] || when=$(LC_ALL=C stat -c %.3Z "$saved")
            ((RANK)) || note BEGAN "$when"
            sleep "$(($1 / 10)).$(($1 % 10))"
            ((RANK)) || note ENDED "$value"
            echo "loss=$value"
            """;

    @Override
    public double evaluate(Trial trial) throws Exception {
        Path saved = trial.directory().resolve("blocktune-result.json");
        trace(
                trial,
                TraceEntry.Kind.BEGAN,
                Files.exists(saved) ? ((FileTime) Files.getAttribute(saved, "unix:ctime")).toMillis() / 1e3 : 0);
        for (int tenth = 0; tenth < trial.params().integer("tenths"); tenth++) {
            Thread.sleep(100);
            trial.block().barrier();
        }
        double value = ThreadLocalRandom.current().nextDouble();
        trace(trial, TraceEntry.Kind.ENDED, value);
        return value;
    }

    private static void trace(Trial trial, TraceEntry.Kind kind, double number) {
        if (trial.block().isLeader()) {
            new TraceEntry(kind, ProcessHandle.current().pid(), trial.id(), trial.attempt(), number)
                    .append(trial.sweepFolder());
        }
    }
}
