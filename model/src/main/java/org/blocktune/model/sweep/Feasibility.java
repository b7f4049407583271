package org.blocktune.model.sweep;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Says whether each of a sweep's trials meets the constraints. A run with {@code repeats} is judged by its point's mean. */
public final class Feasibility {
    private final Ranking ranking;
    private final Map<Integer, TrialRecord> meanOfPoint = new HashMap<>();

    public Feasibility(History history) {
        ranking = history.ranking();
        if (!ranking.criteria().isEmpty()) {
            history.pointResults().stream()
                    .filter(result -> result.repeat() != null)
                    .forEach(result -> meanOfPoint.put(result.pointId(), result));
        }
    }

    /** Empty where one metric alone decides, and unless the trial and its point are complete, with every metric. */
    public Optional<Boolean> of(TrialRecord trial) {
        TrialRecord judged = trial.isPartOfMean() ? meanOfPoint.get(trial.pointId()) : trial;
        return ranking.criteria().isEmpty()
                        || judged == null
                        || judged.state() != TrialState.COMPLETE
                        || !ranking.hasResult(judged)
                ? Optional.empty()
                : Optional.of(ranking.isFeasible(judged));
    }

    /** Whether the trial counts, and no constraint stands in its way. */
    public boolean canWin(TrialRecord trial) {
        return ranking.counts(trial)
                && of(trial).orElse(ranking.criteria().constraints().isEmpty());
    }
}
