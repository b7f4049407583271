package org.blocktune.benchmarks.search;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Prints our optimizers' regrets beside the peers' recorded ones, and plots them against trials. */
public final class SearchBenchmark {
    private static final List<String> BAYESIAN_PEERS =
            List.of("hebo", "optuna5-gp", "skopt", "optuna-gp", "optuna-tpe");
    private static final List<String> GENETIC_PEERS = List.of("optuna-ga", "optuna-random", "random");

    private SearchBenchmark() {}

    public static void main(String[] args) throws IOException {
        if (args.length < 3) {
            System.err.println(
                    "usage: benchmarks/run search PROBLEMS SEEDS OPTIMIZER..., where PROBLEMS is " + Problems.NAMES);
            System.exit(2);
        }
        List<Problem> problems = Problems.named(args[0]);
        List<String> ours = List.of(args).subList(2, args.length);
        Regrets regrets = Regrets.recorded();
        ours.forEach(optimizer -> regrets.measure(optimizer, problems, 0, Integer.parseInt(args[1])));

        List<String> optimizers = regrets.optimizers(problems);
        printRow("optimizer", problems, Problem::name, "seeds");
        System.out.println("|---".repeat(problems.size() + 2) + "|");
        for (String optimizer : optimizers) {
            String seeds = problems.stream()
                    .map(problem ->
                            Integer.toString(regrets.of(optimizer, problem).size()))
                    .distinct()
                    .collect(Collectors.joining(" or "));
            printRow(
                    optimizer,
                    problems,
                    problem -> Regrets.figure(regrets.meanRegret(optimizer, problem, 0), 3),
                    seeds);
        }
        for (String optimizer : List.of("bayesian", "genetic")) {
            List<String> peers = (optimizer.equals("bayesian") ? BAYESIAN_PEERS : GENETIC_PEERS)
                    .stream().filter(optimizers::contains).toList();
            if (ours.contains(optimizer) && !peers.isEmpty()) {
                double score = Regrets.geometricMean(
                        problems.stream().mapToDouble(problem -> regrets.ratio(optimizer, problem, peers)));
                printRow(
                        optimizer + " / best of " + String.join(", ", peers),
                        problems,
                        problem -> Regrets.figure(regrets.ratio(optimizer, problem, peers), 2),
                        "score " + Regrets.figure(score, 2));
            }
        }
        Path plot =
                Files.createDirectories(Peer.FOLDER.resolveSibling("target")).resolve("regret.svg");
        Files.writeString(plot, RegretPlot.svg(regrets, problems));
        System.out.println("\nThe plot is in " + plot);
    }

    private static void printRow(String first, List<Problem> problems, Function<Problem, String> cell, String last) {
        System.out.println(problems.stream()
                .map(cell)
                .collect(Collectors.joining(" | ", "| " + first + " | ", " | " + last + " |")));
    }
}
