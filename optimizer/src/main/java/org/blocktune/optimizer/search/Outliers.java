package org.blocktune.optimizer.search;

import java.util.Arrays;

/** Clips the values of one metric, so that it no longer matters how far out an outlier is. Scaling the values scales the result. */
public final class Outliers {
    /** Values are kept up to this many times the width of their bulk from it. */
    private static final double FENCE = 10;

    /** Met amounts within this share of the lowest are made equal. A model's warp would zoom in on them, and lose sight of 0. */
    private static final double RESOLUTION = 1e-4;

    /** Sums and differences of values up to this size stay finite. */
    private static final double HUGE = 1e300;

    private Outliers() {}

    /**
     * Clips finite losses. Their bulk runs from the second best to the upper quartile, since two good results are no
     * accident, however far ahead they are. Losses that differ are never all made the same.
     */
    public static double[] clipLosses(double[] losses) {
        double[] sorted = finiteSorted(losses);
        int top = 3 * (sorted.length - 1) / 4;
        while (top < sorted.length - 1 && (top < 1 || sorted[top] == sorted[1])) {
            top++;
        }
        if (top < 1 || sorted[top] == sorted[1]) {
            return clip(losses, -HUGE, HUGE);
        }
        double margin = FENCE * (sorted[top] - sorted[1]);
        return clip(losses, sorted[1] - margin, sorted[top] + margin);
    }

    /**
     * Makes a constraint's amounts finite, and below 0 where it is met. Their bulk runs between the quartiles, and is
     * widened to hold 0, so no amount changes sides. An infinite amount becomes the furthest finite one on its side.
     */
    public static double[] clipAmounts(double[] amounts) {
        double[] sorted = finiteSorted(
                Arrays.stream(amounts).filter(amount -> amount != 0).toArray());
        if (sorted.length == 0) {
            return Arrays.stream(amounts).map(amount -> amount > 0 ? 1 : -1).toArray();
        }
        int quarter = sorted.length / 4;
        double low = Math.min(0, sorted[quarter]);
        double high = Math.max(0, sorted[sorted.length - 1 - quarter]);
        double margin = FENCE * (high - low);
        double lowest = sorted[0] < 0 ? Math.max(sorted[0], low - margin) : -sorted[sorted.length / 2];
        double highest = sorted[sorted.length - 1] > 0
                ? Math.min(sorted[sorted.length - 1], high + margin)
                : -sorted[sorted.length / 2];
        // A model would give an amount of 0 an even chance. Where none is below 0, it may stand for any room to spare.
        double nearest = Arrays.stream(sorted).map(Math::abs).min().orElseThrow();
        double met = sorted[0] < 0 ? -nearest / 2 : lowest;
        return clip(
                Arrays.stream(amounts).map(amount -> amount == 0 ? met : amount).toArray(),
                lowest * (1 - RESOLUTION),
                highest);
    }

    private static double[] finiteSorted(double[] values) {
        double[] sorted = clip(Arrays.stream(values).filter(Double::isFinite).toArray(), -HUGE, HUGE);
        Arrays.sort(sorted);
        return sorted;
    }

    private static double[] clip(double[] values, double low, double high) {
        double from = Math.max(-HUGE, low);
        double to = Math.min(HUGE, high);
        return Arrays.stream(values)
                .map(value -> Math.max(from, Math.min(to, value)))
                .toArray();
    }
}
