package org.blocktune.optimizer.bayesian;

import java.util.List;
import java.util.function.Predicate;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.search.Observations;

/**
 * Scores the candidates of one suggestion by the log of their expected gain, times the defaults' prior, whose weight fades. It
 * keeps them away from running points and from failures.
 */
final class Acquisition {
    /** Subtracted from the score of a point that should be chosen only if there is no other. */
    static final double LAST_RESORT_PENALTY = 1e9;

    /**
     * Candidates for a suggestion. After {@link #MAX_CANDIDATES_UNTIL} trials there are fewer, as each matters less.
     */
    static final int MAX_CANDIDATES = 1000;

    private static final int MAX_CANDIDATES_UNTIL = 600;
    private static final int MIN_CANDIDATES = 32;
    private static final int MAX_PENDING = 48;

    /** The noise variance, as a share of the values', from which deviations are widened in full. */
    private static final double HIGH_NOISE = 0.003;

    /** The density of the defaults' prior is raised to this power, over the number of results: πBO's β. */
    private static final double DEFAULTS_PRIOR = 6;

    private final Observations observations;
    private final FailureModel failures;
    private final int candidates;
    private final Inputs running;
    private final List<double[]> pending;

    Acquisition(Observations observations, FailureModel failures) {
        this.observations = observations;
        this.failures = failures;
        double share = Math.min(1, (double) MAX_CANDIDATES_UNTIL / Math.max(1, observations.taken()));
        candidates = Math.max(MIN_CANDIDATES, (int) (MAX_CANDIDATES * share * Math.sqrt(share)));
        // With few candidates, suggestions differ by chance, and need less to keep them apart.
        List<double[]> latest = observations.latestRunning(Math.min(MAX_PENDING, candidates / 4));
        running = new Inputs(observations.cube().unordered(), latest);
        pending = failures.likelyToSucceed(latest);
    }

    /** What to multiply a model's deviations by. For {@code extraDeviation}, see {@link LossFit}. */
    static double deviationScale(Posterior posterior, double extraDeviation) {
        return 1 + extraDeviation * Math.min(1, posterior.covariance().noise() / HIGH_NOISE);
    }

    /** How many candidates to score. */
    int candidates() {
        return candidates;
    }

    /** The latest running points that are likely to succeed. */
    List<double[]> pending() {
        return pending;
    }

    /** Scores each point. A point that is taken, refused or outside the region scores minus infinity. */
    double[] score(List<double[]> points, double[] logGains, Predicate<double[]> region) {
        int results = observations.results().size();
        // The least distance from a running point. It shrinks as results make finer steps useful.
        double spacing = Math.min(0.012, 0.24 / results);
        double trust = observations.trustInDefaults();
        double defaultsWeight = DEFAULTS_PRIOR * trust * trust / results;
        double[] scores = new double[points.size()];
        for (int i = 0; i < scores.length; i++) {
            double[] x = points.get(i);
            scores[i] = logGains[i] + defaultsWeight * observations.prior().logDensity(x);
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
