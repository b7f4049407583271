package org.blocktune.benchmarks.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Point;

/** Prints what good and poor defaults do to the regret, as a prior and as a first trial alone. */
public final class DefaultsBenchmark {
    /** Defaults are drawn from this many random points, ranked by their loss. */
    private static final int POPULATION = 2000;

    private record Start(String name, double fromShare, double toShare, boolean prior) {}

    private static final List<Start> STARTS = List.of(
            new Start("best tenth", 0, 0.1, true),
            new Start("best tenth, first trial only", 0, 0.1, false),
            new Start("worst half", 0.5, 1, true),
            new Start("worst half, first trial only", 0.5, 1, false));

    private DefaultsBenchmark() {}

    public static void main(String[] args) {
        if (args.length != 3) {
            System.err.println(
                    "usage: benchmarks/run defaults PROBLEMS SEEDS OPTIMIZER, where PROBLEMS is " + Problems.NAMES);
            System.exit(2);
        }
        List<Problem> problems = Problems.named(args[0]);
        int seeds = Integer.parseInt(args[1]);
        String optimizer = args[2];
        System.out.println("| defaults | "
                + String.join(" | ", problems.stream().map(Problem::name).toList()) + " | over none |");
        System.out.println("|---".repeat(problems.size() + 2) + "|");
        double[] none = problems.stream()
                .mapToDouble(problem -> regret(problem, seeds, seed -> Searcher.ours(optimizer, problem.space(), seed)))
                .toArray();
        printRow("none", none, none);
        for (Start start : STARTS) {
            double[] regrets = problems.stream()
                    .mapToDouble(problem -> regret(problem, seeds, searchers(problem, optimizer, start)))
                    .toArray();
            printRow(start.name(), regrets, none);
        }
    }

    private static IntFunction<Searcher> searchers(Problem problem, String optimizer, Start start) {
        // A failed point's NaN sorts last.
        List<Point> ranked = Optimizers.random(problem.space(), -1).ask(POPULATION).stream()
                .sorted(Comparator.comparingDouble(problem.loss()))
                .toList();
        return seed -> {
            double share = new SplittableRandom(seed).nextDouble(start.fromShare(), start.toShare());
            Point point = ranked.get((int) (share * ranked.size()));
            return Searcher.ours(
                    optimizer,
                    start.prior() ? problem.space().withDefaults(point.values()) : problem.space(),
                    seed,
                    List.of(point));
        };
    }

    private static double regret(Problem problem, int seeds, IntFunction<Searcher> searchers) {
        return Regrets.geometricMean(IntStream.range(0, seeds)
                .mapToDouble(seed ->
                        SimulatedSearch.regrets(problem, searchers.apply(seed), seed)[SimulatedSearch.MILESTONES - 1]));
    }

    private static void printRow(String name, double[] regrets, double[] none) {
        List<String> cells = new ArrayList<>(List.of(name));
        for (double regret : regrets) {
            cells.add(Regrets.figure(regret, 2));
        }
        cells.add(Regrets.figure(
                Regrets.geometricMean(IntStream.range(0, none.length).mapToDouble(i -> regrets[i] / none[i])), 2));
        System.out.println("| " + String.join(" | ", cells) + " |");
    }
}
