package org.blocktune.optimizer.bayesian;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Observations;
import org.jspecify.annotations.Nullable;

/** Predicts the final result of any point. */
interface Model {
    /** The fewest values that a model is fitted to. */
    int MIN_VALUES = 4;

    /** The model as it stands. */
    interface Fit {
        /** The coordinates of the next point. */
        double[] choose(Observations observations, FailureModel failures, SplittableRandom random);
    }

    /** The results that it learns from, failures included, in the order that they came. */
    List<Observation> training();

    /** Orders results that have not failed. */
    default List<Observation> bestFirst(List<Observation> succeeded) {
        return Observation.bestFirst(succeeded);
    }

    /** Null while the values of {@link #training} are too few, or too alike. */
    @Nullable
    Fit fit(List<Observation> training);

    Map<String, List<Double>> state();

    void restore(Map<String, List<Double>> state);

    static boolean canFit(double[] values) {
        return values.length >= MIN_VALUES && Arrays.stream(values).anyMatch(value -> value != values[0]);
    }
}
