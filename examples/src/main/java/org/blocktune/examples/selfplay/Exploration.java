package org.blocktune.examples.selfplay;

import java.util.random.RandomGenerator;
import org.blocktune.examples.network.Softmax;

/**
 * The noise and temperature that make self-play try moves that the network rates low.
 *
 * @param noise the share of the root's priors that Dirichlet noise replaces
 * @param alpha the noise's concentration: the lower, the fewer columns get it
 * @param temperature of the first move; it falls in a straight line, to 0 after {@code warmMoves} moves
 */
record Exploration(double noise, double alpha, double temperature, int warmMoves) {
    /** No exploration, for games that are scored. */
    static final Exploration NONE = new Exploration(0, 1, 0, 0);

    Exploration {
        if (!(noise >= 0 && noise <= 1 && alpha > 0 && temperature >= 0 && warmMoves >= 0)) {
            throw new IllegalArgumentException(
                    "noise must be from 0 to 1, alpha above 0, and temperature and warm_moves at least 0");
        }
    }

    /** Mixes noise into the columns whose prior is not 0. */
    void addNoise(double[] priors, RandomGenerator random) {
        if (noise == 0) {
            return;
        }
        // Gamma variates over their sum are a Dirichlet variate. Logs keep a small alpha from underflow.
        double[] shares = new double[priors.length];
        for (int column = 0; column < priors.length; column++) {
            shares[column] = priors[column] == 0 ? Double.NEGATIVE_INFINITY : logGammaVariate(random);
        }
        Softmax.probabilities(shares, shares);
        for (int column = 0; column < priors.length; column++) {
            priors[column] += noise * (shares[column] - priors[column]);
        }
    }

    double temperatureAt(int move) {
        return move < warmMoves ? temperature * (warmMoves - move) / warmMoves : 0;
    }

    /** Draws a column in proportion to policy^(1 / temperature): the largest logit, once Gumbel noise is added. */
    static int draw(double[] policy, double temperature, RandomGenerator random) {
        double[] logits = new double[policy.length];
        for (int column = 0; column < policy.length; column++) {
            logits[column] = Math.log(policy[column]) / temperature - Math.log(random.nextExponential());
        }
        return Softmax.argmax(logits);
    }

    /** Marsaglia and Tsang's method for shape alpha + 1, times U^(1 / alpha). The JDK has no gamma distribution. */
    private double logGammaVariate(RandomGenerator random) {
        double d = alpha + 2.0 / 3;
        while (true) {
            double x = random.nextGaussian();
            double root = 1 + x / Math.sqrt(9 * d);
            double v = root * root * root;
            if (v > 0 && -random.nextExponential() < x * x / 2 + d * (1 - v + Math.log(v))) {
                return Math.log(d * v) - random.nextExponential() / alpha;
            }
        }
    }
}
