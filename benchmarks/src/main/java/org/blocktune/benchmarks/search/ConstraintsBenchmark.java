package org.blocktune.benchmarks.search;

import static org.blocktune.benchmarks.search.Problem.box;
import static org.blocktune.benchmarks.search.Problem.square;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** Prints each optimizer's regret, and its cost, where constraints refuse nearly every point. */
public final class ConstraintsBenchmark {
    private static final int TRIALS = 60;

    /** The share that is allowed is estimated from this many points. */
    private static final int DRAWS = 400_000;

    /** The problem's optimum is the best loss that is allowed. */
    private record Constrained(Problem problem, Predicate<Point> allowed) {}

    private static final List<Constrained> ALL = List.of(edge("edge", 4.61), edge("corner", 5.355), lattice());

    private ConstraintsBenchmark() {}

    /** A bowl in six reals, whose sum must reach a floor. The optimum is its bottom, moved along the diagonal. */
    private static Constrained edge(String name, double floor) {
        double[] bottom = {0.25, 0.3, 0.35, 0.4, 0.3, 0.35};
        double optimum =
                square(floor - IntStream.range(0, 6).mapToDouble(i -> bottom[i]).sum()) / 6;
        return new Constrained(
                Problem.ofVector(
                        name,
                        TRIALS,
                        optimum,
                        x -> IntStream.range(0, 6)
                                .mapToDouble(i -> square(x[i] - bottom[i]))
                                .sum(),
                        box(6, 0, 1)),
                point -> IntStream.range(0, 6)
                                .mapToDouble(i -> point.real("x" + i))
                                .sum()
                        >= floor);
    }

    /** One whole number must divide another, as it does at the optimum. */
    private static Constrained lattice() {
        return new Constrained(
                Problem.ofVector(
                        "lattice",
                        TRIALS,
                        0,
                        x -> 4 * square(Math.log(x[0] / 1332))
                                + 4 * square(Math.log(x[1] / 74))
                                + square(Math.log10(x[2] * x[0] / 1332) + 3)
                                + 4 * square(x[3] - 0.15),
                        integer("width", 256, 4096),
                        integer("group", 60, 160),
                        real("rate", 1e-5, 1e-1).logScale(),
                        real("dropout", 0, 0.5)),
                point -> point.integer("width") % point.integer("group") == 0);
    }

    public static void main(String[] args) {
        if (args.length != 1) {
            System.err.println("usage: benchmarks/run constraints SEEDS");
            System.exit(2);
        }
        int seeds = Integer.parseInt(args[0]);
        System.out.println("| problem | 1 point in | " + String.join(" | ", Searcher.OURS) + " |");
        System.out.println("|---".repeat(Searcher.OURS.size() + 2) + "|");
        for (Constrained constrained : ALL) {
            Problem problem = constrained.problem();
            long allowed = Optimizers.sobol(problem.space(), 0).ask(DRAWS).stream()
                    .filter(constrained.allowed())
                    .count();
            Space space = problem.space().where(constrained.allowed());
            List<String> cells = Searcher.OURS.stream()
                    .map(optimizer -> measure(optimizer, problem, space, seeds))
                    .toList();
            System.out.println("| " + problem.name() + " | " + Regrets.figure((double) DRAWS / allowed, 2) + " | "
                    + String.join(" | ", cells) + " |");
        }
    }

    /** The regret, and the CPU time for each trial. */
    private static String measure(String optimizer, Problem problem, Space space, int seeds) {
        long began = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        double regret = Regrets.geometricMean(IntStream.range(0, seeds)
                .mapToDouble(seed -> SimulatedSearch.regrets(problem, Searcher.ours(optimizer, space, seed), seed)[
                        SimulatedSearch.MILESTONES - 1]));
        double millis = (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - began) / 1e6;
        return Regrets.figure(regret, 2) + " (" + Regrets.figure(millis / seeds / TRIALS, 2) + " ms)";
    }
}
