package org.blocktune.optimizer.bayesian;

import java.util.List;
import java.util.function.Predicate;
import org.blocktune.optimizer.search.Observation;

/**
 * The counts of results at which the model is refitted and factorized. They are fixed, so a search that is resumed does
 * the same arithmetic as one that never stopped.
 */
final class RefitSchedule {
    /** The most results between two fresh factorizations. */
    static final int BATCH = 32;

    private static final int FITS_PER_DOUBLING = 8;
    private static final int MAX_FIT_GAP = 1024;

    private RefitSchedule() {}

    /** The last count, up to {@code results}, at which the hyperparameters are fitted. */
    static int lastFit(int results) {
        return roundDown(results, MAX_FIT_GAP);
    }

    /** The last count at which the covariance is factored afresh. Later results extend the factor one by one. */
    static int lastFactorization(int results) {
        return roundDown(results, BATCH);
    }

    /** How many of the results that came after the last factorization are {@code modelled}. They end the training set. */
    static int sinceFactorization(List<Observation> training, int results, Predicate<Observation> modelled) {
        return (int) training.stream()
                .skip(training.size() - (results - lastFactorization(results)))
                .filter(modelled)
                .count();
    }

    private static int roundDown(int results, int maxGap) {
        int gap = Math.max(1, Math.min(maxGap, Integer.highestOneBit(results) / FITS_PER_DOUBLING));
        return results - results % gap;
    }
}
