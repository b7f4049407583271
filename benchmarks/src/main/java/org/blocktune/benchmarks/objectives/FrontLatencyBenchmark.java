package org.blocktune.benchmarks.objectives;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.Stream;
import org.blocktune.benchmarks.search.FrontProblem;
import org.blocktune.benchmarks.search.FrontSearcher;
import org.blocktune.benchmarks.search.Peer;
import org.blocktune.benchmarks.search.Regrets;
import org.blocktune.benchmarks.search.Searcher.NumberedPoint;

/**
 * The time of one ask and its tell, on DTLZ2 with ten parameters and a given number of results. The arguments are the peers to
 * run beside {@code bayesian}. CPU time is that of the thread or the process that searches, so a busy machine changes it little.
 */
public final class FrontLatencyBenchmark {
    private static final int PARAMETERS = 10;

    /** A window of {@code timed} suggestions is long enough to hold its share of refits. */
    private record Case(int objectives, int results, int timed) {
        FrontProblem problem() {
            return FrontFormulas.dtlz2(objectives, PARAMETERS);
        }
    }

    private static final Case SHORT = new Case(2, 100, 20);

    private FrontLatencyBenchmark() {}

    public static void main(String[] args) throws IOException {
        System.out.println("| optimizer | objectives | results | suggestions timed | ms each | ms of CPU each |\n"
                + "|---|---|---|---|---|---|");
        for (Case size : List.of(SHORT, new Case(4, 1000, 128), new Case(4, 10_000, 1024))) {
            FrontProblem problem = size.problem();
            measure(
                    "bayesian",
                    FrontSearcher.ours("bayesian", problem.space(), problem.objectives(), 0),
                    size,
                    () -> ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9);
        }
        for (String name : args) {
            try (Peer peer = new Peer(name)) {
                FrontProblem problem = SHORT.problem();
                measure(name, peer.begin(problem.space(), problem.objectives(), 0), SHORT, peer::cpuSeconds);
            }
        }
    }

    /** The first suggestion from a model is not timed: it pays for a fit from nothing, and for whatever must load. */
    private static void measure(String name, FrontSearcher searcher, Case size, DoubleSupplier cpuSeconds) {
        FrontProblem problem = size.problem();
        List<NumberedPoint> design =
                Stream.generate(searcher::ask).limit(size.results()).toList();
        design.forEach(suggestion -> finish(searcher, problem, suggestion));
        finish(searcher, problem, searcher.ask());
        long start = System.nanoTime();
        double cpuAtStart = cpuSeconds.getAsDouble();
        for (int i = 0; i < size.timed(); i++) {
            finish(searcher, problem, searcher.ask());
        }
        System.out.printf(
                "| %s | %d | %d | %d | %s | %s |%n",
                name,
                size.objectives(),
                size.results(),
                size.timed(),
                Regrets.figure((System.nanoTime() - start) / 1e6 / size.timed(), 3),
                Regrets.figure((cpuSeconds.getAsDouble() - cpuAtStart) * 1e3 / size.timed(), 3));
    }

    private static void finish(FrontSearcher searcher, FrontProblem problem, NumberedPoint suggestion) {
        searcher.tell(suggestion, problem.evaluate().apply(suggestion.point()));
    }
}
