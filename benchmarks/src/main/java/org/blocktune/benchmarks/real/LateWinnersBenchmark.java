package org.blocktune.benchmarks.real;

import java.io.IOException;
import java.util.List;

/** What pruning does to the regret where the early leaders lose, for the same number of steps. Argument: seeds. */
public final class LateWinnersBenchmark {
    private LateWinnersBenchmark() {}

    public static void main(String[] args) throws IOException {
        RealBenchmark.compare(
                new Results("late"),
                LateWinnerTasks.all().toList(),
                Protocols::curves,
                args.length > 0 ? Integer.parseInt(args[0]) : 20,
                List.of("bayesian+auto", "bayesian+scouts", "bayesian"));
    }
}
