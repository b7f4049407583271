package org.blocktune.optimizer.gp;

import java.util.Arrays;

/**
 * An increasing map that makes values look more like a Gaussian process's, then standardizes them. With the values
 * scaled to u in [0, 1]:
 *
 * <pre>z = ln(u + a) − ln(1 − u + b)</pre>
 *
 * <p>A small a suits a loss that blows up away from its minimum. A small b suits one that levels off, as an error rate
 * does at chance. Where both are large the map is straight. Both are fitted with the kernel.
 */
public final class Warp {
    /** The likelihood grows without bound as a shift nears 0, so each has a floor. */
    private static final double LOW_FLOOR = 0.01;

    private static final double HIGH_FLOOR = 0.01;

    /** Values are cut at this many times the median's distance from the best. */
    private static final double OUTLIER = 1e6;

    private final double[] u;
    private final double[] z;
    private final double a;
    private final double b;
    private final double aSlope;
    private final double bSlope;
    private final double deviation;

    /** The values must be finite, and not all the same. a is measured in medians of u, and b in its range. */
    Warp(double[] values, double logA, double logB) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        int n = sorted.length;
        int middle = n / 2;
        while (middle < n - 1 && sorted[middle] == sorted[0]) {
            middle++;
        }
        // Halving keeps the difference of two huge values finite.
        double scale = Math.max(Math.abs(sorted[0]), Math.abs(sorted[n - 1])) > 1e300 ? 0.5 : 1;
        double best = sorted[0] * scale;
        double median = Math.max(Double.MIN_VALUE, sorted[middle] * scale - best);
        double range = Math.min(sorted[n - 1] * scale - best, OUTLIER * median);
        aSlope = Math.exp(logA) * (median / range);
        a = aSlope + LOW_FLOOR * (median / range);
        bSlope = Math.exp(logB);
        b = bSlope + HIGH_FLOOR;
        u = new double[n];
        z = new double[n];
        double mean = 0;
        for (int i = 0; i < n; i++) {
            u[i] = Math.min(1, (values[i] * scale - best) / range);
            z[i] = Math.log1p(u[i] / a) - Math.log1p(-u[i] / (1 + b));
            mean += z[i] / n;
        }
        double variance = 0;
        for (int i = 0; i < n; i++) {
            z[i] -= mean;
            variance += z[i] * z[i] / n;
        }
        deviation = Math.sqrt(variance);
        for (int i = 0; i < n; i++) {
            z[i] /= deviation;
        }
    }

    /** The warped values, with mean 0 and variance 1. */
    public double[] values() {
        return z;
    }

    /** Σ ln dz/du, which makes the likelihoods under two warps comparable. */
    double logJacobian() {
        double sum = 0;
        for (double unit : u) {
            sum += Math.log((1 / (unit + a) + 1 / (1 - unit + b)) / deviation);
        }
        return sum;
    }

    /** The gradient, by the two logs, of f(z) − {@link #logJacobian}, given that of f by z, whose sum must be 0. */
    double[] gradient(double[] byValue) {
        int n = u.length;
        double stretch = LinearAlgebra.dot(byValue, 0, z, 0, n) / n - 1;
        double byA = 0;
        double byB = 0;
        for (int i = 0; i < n; i++) {
            double low = 1 / (u[i] + a);
            double high = 1 / (1 - u[i] + b);
            double byRaw = (byValue[i] - stretch * z[i]) / deviation;
            byA += byRaw * low + low * low / (low + high);
            byB += -byRaw * high + high * high / (low + high);
        }
        return new double[] {byA * aSlope, byB * bSlope};
    }
}
