package org.blocktune.benchmarks.objectives;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.blocktune.benchmarks.real.FrontTasks;
import org.blocktune.benchmarks.real.Results;
import org.blocktune.benchmarks.search.FrontProblem;
import org.blocktune.benchmarks.search.FrontSearcher;
import org.blocktune.benchmarks.search.Peer;

/** Runs searchers on one suite, and prints their regrets beside the peers' recorded ones. */
public final class ObjectivesBenchmark {
    private static final String USAGE = """
            usage: benchmarks/run objectives constrained|formulas SEEDS SEARCHER...
                   benchmarks/run objectives fronts FOLDER SEEDS SEARCHER...
            A SEARCHER is one of our optimizers, or optuna-gp, optuna-tpe, optuna-ga or optuna-ga50.""";

    private ObjectivesBenchmark() {}

    public static void main(String[] args) throws IOException {
        int seedsAt = args.length > 0 && args[0].equals("fronts") ? 2 : 1;
        if (args.length < seedsAt + 2
                || !args[0].matches("fronts|constrained|formulas")
                || !args[seedsAt].matches("[1-9]\\d{0,5}")) {
            fail(USAGE);
        }
        String suite = args[0];
        List<FrontProblem> problems = switch (suite) {
            case "fronts" -> FrontTasks.in(Path.of(args[1]));
            case "constrained" -> ConstrainedProblems.all();
            default -> FrontFormulas.all();
        };
        if (problems.isEmpty()) {
            fail(args[1] + " has no tables for fronts. docs/benchmarks.md says which folders it should hold.");
        }
        Results results = suite.equals("formulas") ? Results.atTheEnd(suite) : new Results(suite);
        results.read(Peer.FOLDER.resolve("objectives.tsv"));
        List<String> searchers = List.of(args).subList(seedsAt + 1, args.length);
        Path file =
                Files.createDirectories(Peer.FOLDER.resolveSibling("target")).resolve("objectives.tsv");
        try (PrintWriter rows = new PrintWriter(Files.newBufferedWriter(file), true)) {
            for (String name : searchers) {
                results.forget(name);
                run(name, problems, Integer.parseInt(args[seedsAt]), results, rows);
            }
        }
        System.out.println(
                results.table(problems.stream().map(FrontProblem::name).toList(), searchers.get(0)));
        System.out.println("Each run's row is in " + file);
    }

    private static void run(String name, List<FrontProblem> problems, int seeds, Results results, PrintWriter rows)
            throws IOException {
        try (Peer peer = name.startsWith("optuna-") ? new Peer(name) : null) {
            for (int seed = 0; seed < seeds; seed++) {
                for (FrontProblem problem : problems) {
                    FrontSearcher searcher = peer == null
                            ? FrontSearcher.ours(name, problem.space(), problem.objectives(), seed)
                            : peer.begin(problem.space(), problem.objectives(), seed);
                    rows.println(results.add(name, problem.name(), seed, problem.regrets(searcher, seed)));
                }
            }
        }
    }

    private static void fail(String message) {
        System.err.println(message);
        System.exit(2);
    }
}
