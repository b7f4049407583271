package org.blocktune.benchmarks.load;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.blocktune.model.sweep.History;

/** How busy 8 blocks are under mpirun, with and without prefetch and pruning, and what prefetch costs in regret. Argument: seeds. */
public final class BusyBenchmark {
    private BusyBenchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        int seeds = args.length > 0 ? Integer.parseInt(args[0]) : 5;
        System.out.println("| setting | busy, mean | busy, worst seed | regret | by seed |\n|---|---|---|---|---|");
        for (String setting : List.of("prefetch: auto", "prefetch: off", "pruning: auto")) {
            String sleep = "least: 0.5, most: 1.5" + (setting.startsWith("pruning") ? ", steps: 8" : "");
            List<Double> busy = new ArrayList<>();
            List<Double> regrets = new ArrayList<>();
            for (int seed = 0; seed < seeds; seed++) {
                History history = Bench.of(8, sleep, "trials: 300", "seed: " + seed, setting)
                        .run("--ranks 9");
                busy.add(100
                        * Figures.busy(history.trials().stream()
                                .map(trial -> new Figures.Stay(
                                        trial.block(),
                                        Objects.requireNonNull(trial.metrics().get("began")),
                                        Objects.requireNonNull(trial.metrics().get("ended"))))
                                .toList()));
                regrets.add(Figures.regret(history));
            }
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.2f%% | %.2f%% | %.3g | %s |%n",
                    setting,
                    busy.stream().mapToDouble(Double::doubleValue).average().orElseThrow(),
                    Collections.min(busy),
                    Figures.geometricMean(regrets),
                    regrets.stream()
                            .map(regret -> String.format(Locale.ROOT, "%.2g", regret))
                            .toList());
        }
    }
}
