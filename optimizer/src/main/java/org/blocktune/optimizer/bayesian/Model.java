package org.blocktune.optimizer.bayesian;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.search.Observation;
import org.jspecify.annotations.Nullable;

/** Predicts the final loss of any point. */
interface Model {
    /** The fewest values that a model is fitted to. */
    int MIN_VALUES = 4;

    /**
     * The model as it stands.
     *
     * @param extraDeviation a model of noisy values is too sure of its optimum, so its deviations are widened by up to this share
     */
    record Fit(Posterior posterior, RankedPoints ranking, double extraDeviation) {}

    /** The results that it learns from, failures included, in the order that they came. */
    List<Observation> training();

    /** Null while the values of {@link #training} are too few, or too alike. */
    @Nullable
    Fit fit(List<Observation> training);

    Map<String, List<Double>> state();

    void restore(Map<String, List<Double>> state);

    static boolean canFit(double[] values) {
        return values.length >= MIN_VALUES && Arrays.stream(values).anyMatch(value -> value != values[0]);
    }
}
