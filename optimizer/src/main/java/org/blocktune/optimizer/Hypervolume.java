package org.blocktune.optimizer;

import java.util.List;
import org.blocktune.optimizer.pareto.BoxDecomposition;
import org.blocktune.optimizer.pareto.BoxDecomposition.Box;

/** Measures a Pareto front by the volume between it and a reference point. More is better. */
public final class Hypervolume {
    private Hypervolume() {}

    /**
     * The exact volume that the points dominate, below the reference. Lower losses are better. A point adds nothing if
     * it is dominated, holds a NaN, or is not below the reference in every objective.
     *
     * @throws IllegalArgumentException unless the reference has 1 to {@link Objectives#MAX_GOALS} values, and each point
     *     as many
     */
    public static double of(List<double[]> losses, double[] reference) {
        if (reference.length < 1
                || reference.length > Objectives.MAX_GOALS
                || losses.stream().anyMatch(point -> point.length != reference.length)) {
            throw new IllegalArgumentException("the reference point has " + reference.length + " values. Give 1 to "
                    + Objectives.MAX_GOALS + ", and as many for each point.");
        }
        double total = 0;
        for (Box box : BoxDecomposition.of(losses, reference)) {
            if (box.upper()[0] < reference[0]) {
                double volume = reference[0] - box.upper()[0];
                for (int j = 1; j < reference.length; j++) {
                    volume *= box.upper()[j] - box.lower()[j];
                }
                total += volume;
            }
        }
        return total;
    }
}
