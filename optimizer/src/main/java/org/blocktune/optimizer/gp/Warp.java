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
    private final double scale;
    private final double best;
    private final double range;
    private final double mean;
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
        scale = Math.max(Math.abs(sorted[0]), Math.abs(sorted[n - 1])) > 1e300 ? 0.5 : 1;
        best = sorted[0] * scale;
        double median = Math.max(Double.MIN_VALUE, sorted[middle] * scale - best);
        range = Math.min(sorted[n - 1] * scale - best, OUTLIER * median);
        aSlope = Math.exp(logA) * (median / range);
        a = aSlope + LOW_FLOOR * (median / range);
        bSlope = Math.exp(logB);
        b = bSlope + HIGH_FLOOR;
        u = new double[n];
        z = new double[n];
        double sum = 0;
        for (int i = 0; i < n; i++) {
            u[i] = Math.min(1, (values[i] * scale - best) / range);
            z[i] = curve(u[i]);
            sum += z[i] / n;
        }
        mean = sum;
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

    /** Warps any value. Past the ends of the values that it was made from, the map goes on in a straight line. */
    public double apply(double value) {
        // A value that lies further out than this is as good as infinitely far.
        double unit = Math.max(-OUTLIER, Math.min(OUTLIER, (value * scale - best) / range));
        double inside = Math.max(0, Math.min(1, unit));
        return (curve(inside) + (unit - inside) * slope(inside) - mean) / deviation;
    }

    /** The inverse of {@link #apply}, as u: 0 at the best value, and 1 at the worst. */
    public double invert(double warped) {
        double raw = warped * deviation + mean;
        double inside = Math.max(0, Math.min(curve(1), raw));
        double unit = Math.expm1(inside) / (1 / a + Math.exp(inside) / (1 + b));
        return unit + (raw - inside) / slope(unit);
    }

    /** z before it is standardized, shifted to be 0 at the best value. */
    private double curve(double unit) {
        return Math.log1p(unit / a) - Math.log1p(-unit / (1 + b));
    }

    private double slope(double unit) {
        return 1 / (unit + a) + 1 / (1 - unit + b);
    }

    /** Σ ln dz/du, which makes the likelihoods under two warps comparable. */
    double logJacobian() {
        double sum = 0;
        for (double unit : u) {
            sum += Math.log(slope(unit) / deviation);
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
