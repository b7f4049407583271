package org.blocktune.optimizer.bayesian;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.blocktune.optimizer.pareto.HypervolumeImprovement.Axis;

/**
 * Infers the reference point, and how much each part of an objective's range counts (a weighted hypervolume; Zitzler,
 * Brockhoff and Thiele 2007). The models predict warped losses, and the weights turn volumes back into the objectives' own units.
 */
final class FrontAxes {
    /** The reference lies this share of the front's range past its worst loss, so that its ends are worth extending. */
    private static final double MARGIN = 0.1;

    /** The least range of a front, in deviations of the warped losses. */
    private static final double MIN_RANGE = 1;

    /**
     * The weight of losses that are worse than a typical point's. A front's far ends are long, and few people would choose
     * from them, so a short search should begin with its middle.
     */
    private static final double OUTER_WEIGHT = 0.1;

    private static final int KNOTS = 8;

    /** The step of a slope's finite difference. */
    private static final double STEP = 1e-3;

    private FrontAxes() {}

    /** {@code front} is not empty. */
    static List<Axis> of(List<double[]> front, List<MetricFit> objectives, double[] typical) {
        if (objectives.size() == 1) {
            return List.of(Axis.unweighted(front.get(0)[0]));
        }
        return IntStream.range(0, objectives.size())
                .mapToObj(j -> axis(
                        front.stream().mapToDouble(losses -> losses[j]).summaryStatistics(),
                        objectives.get(j).unwarp(),
                        typical[j]))
                .toList();
    }

    private static Axis axis(DoubleSummaryStatistics front, DoubleUnaryOperator unwarp, double typical) {
        double range = Math.max(MIN_RANGE, front.getMax() - front.getMin());
        double reference = Math.max(typical, front.getMax() + MARGIN * range);
        double first = front.getMin() - MIN_RANGE;
        double[] knots = DoubleStream.concat(
                        IntStream.range(0, KNOTS).mapToDouble(k -> first + (reference - first) * k / KNOTS),
                        DoubleStream.of(typical))
                .toArray();
        // The slope is capped past the typical loss, so that one heavy tail cannot outweigh the rest of the front.
        double cap = slope(unwarp, typical, typical);
        return new Axis(reference, knots, (from, to) -> {
            double slope = slope(unwarp, Double.isInfinite(from) ? to : from, to);
            return to <= typical ? slope : OUTER_WEIGHT * Math.min(cap, slope);
        });
    }

    private static double slope(DoubleUnaryOperator unwarp, double from, double to) {
        double start = Math.min(from, to - STEP);
        return (unwarp.applyAsDouble(to) - unwarp.applyAsDouble(start)) / (to - start);
    }
}
