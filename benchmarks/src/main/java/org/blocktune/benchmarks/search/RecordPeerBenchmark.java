package org.blocktune.benchmarks.search;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Runs a peer, and adds its regrets to the recorded ones. Runs that are already there are not made again. */
public final class RecordPeerBenchmark {
    private RecordPeerBenchmark() {}

    public static void main(String[] args) throws IOException {
        if (args.length != 3) {
            System.err.println(
                    "usage: benchmarks/run record-peer PEER PROBLEMS SEEDS, where PROBLEMS is " + Problems.NAMES);
            System.exit(2);
        }
        Regrets recorded = Regrets.recorded();
        try (Peer peer = new Peer(args[0])) {
            for (int seed = 0; seed < Integer.parseInt(args[2]); seed++) {
                for (Problem problem : Problems.named(args[1])) {
                    if (!recorded.of(args[0], problem).containsKey(seed)) {
                        double[] curve = SimulatedSearch.regrets(problem, peer.begin(problem.space(), seed), seed);
                        Files.writeString(
                                Regrets.RECORDED,
                                Regrets.line(args[0], problem, seed, curve),
                                StandardOpenOption.APPEND);
                        System.out.printf(
                                "%s, seed %d: regret %s, after %.0f s of CPU%n",
                                problem.name(),
                                seed,
                                Regrets.figure(curve[SimulatedSearch.MILESTONES - 1], 3),
                                peer.cpuSeconds());
                    }
                }
            }
        }
    }
}
