package org.blocktune.optimizer.bayesian;

import java.util.List;
import java.util.function.Predicate;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.gp.Normal;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.gp.Posterior.Prediction;
import org.blocktune.optimizer.search.Observations;

/**
 * Scores candidates by the log of their expected improvement, times priors whose weights fade.
 *
 * @param running the running points, from which candidates keep a distance
 */
record Acquisition(Observations observations, Posterior posterior, Inputs running, FailureModel failures) {
    /** Subtracted from the score of a point that should be chosen only if there is no other. */
    static final double LAST_RESORT_PENALTY = 1e9;

    /** A model of noisy values is too sure of its optimum, so its deviations are widened by up to this share. */
    private static final double MAX_EXTRA_DEVIATION = 0.75;

    /**
     * The noise variance, as a share of the values', from which deviations are widened by all of {@link
     * #MAX_EXTRA_DEVIATION}.
     */
    private static final double HIGH_NOISE = 0.003;

    /** With this many results, each number at an end of its range divides the expected improvement by e. */
    private static final double BOUNDARY_PRIOR = 20;

    /** The density of the defaults' prior is raised to this power, over the number of results: πBO's β. */
    private static final double DEFAULTS_PRIOR = 3;

    /** Scores each point. A point that is taken, refused or outside the region scores minus infinity. */
    double[] score(List<double[]> points, double threshold, Predicate<double[]> region) {
        Prediction prediction = posterior.predict(points);
        int results = observations.results().size();
        // The least distance from a running point. It shrinks as results make finer steps useful.
        double spacing = Math.min(0.012, 0.24 / results);
        double deviationScale =
                1 + MAX_EXTRA_DEVIATION * Math.min(1, posterior.covariance().noise() / HIGH_NOISE);
        double trust = observations.trustInDefaults();
        double defaultsWeight = DEFAULTS_PRIOR * trust * trust / results;
        double[] scores = new double[points.size()];
        for (int i = 0; i < scores.length; i++) {
            double[] x = points.get(i);
            double deviation = deviationScale * prediction.deviations()[i];
            scores[i] = Math.log(deviation)
                    + Normal.logExpectedImprovement((threshold - prediction.means()[i]) / deviation)
                    - BOUNDARY_PRIOR / results * boundaryCount(x)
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

    /**
     * About how many numbers are at an end of their range. The model's uncertainty is greatest in the corners, yet
     * people choose ranges that hold the optimum. This is a prior whose weight fades (Hvarfner et al. 2022). A default
     * says more of where the optimum is than a range does, so its prior takes the place of this one.
     */
    private double boundaryCount(double[] x) {
        double sum = 0;
        for (int j = 0; j < x.length; j++) {
            if (!observations.cube().isUnordered(j) && !observations.prior().hasDefault(j) && !Double.isNaN(x[j])) {
                double square = (2 * x[j] - 1) * (2 * x[j] - 1);
                sum += square * square;
            }
        }
        return sum;
    }
}
