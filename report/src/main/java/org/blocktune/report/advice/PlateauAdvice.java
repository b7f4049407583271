package org.blocktune.report.advice;

import java.util.List;
import java.util.Optional;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.report.format.Formats;

/** Advice on a search that no longer improves. */
final class PlateauAdvice {
    private static final double SMALL = 0.01;

    private PlateauAdvice() {}

    static Optional<Advice> constant(SweepAnalysis analysis) {
        List<TrialRecord> ranked = analysis.ranked();
        if (ranked.size() < 8 || varies(analysis) || analysis.pruned() > 0) {
            return Optional.empty();
        }
        return Optional.of(new Advice(
                Advice.Topic.CONSTANT,
                "All %d results are %s. Check that the trial uses its parameters, and that %s is the right metric."
                        .formatted(
                                ranked.size(),
                                Formats.number(SweepAnalysis.value(ranked.get(0))),
                                analysis.history().metric())));
    }

    /**
     * The later half's gain must be small on two scales: against the best value itself, since a loss that falls from
     * 1e-3 to 1e-6 is not flat, and against the lead over the median, since an accuracy from 0.990 to 0.995 is not either.
     */
    static Optional<Advice> flat(SweepAnalysis analysis) {
        History history = analysis.history();
        List<TrialRecord> finished = analysis.finished();
        if (finished.size() < 50 || !varies(analysis) || !couldGoOnImproving(history)) {
            return Optional.empty();
        }
        int half = finished.size() / 2;
        List<TrialRecord> early = analysis.ranked().stream()
                .filter(trial -> trial.id() < finished.get(half).id())
                .toList();
        long failedLater = finished.stream()
                .skip(half)
                .filter(trial -> trial.state() == TrialState.FAILED)
                .count();
        if (early.size() < 3 || failedLater > half / 2) {
            return Optional.empty();
        }
        double best = analysis.loss(analysis.ranked().get(0));
        double gain = analysis.loss(early.get(0)) - best;
        double lead = analysis.loss(early.get(early.size() / 2)) - best;
        if (gain > SMALL * Math.min(Math.abs(best), lead)) {
            return Optional.empty();
        }
        return Optional.of(new Advice(
                Advice.Topic.FLAT,
                "The search has flattened: the last %d trials %s. More trials in this space are unlikely to gain much."
                        .formatted(
                                finished.size() - half,
                                gain == 0
                                        ? "found nothing better than trial "
                                                + early.get(0).id()
                                        : "improved " + history.metric() + " by only " + Formats.number(gain, 2))));
    }

    private static boolean varies(SweepAnalysis analysis) {
        List<TrialRecord> ranked = analysis.ranked();
        return !ranked.isEmpty() && analysis.loss(ranked.get(0)) < analysis.loss(ranked.get(ranked.size() - 1));
    }

    /** A grid's order says nothing of what is still to come. */
    private static boolean couldGoOnImproving(History history) {
        boolean grid = history.settings()
                .filter(settings -> settings.optimizer().equals("grid"))
                .isPresent();
        return !grid && history.stopReason() != StopReason.EXHAUSTED && history.stopReason() != StopReason.TARGET;
    }
}
