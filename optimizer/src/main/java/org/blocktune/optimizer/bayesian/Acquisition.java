package org.blocktune.optimizer.bayesian;

import java.util.List;
import java.util.function.Predicate;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.gp.Normal;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.gp.Posterior.Prediction;
import org.blocktune.optimizer.search.Observations;

/**
 * Scores candidates by the log of their expected improvement.
 *
 * @param running the running points to keep apart from
 */
record Acquisition(Observations ledger, Posterior posterior, Inputs running, Failures failures) {
    /** Taken from the score of a point that should be chosen only if there is no other. */
    static final double LAST_RESORT = 1e9;

    /** A model of noisy values is too sure of its optimum, so its deviations are widened by up to this share. */
    private static final double EXTRA_DOUBT = 0.75;

    /** The noise variance, as a share of the values', that brings all of {@link #EXTRA_DOUBT}. */
    private static final double NOISY = 0.003;

    /** With this many results, each number at an end of its range divides the expected improvement by e. */
    private static final double EDGE_PRIOR = 20;

    /** Minus infinity for a point that is taken, or outside the region. */
    double[] score(List<double[]> points, double threshold, Predicate<double[]> region) {
        Prediction prediction = posterior.predict(points);
        int results = ledger.results().size();
        // Running points keep a little apart, and less so as results come to justify finer steps.
        double spacing = Math.min(0.012, 0.24 / results);
        double doubt = 1 + EXTRA_DOUBT * Math.min(1, posterior.covariance().noise() / NOISY);
        double[] scores = new double[points.size()];
        for (int i = 0; i < scores.length; i++) {
            double[] x = points.get(i);
            double deviation = doubt * prediction.deviations()[i];
            scores[i] = Math.log(deviation)
                    + Normal.logImprovement((threshold - prediction.means()[i]) / deviation)
                    - EDGE_PRIOR / results * edginess(x);
            if (ledger.isTaken(x) || !region.test(x)) {
                scores[i] = Double.NEGATIVE_INFINITY;
            } else if (running.nearest(x, running.size()) < spacing * spacing) {
                scores[i] -= LAST_RESORT;
            }
        }
        return failures.discount(points, scores);
    }

    /**
     * About how many numbers are at an end of their range. The model's doubt is greatest in the corners, yet people
     * choose ranges that hold the optimum. This is a prior whose weight fades (Hvarfner et al. 2022).
     */
    private double edginess(double[] x) {
        double sum = 0;
        for (int j = 0; j < x.length; j++) {
            if (!ledger.cube().isChoice(j) && !Double.isNaN(x[j])) {
                double square = (2 * x[j] - 1) * (2 * x[j] - 1);
                sum += square * square;
            }
        }
        return sum;
    }
}
