package org.blocktune.optimizer.bayesian;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.blocktune.optimizer.gp.Posterior;

/**
 * A model of one objective or one constraint, as it stands. It predicts warped values.
 *
 * @param index which of the objectives, or of the constraints
 * @param unwarp from a warped value to the metric's own, up to a shift and a scale
 * @param limit the warped value up to which a constraint is met; unused for an objective
 * @param deviationScale what predicted deviations are multiplied by
 */
record MetricFit(int index, Posterior posterior, DoubleUnaryOperator unwarp, double limit, double deviationScale) {
    MetricFit withPending(List<double[]> points) {
        return new MetricFit(index, posterior.withPending(points), unwarp, limit, deviationScale);
    }

    double[] means(List<double[]> points) {
        return posterior.means(points);
    }
}
