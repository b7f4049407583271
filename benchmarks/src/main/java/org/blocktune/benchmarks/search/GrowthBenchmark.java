package org.blocktune.benchmarks.search;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/**
 * How each optimizer's CPU time grows with open asks, with withdrawals, and with the number of a parameter's values. It
 * uses only the optimizer's public API. Each time is the least of a few rounds, so that it leaves out the JIT's work.
 */
public final class GrowthBenchmark {
    private static final List<String> OPTIMIZERS = List.of("grid", "random", "sobol", "genetic", "bayesian");
    private static final Space BOX = Space.of(Problem.box(4, 0, 1));
    private static final int ROUNDS = 3;
    private static final int TRIALS = 100;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private GrowthBenchmark() {}

    /** The arguments are the optimizers to measure; all by default. */
    public static void main(String[] args) {
        List<String> names = args.length == 0 ? OPTIMIZERS : List.of(args);
        System.out.println(
                "| optimizer | work | ms, smallest | middle / smallest | largest / smallest |\n|---|---|---|---|---|");
        for (String name : names) {
            printRow(
                    name,
                    "5,000, 10,000 and 20,000 open asks",
                    List.of(5000, 10_000, 20_000),
                    asks -> openAsks(name, asks, false));
            printRow(
                    name,
                    "the same, each withdrawn and asked again",
                    List.of(5000, 10_000, 20_000),
                    asks -> openAsks(name, asks, true));
            printRow(
                    name,
                    "a choice of 3, 1,000 and 100,000 values",
                    List.of(3, 1000, 100_000),
                    size -> search(
                            name,
                            Parameter.choice(
                                    "p", IntStream.range(0, size).boxed().toList())));
            printRow(
                    name,
                    "3, 100,000 and 10^9 whole numbers",
                    List.of(3, 100_000, 1_000_000_000),
                    size -> search(name, Parameter.integer("p", 1, size)));
        }
    }

    private static void printRow(String name, String work, List<Integer> sizes, IntToDoubleFunction millis) {
        double[] least = new double[sizes.size()];
        Arrays.fill(least, Double.POSITIVE_INFINITY);
        for (int round = 0; round < ROUNDS; round++) {
            Arrays.setAll(least, i -> Math.min(least[i], millis.applyAsDouble(sizes.get(i))));
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %s | %s | %.1f | %.1f |%n",
                name,
                work,
                Regrets.figure(least[0], 3),
                least[1] / least[0],
                least[2] / least[0]);
    }

    /** Times asks that get no result, once there are enough results for a model. */
    private static double openAsks(String name, int asks, boolean withdraw) {
        Optimizer optimizer = create(name, BOX);
        optimizer.ask(20).forEach(point -> optimizer.tell(point, loss(point)));
        return millis(() -> {
            List<Point> open = optimizer.ask(asks);
            if (withdraw) {
                open.forEach(optimizer::withdraw);
                optimizer.ask(asks);
            }
        });
    }

    /** Times a whole search of two reals and {@code parameter}, which has no effect. Building the optimizer is not timed. */
    private static double search(String name, Parameter parameter) {
        Optimizer optimizer = create(name, Space.of(Parameter.real("x0", 0, 1), Parameter.real("x1", 0, 1), parameter));
        return millis(() -> {
            for (int trial = 0; trial < TRIALS; trial++) {
                Point point = optimizer.ask().orElseThrow();
                optimizer.tell(point, loss(point));
            }
        });
    }

    private static Optimizer create(String name, Space space) {
        return name.equals("grid") ? Optimizers.grid(space, 20) : Searcher.optimizer(name, space, 0);
    }

    private static double loss(Point point) {
        return Problem.square(point.real("x0") - 0.3) + Math.sin(5 * point.real("x1"));
    }

    private static double millis(Runnable work) {
        long start = THREADS.getCurrentThreadCpuTime();
        work.run();
        return (THREADS.getCurrentThreadCpuTime() - start) / 1e6;
    }
}
