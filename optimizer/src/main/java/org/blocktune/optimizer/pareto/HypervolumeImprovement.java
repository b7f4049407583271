package org.blocktune.optimizer.pareto;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.DoubleStream;
import org.blocktune.optimizer.gp.Normal;
import org.blocktune.optimizer.pareto.BoxDecomposition.Box;

/**
 * The log of the expected hypervolume improvement of a point whose losses Yⱼ are independent and normal (Daulton et al.
 * 2021; Ament et al. 2023). A result gains each part t of the undominated region with Y ≤ t. So over that region's boxes,
 *
 * <pre>EHVI = Σ Πⱼ (Gⱼ(upperⱼ) − Gⱼ(lowerⱼ)),   Gⱼ(t) = ∫ wⱼ(s) P(Yⱼ ≤ s) ds, up to t</pre>
 *
 * <p>The weight wⱼ says how much a unit of loss j counts at s. Where it is 1, Gⱼ is the usual expected improvement on t. It
 * is constant between knots, so the sum is exact. With one objective it is the expected improvement on the best point.
 */
public final class HypervolumeImprovement {
    /** A smaller sum may have lost terms to underflow. */
    private static final double TINY = 1e-150;

    /**
     * One objective.
     *
     * @param reference a loss past this gains nothing
     * @param knots where the weight may change, besides at the front's own losses
     * @param weight its mean between two neighbouring knots, above 0. The first knot is minus infinity.
     */
    public record Axis(double reference, double[] knots, DoubleBinaryOperator weight) {
        public static Axis unweighted(double reference) {
            return new Axis(reference, new double[0], (from, to) -> 1);
        }
    }

    private final int objectives;

    /** For each objective, rising from minus infinity to the reference. */
    private final double[][] knots;

    /** For each objective, the weight just below each knot. */
    private final double[][] weights;

    /** For each box and objective, the indices of its lower and its upper knot. */
    private final int[] bounds;

    public HypervolumeImprovement(List<double[]> front, List<Axis> axes) {
        objectives = axes.size();
        List<Box> boxes = BoxDecomposition.of(
                front, axes.stream().mapToDouble(Axis::reference).toArray());
        knots = new double[objectives][];
        weights = new double[objectives][];
        bounds = new int[2 * objectives * boxes.size()];
        for (int j = 0; j < objectives; j++) {
            Axis axis = axes.get(j);
            double[] at = knots(front, j, axis);
            knots[j] = at;
            weights[j] = new double[at.length];
            Arrays.setAll(weights[j], k -> k == 0 ? 0 : axis.weight().applyAsDouble(at[k - 1], at[k]));
            for (int b = 0; b < boxes.size(); b++) {
                bounds[2 * (b * objectives + j)] =
                        Arrays.binarySearch(at, boxes.get(b).lower()[j]);
                bounds[2 * (b * objectives + j) + 1] =
                        Arrays.binarySearch(at, boxes.get(b).upper()[j]);
            }
        }
    }

    private static double[] knots(List<double[]> front, int j, Axis axis) {
        DoubleStream inner = DoubleStream.concat(
                        front.stream().mapToDouble(point -> point[j]), Arrays.stream(axis.knots()))
                .filter(knot -> knot < axis.reference());
        return DoubleStream.concat(inner, DoubleStream.of(Double.NEGATIVE_INFINITY, axis.reference()))
                .distinct()
                .sorted()
                .toArray();
    }

    /** Stays finite, and keeps its slope, however far behind the front the means are. Each deviation is above 0. */
    public double logExpected(double[] means, double[] deviations) {
        double[][] integrals = new double[objectives][];
        Arrays.setAll(integrals, j -> integrals(j, means[j], deviations[j]));
        double sum = 0;
        for (int box = 0; box < bounds.length; box += 2 * objectives) {
            double product = 1;
            for (int j = 0; j < objectives; j++) {
                product *= integrals[j][bounds[box + 2 * j + 1]] - integrals[j][bounds[box + 2 * j]];
            }
            sum += product;
        }
        return sum > TINY ? Math.log(sum) : logLargestTerm(means, deviations);
    }

    /** Gⱼ at each knot. */
    private double[] integrals(int j, double mean, double deviation) {
        double[] integrals = new double[knots[j].length];
        double before = 0;
        for (int k = 1; k < integrals.length; k++) {
            double improvement = deviation * Normal.expectedImprovement((knots[j][k] - mean) / deviation);
            integrals[k] = integrals[k - 1] + weights[j][k] * Math.max(0, improvement - before);
            before = improvement;
        }
        return integrals;
    }

    /** Far in the tail, nearly all of the sum comes from just below one box's upper corner. */
    private double logLargestTerm(double[] means, double[] deviations) {
        double[][] logs = new double[objectives][];
        for (int j = 0; j < objectives; j++) {
            logs[j] = new double[knots[j].length];
            for (int k = 1; k < logs[j].length; k++) {
                logs[j][k] = Math.log(weights[j][k] * deviations[j])
                        + Normal.logExpectedImprovement((knots[j][k] - means[j]) / deviations[j]);
            }
        }
        double largest = Double.NEGATIVE_INFINITY;
        for (int box = 0; box < bounds.length; box += 2 * objectives) {
            double log = 0;
            for (int j = 0; j < objectives; j++) {
                log += logs[j][bounds[box + 2 * j + 1]];
            }
            largest = Math.max(largest, log);
        }
        return largest;
    }
}
