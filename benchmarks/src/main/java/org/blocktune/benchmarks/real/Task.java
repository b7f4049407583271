package org.blocktune.benchmarks.real;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.commons.math3.stat.StatUtils;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/**
 * A loss to minimize. A point's losses are one for each training seed, or one for each step. NaN is a failure.
 *
 * @param sweeps gives the losses of one sweep, each of whose calls may use up a recorded run
 * @param best the lowest loss known
 * @param median that of the median point
 * @param steps the mean length of a curve
 */
record Task(
        String name,
        Space space,
        Supplier<Function<Point, double[]>> sweeps,
        double best,
        double median,
        double steps) {
    private static final int RANKED_POINTS = 2000;

    /** 0 for the best loss known, and 1 for the median point's or worse. */
    double regret(double loss) {
        return loss < median ? Math.max(0, (loss - best) / (median - best)) : 1;
    }

    /**
     * The same task with defaults, for each seed: a random point whose rank, as a share from the best, lies between
     * {@code from} and {@code to}.
     */
    IntFunction<Task> withDefaults(double from, double to) {
        Function<Point, double[]> losses = sweeps.get();
        List<Point> ranked = Optimizers.random(space, -1).ask(RANKED_POINTS).stream()
                .map(point -> Map.entry(point, StatUtils.mean(losses.apply(point))))
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
        return seed -> {
            Point defaults = ranked.get((int) (new SplittableRandom(seed).nextDouble(from, to) * ranked.size()));
            return new Task(name, space.withDefaults(defaults.values()), sweeps, best, median, steps);
        };
    }
}
