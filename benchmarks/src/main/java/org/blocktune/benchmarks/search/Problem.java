package org.blocktune.benchmarks.search;

import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/**
 * A loss to minimize, with its budget.
 *
 * @param loss free of noise; NaN where the trial fails
 * @param noise draws what is added to the loss that a search sees
 * @param blocks how many trials run at once
 */
public record Problem(
        String name,
        Space space,
        ToDoubleFunction<Point> loss,
        double optimum,
        ToDoubleFunction<Random> noise,
        int blocks,
        int trials) {

    /** A problem with no noise, on four blocks. */
    static Problem of(String name, int trials, double optimum, ToDoubleFunction<Point> loss, Parameter... parameters) {
        return new Problem(name, Space.of(parameters), loss, optimum, random -> 0, 4, trials);
    }

    /** The same, for a loss of all the parameters as a vector. */
    static Problem ofVector(
            String name, int trials, double optimum, ToDoubleFunction<double[]> loss, Parameter... parameters) {
        List<String> names = Space.of(parameters).names();
        return of(
                name,
                trials,
                optimum,
                point -> loss.applyAsDouble(
                        names.stream().mapToDouble(point::real).toArray()),
                parameters);
    }

    /** Reals x0, x1 and so on, all with one range. */
    static Parameter[] box(int dimensions, double low, double high) {
        return IntStream.range(0, dimensions)
                .mapToObj(i -> Parameter.real("x" + i, low, high))
                .toArray(Parameter[]::new);
    }

    static double square(double x) {
        return x * x;
    }

    Problem withNoise(ToDoubleFunction<Random> added) {
        return new Problem(name, space, loss, optimum, added, blocks, trials);
    }

    Problem withBudget(int atOnce, int inAll) {
        return new Problem(name, space, loss, optimum, noise, atOnce, inAll);
    }

    /** The key of this problem's recorded results, which includes the budget. */
    String key() {
        return name + "\t" + blocks + "\t" + trials;
    }
}
