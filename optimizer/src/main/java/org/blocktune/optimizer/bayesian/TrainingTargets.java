package org.blocktune.optimizer.bayesian;

import java.util.Collections;
import java.util.List;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Observation.Kind;

/**
 * The values that the model is fitted to. A pruned trial's early value is not comparable with a final one, so only its
 * rank among the pruned is used: it gets a loss above the median of the complete trials, the higher the worse its rank.
 */
final class TrainingTargets {
    private TrainingTargets() {}

    /** A loss for each result, none of which has failed. */
    static double[] of(List<Observation> results) {
        double[] complete = results.stream()
                .filter(result -> result.kind() == Kind.COMPLETE)
                .mapToDouble(Observation::loss)
                .sorted()
                .toArray();
        List<Observation> pruned = results.stream()
                .filter(result -> result.kind() == Kind.PRUNED)
                .sorted(Observation.BEST_FIRST)
                .toList();
        double median = complete.length == 0 ? 0 : complete[complete.length / 2];
        double spread = complete.length == 0 ? 0 : median - complete[0];
        double unit = spread > 0 ? spread : Math.max(1e-3, Math.abs(median));
        return results.stream()
                .mapToDouble(result -> {
                    if (result.kind() == Kind.COMPLETE) {
                        return result.loss();
                    }
                    double rank =
                            (Collections.binarySearch(pruned, result, Observation.BEST_FIRST) + 1.0) / pruned.size();
                    return Math.min(Double.MAX_VALUE, median + unit * 4 * rank / (1.5 - rank));
                })
                .toArray();
    }
}
