package org.blocktune.coordinator.core;

import java.util.List;
import java.util.Objects;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.Split;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.Ranking;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.jspecify.annotations.Nullable;

/** Finds results of a command that cannot be ranked: those of different splits, and those that are all the same. */
final class Comparability {
    private static final int IDENTICAL_RESULTS = 10;

    private final SweepState state;
    private boolean settled;

    /** A user who runs the sweep again after a stop for identical results has accepted them. */
    Comparability(SweepState state) {
        this.state = state;
        settled = state.settings().orElseThrow().command() == null
                || state.launches().stream().anyMatch(launch -> launch.stopReason() == StopReason.IDENTICAL_RESULTS);
    }

    /** Whether enough results have come from different points, and all are one number. */
    boolean areIdentical() {
        if (settled || state.finished() < IDENTICAL_RESULTS) {
            return false;
        }
        Ranking ranking = state.ranking();
        List<TrialRecord> results = state.results().stream()
                .filter(trial -> ranking.value(trial) != null)
                .toList();
        settled = results.stream().anyMatch(trial -> !ranking.ties(trial, results.get(0)));
        return !settled && results.stream().map(TrialRecord::params).distinct().count() >= IDENTICAL_RESULTS;
    }

    /** Whether a trial's value is on the same split as those that it is ranked with. It is not where it ends before validation. */
    boolean admits(TrialRecord trial, @Nullable Readout readout) {
        TrialRecord best = state.best();
        if (best == null
                || !state.ranking().hasCurve(best)
                || !state.ranking().hasCurve(trial)
                || !state.code().isCurrent(trial.code())) {
            return true;
        }
        Split own = readout == null ? null : readout.split();
        Split theirs = best.readout().split();
        return own == null || theirs == null || own == theirs || !(own.isHeldOut() || theirs.isHeldOut());
    }

    /** The outcome, if its value is admitted. Otherwise the trial fails, or the sweep stops if the others are at fault. */
    Outcome checked(TrialRecord trial, Outcome outcome) {
        if (admits(trial, outcome.readout())) {
            return outcome;
        }
        TrialRecord best = Objects.requireNonNull(state.best());
        Split own = Objects.requireNonNull(outcome.readout().split());
        Split theirs = Objects.requireNonNull(best.readout().split());
        String metric = state.ranking().metric();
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
