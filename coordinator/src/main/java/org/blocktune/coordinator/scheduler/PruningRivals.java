package org.blocktune.coordinator.scheduler;

import java.util.List;
import java.util.Map;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.Ranking;
import org.blocktune.model.sweep.TrialRecord;
import org.jspecify.annotations.Nullable;

/**
 * A pruner sees only the first metric, so by itself it would stop every small model for the sake of large ones. With other
 * objectives or constraints, its verdict stands only if the trial also trails its rivals: the complete, feasible trials
 * that are no worse in any other objective.
 */
final class PruningRivals {
    private static final int FEWEST_AHEAD = 2;

    /** Only the latest trials are looked at, so that a verdict's cost has a bound. */
    private static final int MOST_TRIALS = 500;

    private final SweepState state;
    private @Nullable StepReport first;
    private boolean severalSteps;

    /** Whether another objective has changed during the attempt, so that its value now says nothing of its last one. */
    private boolean changing;

    PruningRivals(SweepState state) {
        this.state = state;
    }

    /** Call it for each of the attempt's reports. */
    void observe(StepReport report) {
        Iterable<String> names = state.ranking().criteria().objectives().keySet();
        if (first == null) {
            first = hasAll(report.metrics()) ? report : null;
            return;
        }
        severalSteps |= report.step().step() != first.step().step();
        for (String name : names) {
            Double now = report.metrics().get(name);
            changing |= now != null && !now.equals(first.metrics().get(name));
        }
    }

    /** Whether most of the trial's rivals, and at least two, were ahead of it at this step. */
    boolean justifyPruning(StepReport report) {
        Ranking ranking = state.ranking();
        if (ranking.criteria().isEmpty() || report.step().value() == null) {
            return true;
        }
        StepReport known = first;
        if (known == null
                || changing
                || !(severalSteps || ranking.criteria().objectives().isEmpty())) {
            return false;
        }
        List<TrialRecord> trials = state.trials();
        List<Step> rivals = trials.subList(Math.max(0, trials.size() - MOST_TRIALS), trials.size()).stream()
                .filter(rival -> ranking.counts(rival) && ranking.hasCurve(rival) && isNoWorse(rival, known.metrics()))
                .filter(ranking::isFeasible)
                .flatMap(rival -> rival.steps().stream()
                        .takeWhile(step -> step.step() <= report.step().step())
                        .reduce((earlier, later) -> later)
                        .stream())
                .toList();
        long ahead = rivals.stream()
                .filter(step ->
                        ranking.goal().prefers(step.valueOrNan(), report.step().valueOrNan()))
                .count();
        return ahead >= FEWEST_AHEAD && 2 * ahead > rivals.size();
    }

    private boolean hasAll(Map<String, Double> metrics) {
        return metrics.keySet()
                .containsAll(state.ranking().criteria().objectives().keySet());
    }

    private boolean isNoWorse(TrialRecord rival, Map<String, Double> own) {
        return state.ranking().criteria().objectives().entrySet().stream()
                .noneMatch(objective -> objective
                        .getValue()
                        .prefers(
                                own.getOrDefault(objective.getKey(), Double.NaN),
                                rival.result().metrics().getOrDefault(objective.getKey(), Double.NaN)));
    }
}
