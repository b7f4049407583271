package org.blocktune.benchmarks.search;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** What long searches with 2,000 running trials cost the optimizer alone, and what they find. */
public final class ModelCostBenchmark {
    private ModelCostBenchmark() {}

    public static void main(String[] args) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        System.out.println("| optimizer | trials | CPU seconds | regret |\n|---|---|---|---|");
        for (String trials : args.length == 0 ? new String[] {"10000", "100000"} : args) {
            Problem problem = ClassicProblems.ACKLEY.withBudget(2000, Integer.parseInt(trials));
            for (String name : Searcher.OURS) {
                long start = threads.getCurrentThreadCpuTime();
                double[] regrets = SimulatedSearch.regrets(problem, Searcher.ours(name, problem.space(), 0), 0);
                System.out.printf(
                        "| %s | %s | %s | %s |%n",
                        name,
                        trials,
                        Regrets.figure((threads.getCurrentThreadCpuTime() - start) / 1e9, 3),
                        Regrets.figure(regrets[SimulatedSearch.MILESTONES - 1], 3));
            }
        }
    }
}
