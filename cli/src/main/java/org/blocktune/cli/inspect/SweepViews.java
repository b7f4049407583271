package org.blocktune.cli.inspect;

import java.nio.file.Path;
import java.util.Objects;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.report.SweepView;
import org.blocktune.storage.OpenedSweep;
import org.blocktune.worker.command.RerunLine;
import org.jspecify.annotations.Nullable;

/** Opens a stored sweep as a {@link SweepView}, with the one part that needs the worker. */
final class SweepViews {
    private SweepViews() {}

    /** Reads a sweep's directory, history file or snapshot. */
    static SweepView open(Path path) {
        OpenedSweep opened = OpenedSweep.of(path);
        return SweepView.of(
                opened, trial -> opened.history().settingsOf(trial).map(settings -> rerunLine(settings, trial)));
    }

    /** The command that the trial ran, which a later launch may have changed. */
    private static @Nullable String rerunLine(SweepSettings settings, TrialRecord trial) {
        Attempt attempt = new Attempt(
                trial.id(), 1, Objects.requireNonNullElse(trial.seed(), 0L), settings.valuesOf(trial.params()));
        return settings.command() == null
                ? null
                : RerunLine.of(
                        settings.command(),
                        settings.valueNames(),
                        attempt,
                        Math.max(1, trial.ranks().size()));
    }
}
