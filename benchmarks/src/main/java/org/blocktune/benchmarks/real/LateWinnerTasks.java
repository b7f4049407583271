package org.blocktune.benchmarks.real;

import static org.blocktune.optimizer.space.Parameter.real;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** Formulas shaped like learning curves, on which the early leaders lose. */
final class LateWinnerTasks {
    private static final int STEPS = 50;
    private static final int SAMPLE = 20_000;
    private static final double NOISE = 0.002;

    private static final Space SPACE = Space.of(real("a", 0, 1), real("b", 0, 1), real("c", 0, 1), real("d", 0, 1));

    /** {@code a} is the parameter that misleads, and {@code rest} the harm that the others do, from 0 to about 1. */
    private interface Curve {
        double loss(double a, double rest, int step);
    }

    private LateWinnerTasks() {}

    static Stream<Task> all() {
        return Stream.of(
                task("small-rate", LateWinnerTasks::smallRate),
                task("warm-up", LateWinnerTasks::warmUp),
                task("overfitting", LateWinnerTasks::overfitting),
                task("late-decay", LateWinnerTasks::lateDecay),
                task("blind-start", LateWinnerTasks::blindStart));
    }

    /** A high rate falls fast, to a high floor. */
    private static double smallRate(double a, double rest, int step) {
        double rate = 0.02 * Math.pow(50, a);
        double floor = 0.1 + 0.3 * Math.sqrt(rate) + 0.3 * rest;
        return floor + (1 - floor) * Math.exp(-rate * step);
    }

    /** A warm-up of up to 20 steps delays learning, and lowers the floor. */
    private static double warmUp(double a, double rest, int step) {
        double length = 1 + 19 * a;
        double progress = step < length ? step * step / (2 * length) : step - length / 2;
        double floor = 0.1 + 0.25 * (1 - a) * (1 - a) + 0.3 * rest;
        return floor + (1 - floor) * Math.exp(-0.12 * progress);
    }

    /** Without regularization, the loss falls fast and rises again. */
    private static double overfitting(double a, double rest, int step) {
        double floor = 0.1 + 0.1 * a + 0.3 * rest;
        return floor + (1 - floor) * Math.exp(-0.5 * step / (1 + 4 * a)) + 0.008 * (1 - a) * (1 - a) * step;
    }

    /** Strong weight decay looks worse until the rate is cut, at 70% of the steps, and then wins. */
    private static double lateDecay(double a, double rest, int step) {
        double floor = 0.3 * rest + (step < 0.7 * STEPS ? 0.3 + 0.15 * a : 0.1 + 0.3 * (a - 0.8) * (a - 0.8));
        return floor + (1 - floor) * Math.exp(-0.3 * step);
    }

    /** Every point stays at chance for ten steps, so early values are only noise. */
    private static double blindStart(double a, double rest, int step) {
        double floor = 0.1 + 0.5 * (a - 0.3) * (a - 0.3) + 0.3 * rest;
        return floor + (1 - floor) * Math.exp(-0.15 * Math.max(0, step - 10));
    }

    private static Task task(String name, Curve curve) {
        Function<Point, double[]> losses = point -> {
            double rest = Math.pow(point.real("b") - 0.7, 2)
                    + Math.pow(point.real("c") - 0.25, 2)
                    + 0.3 * Math.pow(point.real("d") - 0.6, 2);
            SplittableRandom random = new SplittableRandom(point.hashCode());
            return IntStream.rangeClosed(1, STEPS)
                    .mapToDouble(step -> curve.loss(point.real("a"), rest, step) + NOISE * random.nextGaussian())
                    .toArray();
        };
        double[] last = Optimizers.sobol(SPACE, 0).ask(SAMPLE).stream()
                .mapToDouble(point -> losses.apply(point)[STEPS - 1])
                .toArray();
        Arrays.sort(last);
        return new Task(name, SPACE, () -> losses, last[0], last[SAMPLE / 2], STEPS);
    }
}
