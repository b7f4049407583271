package org.blocktune.optimizer.bayesian;

import java.util.List;
import java.util.function.Predicate;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.gp.Normal;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.gp.Posterior.Prediction;
import org.blocktune.optimizer.search.Observations;

/**
 * Scores candidates by the log of their expected improvement, times the defaults' prior, whose weight fades.
 *
 * @param running the running points, from which candidates keep a distance
 * @param extraDeviation see {@link Model.Fit}
 */
record Acquisition(
        Observations observations, Posterior posterior, Inputs running, FailureModel failures, double extraDeviation) {
    /** Subtracted from the score of a point that should be chosen only if there is no other. */
    static final double LAST_RESORT_PENALTY = 1e9;

    /** The noise variance, as a share of the values', from which deviations are widened by all of {@link #extraDeviation}. */
    private static final double HIGH_NOISE = 0.003;

    /** The density of the defaults' prior is raised to this power, over the number of results: πBO's β. */
    private static final double DEFAULTS_PRIOR = 6;

    /** Scores each point. A point that is taken, refused or outside the region scores minus infinity. */
    double[] score(List<double[]> points, double threshold, Predicate<double[]> region) {
        Prediction prediction = posterior.predict(points);
        int results = observations.results().size();
        // The least distance from a running point. It shrinks as results make finer steps useful.
        double spacing = Math.min(0.012, 0.24 / results);
        double deviationScale =
                1 + extraDeviation * Math.min(1, posterior.covariance().noise() / HIGH_NOISE);
        double trust = observations.trustInDefaults();
        double defaultsWeight = DEFAULTS_PRIOR * trust * trust / results;
        double[] scores = new double[points.size()];
        for (int i = 0; i < scores.length; i++) {
            double[] x = points.get(i);
            double deviation = deviationScale * prediction.deviations()[i];
            scores[i] = Math.log(deviation)
                    + Normal.logExpectedImprovement((threshold - prediction.means()[i]) / deviation)
                    + defaultsWeight * observations.prior().logDensity(x);
            if (observations.isTaken(x)
                    || !region.test(x)
                    || !observations.cube().allows(x)) {
                scores[i] = Double.NEGATIVE_INFINITY;
            } else if (running.nearest(x, running.size()) < spacing * spacing) {
                scores[i] -= LAST_RESORT_PENALTY;
            }
        }
        return failures.penalize(points, scores);
    }
}
