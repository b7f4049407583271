package org.blocktune.optimizer.gp;

import java.util.Arrays;
import java.util.List;

/**
 * Predicts where trials succeed: a Gaussian process f with a probit likelihood, by expectation propagation (Rasmussen
 * and Williams 2006, section 3.6). A trial fails with chance ε + (1 − ε) Φ(−f), where ε, which is estimated, stands for
 * failures that have nothing to do with the parameters.
 *
 * <p>A few failures are too few to fit a kernel to, so it is fixed. It favours a sharp, nearly flat boundary, as a rate
 * that is too high or a model that is too large makes, and curves where the data demand it.
 */
public final class FailureClassifier {
    /** How much f typically changes across the cube; the chance of success changes as f goes from −2 to 2. */
    private static final double SLOPE = 40;

    /** A length scale so long that each coordinate's own term is nearly straight. */
    private static final double ADDITIVE_LENGTH = 1.5;

    /** The deviation and, over √d, the length scale of the joint term, which lets the boundary curve. */
    private static final double JOINT_DEVIATION = 10;

    private static final double JOINT_LENGTH = 0.4;
    private static final int SWEEPS = 5;

    /** Before any data, ε is as if so many of so many trials had failed by chance. */
    private static final double PRIOR_RANDOM_FAILURES = 0.5;

    private static final double PRIOR_TRIALS = 10;

    /** The site of a random failure would have a negative precision, which no Gaussian has. */
    private static final double MIN_PRECISION = 1e-9;

    private final Inputs inputs;
    private final Kernel kernel;
    private final double[] factor;

    /** Each trial's site: its likelihood as a Gaussian, by its precision τ and by ν = τ × its mean. */
    private final double[] tau;

    private final double[] nu;

    /** The posterior mean is k·weights. */
    private final double[] weights;

    /** {@code failed} tells, for each input, whether its trial failed. */
    public FailureClassifier(Inputs inputs, boolean[] failed) {
        this.inputs = inputs;
        kernel = kernel(inputs.choice());
        int n = inputs.size();
        tau = new double[n];
        nu = new double[n];
        double[][] covariance = new double[n][];
        Arrays.setAll(covariance, i -> kernel.cross(inputs, List.of(inputs.get(i))));
        double[] means = new double[n];
        double epsilon = PRIOR_RANDOM_FAILURES / PRIOR_TRIALS;
        for (int sweep = 0; sweep < SWEEPS; sweep++) {
            double randomFailures = PRIOR_RANDOM_FAILURES;
            double successes = PRIOR_TRIALS - PRIOR_RANDOM_FAILURES;
            for (int i = 0; i < n; i++) {
                randomFailures += updateSite(i, failed[i], epsilon, covariance, means);
                successes += failed[i] ? 0 : 1;
            }
            epsilon = randomFailures / (randomFailures + successes);
        }
        weights = new double[n];
        factor = kernel.gram(inputs);
        for (int i = 0; i < n; i++) {
            weights[i] = nu[i] - tau[i] * means[i];
            factor[i * n + i] += 1 / tau[i];
        }
        LinearAlgebra.factor(factor, n);
    }

    private static Kernel kernel(boolean[] choice) {
        int d = choice.length;
        double[] logs = new double[Kernel.size(d)];
        Arrays.fill(logs, 0, d, Math.log(JOINT_LENGTH * Math.sqrt(d)));
        Arrays.fill(logs, d, 2 * d, Math.log(SLOPE * SLOPE * ADDITIVE_LENGTH * ADDITIVE_LENGTH / (2 * d)));
        logs[2 * d] = 2 * Math.log(JOINT_DEVIATION);
        logs[2 * d + 1] = Math.log(ADDITIVE_LENGTH);
        return new Kernel(choice, logs);
    }

    /** Matches site i's moments and updates the posterior. Returns the probability that the trial failed at random. */
    private double updateSite(int i, boolean failed, double epsilon, double[][] covariance, double[] means) {
        double marginal = covariance[i][i];
        // The cavity: f at this input, given every other site.
        double variance = 1 / (1 / marginal - tau[i]);
        double mean = variance * (means[i] / marginal - nu[i]);
        double sign = failed ? -1 : 1;
        double scale = Math.sqrt(1 + variance);
        double z = sign * mean / scale;
        double logCdf = Normal.logCdf(z);
        double randomShare = failed ? epsilon / (epsilon + (1 - epsilon) * Math.exp(logCdf)) : 0;
        double hazard = (1 - randomShare) * Math.exp(Normal.logDensity(z) - logCdf);
        double newMean = mean + sign * variance * hazard / scale;
        double newVariance = variance * (1 - variance * hazard * (z + hazard) / (1 + variance));
        double newTau = Math.max(MIN_PRECISION, 1 / newVariance - 1 / variance);
        double newNu = newMean * (newTau + 1 / variance) - mean / variance;

        double[] column = covariance[i].clone();
        double shrink = (newTau - tau[i]) / (1 + (newTau - tau[i]) * marginal);
        Inputs.addScaled(means, (newMean - means[i]) / marginal, column, column.length);
        for (int j = 0; j < column.length; j++) {
            Inputs.addScaled(covariance[j], -shrink * column[j], column, column.length);
        }
        tau[i] = newTau;
        nu[i] = newNu;
        return randomShare;
    }

    /** For each point, the log of the chance that its parameters do not make it fail. */
    public double[] logProbabilities(List<double[]> points) {
        int n = inputs.size();
        double[] cross = kernel.cross(inputs, points);
        double[] probabilities = new double[points.size()];
        Arrays.setAll(probabilities, c -> LinearAlgebra.dot(cross, c * n, weights, 0, n));
        LinearAlgebra.whiten(factor, n, cross, points.size());
        double prior = kernel.variance();
        for (int c = 0; c < probabilities.length; c++) {
            double variance = Math.max(0, prior - LinearAlgebra.dot(cross, c * n, cross, c * n, n));
            probabilities[c] = Normal.logCdf(probabilities[c] / Math.sqrt(1 + variance));
        }
        return probabilities;
    }
}
