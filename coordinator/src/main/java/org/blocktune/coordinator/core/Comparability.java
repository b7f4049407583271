package org.blocktune.coordinator.core;

import java.util.List;
import java.util.Objects;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.Split;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.jspecify.annotations.Nullable;

/** Finds results of a command that cannot be ranked: those of different splits, and those that are all the same. */
final class Comparability {
    private static final int IDENTICAL_RESULTS = 10;

    private final SweepState sweepState;
    private boolean settled;

    /** A user who runs the sweep again after a stop for identical results has accepted them. */
    Comparability(SweepState sweepState) {
        this.sweepState = sweepState;
        settled =
                !sweepState.definition().orElseThrow().sweep().path("objective").has("command")
                        || sweepState.launches().stream()
                                .anyMatch(launch -> launch.stopReason() == StopReason.IDENTICAL_RESULTS);
    }

    /** Whether enough results have come, and all are one number. */
    boolean areIdentical() {
        if (settled || sweepState.finished() < IDENTICAL_RESULTS) {
            return false;
        }
        List<Double> values = sweepState.told().stream()
                .map(TrialRecord::value)
                .filter(Objects::nonNull)
                .toList();
        settled = values.stream().distinct().limit(2).count() > 1;
        return !settled && values.size() >= IDENTICAL_RESULTS;
    }

    /** Whether a value is on the same split as the results so far. It is not where a trial ends before validation. */
    boolean admits(@Nullable Readout readout) {
        TrialRecord best = sweepState.best();
        Split own = readout == null ? null : readout.split();
        Split theirs = best == null ? null : best.readout().split();
        return own == null || theirs == null || own == theirs || !(own.isHeldOut() || theirs.isHeldOut());
    }

    /** The outcome, if its value is admitted. Otherwise the trial fails, or the sweep stops if the others are at fault. */
    Outcome checked(Outcome outcome) {
        if (admits(outcome.readout())) {
            return outcome;
        }
        TrialRecord best = Objects.requireNonNull(sweepState.best());
        Split own = Objects.requireNonNull(outcome.readout().split());
        Split theirs = Objects.requireNonNull(best.readout().split());
        String metric = sweepState.definition().orElseThrow().metric();
        String difference = "its " + metric + " is " + own.describe() + ", but that of trial " + best.id() + " is "
                + theirs.describe() + ". It is from: " + outcome.line();
        return own.compareTo(theirs) < 0
                ? Outcome.failed(difference)
                : Outcome.ambiguous(
                        difference + "\nSay which to read, with the word that the script prints before the name,"
                                + " as in\n  metric: val " + metric + "\n  metric: train " + metric
                                + "\nand add --fresh, since the results so far are of the other kind.");
    }
}
