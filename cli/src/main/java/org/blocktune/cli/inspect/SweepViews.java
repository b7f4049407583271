package org.blocktune.cli.inspect;

import java.nio.file.Path;
import java.util.Objects;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.report.SweepView;
import org.blocktune.storage.OpenedSweep;
import org.blocktune.worker.command.RerunLine;

/** Opens a stored sweep as a {@link SweepView}, with the parts that need the sweep file's parser or the worker. */
final class SweepViews {
    private SweepViews() {}

    /** Reads a sweep's directory, history file or snapshot. */
    static SweepView open(Path path) {
        OpenedSweep opened = OpenedSweep.of(path);
        History history = opened.history();
        if (history.sweep() == null || history.folder() == null) {
            return SweepView.of(opened, null, null);
        }
        SweepFile file = SweepFile.stored(history.sweep(), Path.of(history.folder()));
        return SweepView.of(
                opened,
                file.plan(),
                file.sweep().objective() instanceof ObjectiveSpec.Command command
                        ? trial -> rerunLine(command, history, trial)
                        : null);
    }

    private static String rerunLine(ObjectiveSpec.Command command, History history, TrialRecord trial) {
        Attempt attempt = new Attempt(trial.id(), 1, Objects.requireNonNullElse(trial.seed(), 0L), trial.params());
        return RerunLine.of(
                command,
                history.parameters(),
                attempt,
                Math.max(1, trial.ranks().size()));
    }
}
