package org.blocktune.benchmarks.load;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.blocktune.model.sweep.TrialRecord;

/** The C library against the Java bindings, on the system's Open MPI. The two take turns, and the figures are medians. */
public final class BindingsBenchmark {
    private static final int ROUNDS = 7;
    private static final int TRIALS = 20_000;
    private static final int DOUBLES = (4 << 20) / Double.BYTES;

    @FunctionalInterface
    private interface Rate {
        double on(Binding binding) throws IOException, InterruptedException;
    }

    private enum Binding {
        JAVA("", "its Java bindings"),
        C("libmpi.so.40", "its C library");

        private final String library;
        private final String said;

        Binding(String library, String said) {
            this.library = library;
            this.said = said;
        }

        List<TrialRecord> run(Bench bench, String flags) throws IOException, InterruptedException {
            Process sweep = bench.start(flags, Map.of("BLOCKTUNE_MPI_LIBRARY", library));
            bench.await(sweep, said);
            return bench.finish(sweep).trials();
        }
    }

    private BindingsBenchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        System.out.println("| a second | Java bindings | C library | ratio |\n|---|---|---|---|");
        compare("empty trials, on 4 blocks", BindingsBenchmark::emptyTrials);
        compare("`average` of 4 MB, on 2 ranks", BindingsBenchmark::averages);
    }

    private static void compare(String name, Rate rate) throws IOException, InterruptedException {
        double[] java = new double[ROUNDS];
        double[] c = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            java[round] = rate.on(Binding.JAVA);
            c[round] = rate.on(Binding.C);
        }
        System.out.printf(
                Locale.ROOT,
                "| %s | %,.0f | %,.0f | %.2f |%n",
                name,
                median(java),
                median(c),
                median(c) / median(java));
    }

    private static double emptyTrials(Binding binding) throws IOException, InterruptedException {
        List<TrialRecord> trials = binding.run(
                Bench.of(1, "from_trial: " + TRIALS, "trials: " + TRIALS, "optimizer: random"), "--ranks 5");
        return 1e3
                * (TRIALS - 1)
                / (double) (trials.get(TRIALS - 1).started() - trials.get(0).started());
    }

    private static double averages(Binding binding) throws IOException, InterruptedException {
        Bench bench = Bench.of(1, "average: " + DOUBLES, "trials: 7", "block_size: 2", "optimizer: random");
        return 1e3
                / median(binding.run(bench, "--ranks 3").stream()
                        .mapToDouble(trial -> Objects.requireNonNull(trial.value()))
                        .toArray());
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
