package org.blocktune.optimizer.gp;

import java.util.Arrays;
import java.util.List;

/** A Gaussian process given its values, with the constant mean that fits them best. Immutable. */
public final class Posterior {

    /** The mean and the standard deviation of the noise-free function at some points. */
    public record Prediction(double[] means, double[] deviations) {}

    private final Covariance covariance;
    private final double[] values;
    private final double mean;

    /** U⁻ᵀ(values − mean). */
    private final double[] residuals;

    private Posterior(Covariance covariance, double[] values, double mean, double[] residuals) {
        this.covariance = covariance;
        this.values = values;
        this.mean = mean;
        this.residuals = residuals;
    }

    /** The mean is the generalized least-squares one, 1ᵀK⁻¹y / 1ᵀK⁻¹1. */
    public static Posterior of(Covariance covariance, double[] values) {
        int n = values.length;
        double[] ones = new double[n];
        Arrays.fill(ones, 1);
        ones = covariance.whiten(ones);
        double[] residuals = covariance.whiten(values);
        double mean = LinearAlgebra.dot(ones, 0, residuals, 0, n) / LinearAlgebra.dot(ones, 0, ones, 0, n);
        Inputs.addScaled(residuals, -mean, ones, n);
        return new Posterior(covariance, values, mean, residuals);
    }

    /** The posterior if the points had returned their means. No mean moves, and the deviations near them shrink. */
    public Posterior withPending(List<double[]> points) {
        if (points.isEmpty()) {
            return this;
        }
        int n = values.length;
        double[] all = Arrays.copyOf(values, n + points.size());
        Covariance grown = covariance.plus(points);
        for (int c = n; c < all.length; c++) {
            all[c] = mean + grown.dotColumn(c, residuals);
        }
        return new Posterior(grown, all, mean, Arrays.copyOf(residuals, all.length));
    }

    public Prediction predict(List<double[]> points) {
        int n = covariance.size();
        double[] v = covariance.whitenedCross(points);
        double prior = covariance.kernel().variance();
        double[] means = new double[points.size()];
        double[] deviations = new double[points.size()];
        for (int c = 0; c < means.length; c++) {
            means[c] = mean + LinearAlgebra.dot(v, c * n, residuals, 0, n);
            double variance = prior - LinearAlgebra.dot(v, c * n, v, c * n, n);
            deviations[c] = Math.sqrt(Math.max(variance, 1e-14 * prior));
        }
        return new Prediction(means, deviations);
    }

    /** The means alone, in linear time for each point. */
    public double[] means(List<double[]> points) {
        int n = covariance.size();
        double[] cross = covariance.kernel().cross(covariance.inputs(), points);
        double[] weights = weights();
        double[] means = new double[points.size()];
        Arrays.setAll(means, c -> mean + LinearAlgebra.dot(cross, c * n, weights, 0, n));
        return means;
    }

    /** The means at the inputs themselves, y − noise · K⁻¹(y − mean), in quadratic time. */
    public double[] fitted() {
        double[] fitted = values.clone();
        Inputs.addScaled(fitted, -covariance.noise(), weights(), fitted.length);
        return fitted;
    }

    /** The values of the last {@code count} points. Those of pending points are their means. */
    public double[] lastValues(int count) {
        return Arrays.copyOfRange(values, values.length - count, values.length);
    }

    public Covariance covariance() {
        return covariance;
    }

    double mean() {
        return mean;
    }

    /** K⁻¹(y − mean). */
    double[] weights() {
        return covariance.finishSolve(residuals);
    }

    /** Minus the log of the marginal likelihood, up to a constant. */
    double negativeLogLikelihood() {
        return LinearAlgebra.dot(residuals, 0, residuals, 0, residuals.length) / 2 + covariance.halfLogDeterminant();
    }
}
