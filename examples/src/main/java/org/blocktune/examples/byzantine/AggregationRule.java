package org.blocktune.examples.byzantine;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * Combines n gradients into one. Up to f of them may hold anything, NaN and infinity included. Sorting puts NaN last,
 * so a rule that drops each coordinate's extremes drops NaN too.
 */
enum AggregationRule {
    AVERAGE,
    /** Each coordinate's median (Yin et al. 2018). */
    MEDIAN,
    /** Each coordinate's mean, without its f lowest and f highest values (Yin et al. 2018). */
    TRIMMED_MEAN,
    /** The gradient that lies closest to its neighbours (Blanchard et al. 2017). */
    KRUM,
    /** The mean of the n − f − 2 gradients that Krum ranks best (Damaskinos et al. 2019). */
    MULTI_KRUM,
    /** Krum picks n − 2f; then each coordinate is the mean of the n − 4f nearest their median (El Mhamdi et al. 2018). */
    BULYAN;

    /** The largest f that the rule tolerates; negative if n is too small for any. */
    int tolerance(int n) {
        return switch (this) {
            case AVERAGE -> Math.min(0, n - 1);
            case MEDIAN, TRIMMED_MEAN -> Math.floorDiv(n - 1, 2);
            case KRUM, MULTI_KRUM -> Math.floorDiv(n - 3, 2);
            case BULYAN -> Math.floorDiv(n - 3, 4);
        };
    }

    /** Throws {@link IllegalArgumentException} unless the rule tolerates f liars among n workers. */
    void check(int n, int f) {
        int most = tolerance(n);
        if (most < 0) {
            throw new IllegalArgumentException(this + " cannot work with " + n + " workers: use more");
        }
        if (f < 0 || f > most) {
            throw new IllegalArgumentException(
                    this + " tolerates 0 to " + most + " liars among " + n + " workers, but " + f + " are declared");
        }
    }

    double[] aggregate(List<double[]> gradients, int f) {
        int n = gradients.size();
        check(n, f);
        return switch (this) {
            case AVERAGE -> mean(gradients);
            case MEDIAN -> byCoordinate(gradients, AggregationRule::median);
            case TRIMMED_MEAN -> byCoordinate(gradients, sorted -> mean(sorted, f, n - f));
            case KRUM -> mean(new Krum(gradients, f).best(1));
            case MULTI_KRUM -> mean(new Krum(gradients, f).best(n - f - 2));
            case BULYAN ->
                byCoordinate(new Krum(gradients, f).oneByOne(n - 2 * f), sorted -> meanNearMedian(sorted, n - 4 * f));
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    static double[] mean(List<double[]> vectors) {
        double[] mean = new double[vectors.get(0).length];
        for (double[] vector : vectors) {
            for (int i = 0; i < mean.length; i++) {
                mean[i] += vector[i];
            }
        }
        int count = vectors.size();
        for (int i = 0; i < mean.length; i++) {
            mean[i] /= count;
        }
        return mean;
    }

    private static double mean(double[] values, int from, int to) {
        double sum = 0;
        for (int i = from; i < to; i++) {
            sum += values[i];
        }
        return sum / (to - from);
    }

    /** Applies a statistic to each coordinate's values, sorted. */
    private static double[] byCoordinate(List<double[]> gradients, ToDoubleFunction<double[]> statistic) {
        double[][] rows = gradients.toArray(double[][]::new);
        double[] result = new double[rows[0].length];
        double[] values = new double[rows.length];
        for (int i = 0; i < result.length; i++) {
            for (int worker = 0; worker < rows.length; worker++) {
                values[worker] = rows[worker][i];
            }
            Arrays.sort(values);
            result[i] = statistic.applyAsDouble(values);
        }
        return result;
    }

    private static double median(double[] sorted) {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static double meanNearMedian(double[] sorted, int count) {
        double median = median(sorted);
        int from = 0;
        int to = sorted.length;
        while (to - from > count) {
            // A NaN at the top makes this false, and so is dropped.
            if (median - sorted[from] > sorted[to - 1] - median) {
                from++;
            } else {
                to--;
            }
        }
        return mean(sorted, from, to);
    }
}
