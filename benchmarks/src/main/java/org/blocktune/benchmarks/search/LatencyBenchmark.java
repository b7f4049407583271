package org.blocktune.benchmarks.search;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.blocktune.benchmarks.search.Searcher.NumberedPoint;

/**
 * The wall time of one ask and its tell, with ten parameters and a given number of results. The arguments are the peers
 * to run beside {@code bayesian}.
 */
public final class LatencyBenchmark {
    private static final Problem PROBLEM = ClassicProblems.hartmann("hartmann6-in-10", 10, 0);

    private LatencyBenchmark() {}

    public static void main(String[] args) throws IOException {
        System.out.println("| optimizer | results | suggestions timed | ms each |\n|---|---|---|---|");
        // Each window is long enough to hold its share of refits.
        for (int[] size : new int[][] {{100, 20}, {1000, 128}, {10_000, 512}}) {
            measure("bayesian", Searcher.ours("bayesian", PROBLEM.space(), 0), size[0], size[1]);
        }
        for (String name : args) {
            try (Peer peer = new Peer(name)) {
                measure(name, peer.begin(PROBLEM.space(), 0), 100, 20);
                measure(name, peer.begin(PROBLEM.space(), 0), 1000, 5);
            }
        }
    }

    /** The first suggestion from a model is not timed: it pays for a fit from nothing, and for whatever must load. */
    private static void measure(String name, Searcher searcher, int results, int timed) {
        List<NumberedPoint> design =
                Stream.generate(searcher::ask).limit(results).toList();
        design.forEach(suggestion -> finish(searcher, suggestion));
        finish(searcher, searcher.ask());
        long start = System.nanoTime();
        for (int i = 0; i < timed; i++) {
            finish(searcher, searcher.ask());
        }
        System.out.printf(
                "| %s | %d | %d | %s |%n",
                name, results, timed, Regrets.figure((System.nanoTime() - start) / 1e6 / timed, 3));
    }

    private static void finish(Searcher searcher, NumberedPoint suggestion) {
        searcher.tell(suggestion, PROBLEM.loss().applyAsDouble(suggestion.point()));
    }
}
