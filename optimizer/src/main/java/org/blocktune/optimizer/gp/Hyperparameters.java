package org.blocktune.optimizer.gp;

import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * Everything that is fitted, as logs: the {@link Kernel}'s hyperparameters, the noise variance, and the {@link Warp}'s
 * two shifts. Variances are those of standardized values.
 */
public record Hyperparameters(boolean[] choice, double[] logs) {
    /**
     * A normal prior on the logs of some hyperparameters. Each log is off centre by a term that all share plus one of
     * its own, so coordinates borrow evidence from each other.
     */
    private record Prior(int count, double median, double ownSpread, double sharedSpread) {}

    /** In the order of the logs. Length scales grow with √d, as distances do (Hvarfner et al. 2024). */
    private static List<Prior> priors(int d) {
        return List.of(
                new Prior(d, 0.6 * Math.sqrt(d), 1, 1.3), // length scales
                new Prior(d, 2.0 / d, 1, 2), // each coordinate's own variance
                new Prior(1, 0.3, 2.2, 0), // the joint variance
                new Prior(1, 1.2, 0.6, 0), // the length scale of the coordinates' own terms
                new Prior(1, 0.02, 3, 0), // noise
                new Prior(1, 1, 1.5, 0), // the warp's shift at the best value
                new Prior(1, 2, 1.5, 0)); // and at the worst
    }

    /** The most likely values before any data. */
    public static Hyperparameters initial(boolean[] choice) {
        double[] logs = priors(choice.length).stream()
                .flatMapToDouble(prior ->
                        DoubleStream.generate(() -> Math.log(prior.median())).limit(prior.count()))
                .toArray();
        return new Hyperparameters(choice, logs);
    }

    /** Whether there are as many logs as there should be, and all are in bounds. */
    public boolean isValid() {
        return logs.length == noiseIndex() + 3 && Arrays.stream(logs).allMatch(log -> Math.abs(log) <= Kernel.LIMIT);
    }

    public Kernel kernel() {
        return new Kernel(choice, logs);
    }

    int noiseIndex() {
        return Kernel.size(choice.length);
    }

    double noise() {
        return Math.exp(logs[noiseIndex()]);
    }

    /** The values as the model sees them. */
    public Warp warp(double[] values) {
        return new Warp(values, logs[noiseIndex() + 1], logs[noiseIndex() + 2]);
    }

    /** Minus the log of the prior, which is normal in the logs, up to a constant. Adds its gradient to the one given. */
    double penalty(double[] gradient) {
        double penalty = 0;
        int from = 0;
        for (Prior prior : priors(choice.length)) {
            int to = from + prior.count();
            double centre = Math.log(prior.median());
            double own = prior.ownSpread() * prior.ownSpread();
            double shared = prior.sharedSpread() * prior.sharedSpread();
            double common = (Arrays.stream(logs, from, to).sum() - prior.count() * centre)
                    * shared
                    / (own + prior.count() * shared);
            for (int i = from; i < to; i++) {
                double slope = (logs[i] - centre - common) / own;
                gradient[i] += slope;
                penalty += slope * (logs[i] - centre) / 2;
            }
            from = to;
        }
        return penalty;
    }
}
