package org.blocktune.benchmarks.load;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.blocktune.model.sweep.TrialRecord;

/** Empty trials a second on 8 blocks, with the journal synced, beside Optuna's journal file on the same disk. */
public final class ThroughputBenchmark {
    /** Optuna slows as its study grows, and a JVM speeds up as it compiles, so both get the same number of trials. */
    private static final List<Integer> TRIALS = List.of(2000, 30_000);

    private ThroughputBenchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        System.out.println("| trials | Optuna | `--ranks 9` | times Optuna's | `--local 8` | times Optuna's |");
        System.out.println("|---|---|---|---|---|---|");
        for (int trials : TRIALS) {
            double peer = optuna(trials);
            double ranks = blocktune(trials, "--ranks 9");
            double local = blocktune(trials, "--local 8");
            System.out.printf(
                    Locale.ROOT,
                    "| %,d | %,.0f | %,.0f | %.1f | %,.0f | %.1f |%n",
                    trials,
                    peer,
                    ranks,
                    ranks / peer,
                    local,
                    local / peer);
        }
    }

    private static double blocktune(int count, String flags) throws IOException, InterruptedException {
        List<TrialRecord> trials = Bench.of(1, "from_trial: " + count, "trials: " + count, "optimizer: random")
                .run(flags)
                .trials();
        return 1e3
                * (count - 1)
                / (double) (trials.get(count - 1).started() - trials.get(0).started());
    }

    private static double optuna(int trials) throws IOException, InterruptedException {
        Path peers = Bench.ROOT.resolve("benchmarks/peers");
        Path python = peers.resolve(".env/bin/python");
        if (!Files.exists(python)) {
            throw new IllegalStateException("run benchmarks/peers/setup first");
        }
        Path journal = Files.createTempDirectory(Bench.ROOT.resolve("benchmarks/target"), "optuna")
                .resolve("journal.log");
        Process process = new ProcessBuilder(
                        python.toString(),
                        peers.resolve("throughput.py").toString(),
                        journal.toString(),
                        "8",
                        "" + trials)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String answer = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException("Optuna failed");
        }
        return Double.parseDouble(answer.strip());
    }
}
