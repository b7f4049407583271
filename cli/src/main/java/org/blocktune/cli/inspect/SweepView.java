package org.blocktune.cli.inspect;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.blocktune.cli.advice.SweepAnalysis;
import org.blocktune.cli.progress.Formats;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.importance.Importance;
import org.blocktune.storage.OpenedSweep;
import org.blocktune.worker.command.RerunLine;
import org.jspecify.annotations.Nullable;

/**
 * A sweep as it stands, with what {@code status} and the report both say of it.
 *
 * @param directory null for a history file that is away from its sweep's directory
 * @param file null for a history file that does not hold its sweep file
 */
public record SweepView(
        History history,
        State state,
        @Nullable Path directory,
        @Nullable SweepFile file) {
    /** Scripts see these names in {@code status --json}. */
    public enum State {
        RUNNING,
        FINISHED,
        /** Ended in good order, with work left. */
        STOPPED,
        CRASHED;

        @JsonValue
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Reads a sweep's directory, history file or snapshot. */
    public static SweepView of(Path path) {
        return of(OpenedSweep.of(path));
    }

    public static SweepView of(OpenedSweep inspection) {
        History history = inspection.history();
        StopReason reason = history.stopReason();
        State state = switch (inspection.liveness()) {
            case RUNNING -> State.RUNNING;
            case CRASHED -> State.CRASHED;
            case ENDED -> reason != null && (reason.early() || reason.needsFix()) ? State.STOPPED : State.FINISHED;
        };
        ObjectNode sweep = history.sweep();
        String folder = history.folder();
        return new SweepView(
                history,
                state,
                inspection.directory(),
                sweep == null || folder == null ? null : SweepFile.stored(sweep, Path.of(folder)));
    }

    public @Nullable Integer budget() {
        return file == null ? null : file.sweep().trials();
    }

    /** How many trials it should come to. Trials from an earlier space may outnumber a grid, and then the budget stands in. */
    public @Nullable Integer plannedTrials() {
        if (file == null) {
            return null;
        }
        int planned = file.plannedTrials();
        return history.finished() > planned ? file.sweep().trials() : planned;
    }

    /** Fits the importance model, so call it once. */
    public SweepAnalysis evidence() {
        return SweepAnalysis.of(history, file == null ? List.of() : file.space().parameters());
    }

    /** Why the sweep is in its state, and how to go on, as whole sentences. */
    public String headline() {
        StopReason reason = history.stopReason();
        String why = reason == null ? "" : ": " + Formats.reason(reason);
        return switch (state) {
            case RUNNING -> "Its coordinator is at work.";
            case FINISHED -> "It ran to its end" + why + ".";
            case STOPPED ->
                "It ended early" + why
                        + Formats.stopAdvice(history)
                                .map(advice -> ".\n" + TerminalEscaper.text(advice))
                                .orElse((reason != null && reason.early() ? ". Run" : ". Fix the cause, then run")
                                        + " the same command again to go on.");
            case CRASHED ->
                "Its coordinator is gone, and recorded no stop. Finished trials are safe: run the same command again to go on.";
        };
    }

    /** How far to trust the importances, or why there are none. */
    public String importanceNote(SweepAnalysis evidence) {
        Importance importance = evidence.importance();
        if (importance == null) {
            int needed = Importance.resultsNeeded(history.parameters().size());
            long results = history.trials().stream()
                    .filter(trial -> trial.value() != null)
                    .count();
            return results < needed
                    ? "Too few results to tell: it takes " + needed + ", and this sweep has " + results + "."
                    : "The results are all equal, so no parameter explains them.";
        }
        String fit = String.format(Locale.ROOT, "R² = %.2f on trials that it had not seen", importance.fit());
        return importance.fit() < SweepAnalysis.USABLE_FIT
                ? "None to show: a random forest cannot predict these results (" + fit + ")."
                : "From a random forest on %d results, which fits %s (%s)."
                        .formatted(importance.results(), importance.fit() < 0.5 ? "only roughly" : "well", fit);
    }

    /** What the sweep runs, if it is a command. */
    Optional<ObjectiveSpec.Command> program() {
        return file != null && file.sweep().objective() instanceof ObjectiveSpec.Command command
                ? Optional.of(command)
                : Optional.empty();
    }

    /** A line for a shell that runs the trial again, in a new folder. */
    public Optional<String> commandLine(TrialRecord trial) {
        Attempt attempt = new Attempt(trial.id(), 1, Objects.requireNonNullElse(trial.seed(), 0L), trial.params());
        return program()
                .map(command -> RerunLine.of(
                        command,
                        history.parameters(),
                        attempt,
                        Math.max(1, trial.ranks().size())));
    }

    /** A trial's state as it is now: without a coordinator, nothing runs. */
    public TrialState stateOf(TrialRecord trial) {
        return trial.state() == TrialState.RUNNING && state != State.RUNNING ? TrialState.INTERRUPTED : trial.state();
    }

    /** How long a trial took or, if it runs, has taken so far. {@code now} is in milliseconds since 1970. */
    double secondsOf(TrialRecord trial, long now) {
        return stateOf(trial) == TrialState.RUNNING ? Math.max(0, now - trial.started()) / 1e3 : trial.seconds();
    }

    public int count(TrialState wanted) {
        return (int) history.trials().stream()
                .filter(trial -> stateOf(trial) == wanted)
                .count();
    }

    /** The names of the other metrics that trials recorded, in the order first seen. */
    public List<String> otherMetrics() {
        return history.trials().stream()
                .flatMap(trial -> trial.metrics().keySet().stream())
                .filter(name -> !name.equals(history.metric()))
                .distinct()
                .toList();
    }
}
