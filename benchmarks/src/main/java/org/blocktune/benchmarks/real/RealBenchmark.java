package org.blocktune.benchmarks.real;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.blocktune.benchmarks.search.Peer;
import org.blocktune.benchmarks.search.Searcher;

/** Runs searchers on the recorded training runs in a folder, and prints their regrets beside the peers' recorded ones. */
public final class RealBenchmark {
    private static final String USAGE = """
            usage: benchmarks/run real FOLDER final|curves SEEDS SEARCHER...
            A SEARCHER is an optimizer, with or without pruning, as in bayesian+auto or optuna-tpe+asha.
            On final, one of ours may end in /good-defaults or /poor-defaults.""";

    private RealBenchmark() {}

    public static void main(String[] args) throws IOException {
        if (args.length < 4 || !args[1].matches("final|curves") || !args[2].matches("[1-9]\\d{0,5}")) {
            fail(USAGE);
        }
        Path folder = Path.of(args[0]);
        boolean curves = args[1].equals("curves");
        List<Task> tasks = (curves
                        ? Stream.concat(NetworkTasks.withCurves(folder), TableTasks.withCurves(folder))
                        : Stream.concat(TableTasks.withFinalLosses(folder), NetworkTasks.withFinalLosses(folder)))
                .toList();
        if (tasks.isEmpty()) {
            fail(folder + " has no tables for " + args[1] + ". docs/benchmarks.md says which folders it should hold.");
        }
        Results results = new Results(args[1]);
        results.read(Peer.FOLDER.resolve("real.tsv"));
        compare(
                results,
                tasks,
                curves ? Protocols::curves : Protocols::finalLosses,
                Integer.parseInt(args[2]),
                List.of(args).subList(3, args.length));
    }

    /** Prints how the first searcher compares with all others, and saves each run's row. */
    static void compare(
            Results results,
            List<Task> tasks,
            Function<Protocols, double[]> protocol,
            int seeds,
            List<String> searchers)
            throws IOException {
        Path file =
                Files.createDirectories(Peer.FOLDER.resolveSibling("target")).resolve("real.tsv");
        try (PrintWriter rows = new PrintWriter(Files.newBufferedWriter(file), true)) {
            for (String name : searchers) {
                results.forget(name);
                try (Peer peer = name.startsWith("optuna-") ? new Peer(name) : null) {
                    BiFunction<Task, Integer, Searcher> start = (task, seed) -> peer == null
                            ? Searcher.ours(name.split("/", -1)[0], task.space(), seed)
                            : peer.begin(task.space(), seed);
                    for (Task plain : tasks) {
                        IntFunction<Task> variant = variant(plain, name);
                        for (int seed = 0; seed < seeds; seed++) {
                            Task task = variant.apply(seed);
                            double[] regrets = protocol.apply(new Protocols(task, start.apply(task, seed), seed));
                            rows.println(results.add(name, task.name(), seed, regrets));
                        }
                    }
                }
            }
        }
        System.out.println(results.table(tasks.stream().map(Task::name).toList(), searchers.get(0)));
        System.out.println("Each run's row is in " + file);
    }

    private static IntFunction<Task> variant(Task task, String searcher) {
        return switch (searcher.replaceFirst("[^/]*", "")) {
            case "" -> seed -> task;
            case "/good-defaults" -> task.withDefaults(0, 0.1);
            case "/poor-defaults" -> task.withDefaults(0.5, 1);
            default -> throw new IllegalArgumentException("no searcher is called " + searcher + "\n" + USAGE);
        };
    }

    private static void fail(String message) {
        System.err.println(message);
        System.exit(2);
    }
}
