package org.blocktune.benchmarks.pruning;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.storage.OpenedSweep;

/**
 * How many epochs the digits sweep needs to reach a validation error, with each kind of pruning and without, through {@code
 * bin/blocktune}. The cost is every epoch up to the end of the first complete trial that is as good. One block of one
 * rank runs the trials, so no count depends on the machine's load. Arguments: the number of seeds, then flags for every sweep.
 *
 * <p>Both sides get the same fixed errors to reach. One sweep's own best would favour that sweep, since on 360 images a
 * minimum is partly luck.
 */
public final class PruningBenchmark {
    private static final Path ROOT = Path.of(System.getProperty("blocktune.root"));
    private static final int FEW_SEEDS = 10;
    /** From 10 wrong images of the 360 down to 6, rounded up. */
    private static final List<Double> ERRORS = List.of(0.0278, 0.0251, 0.0223, 0.0195, 0.0167);

    private PruningBenchmark() {}

    public static void main(String[] args) {
        int seeds = args.length > 0 ? Integer.parseInt(args[0]) : FEW_SEEDS;
        List<String> more = Arrays.stream(args).skip(1).toList();
        List<History> plain = sweeps(seeds, "--trials 40", more);
        List<History> pruned = sweeps(seeds, "--trials 150 --set pruning=asha --set pruning.scouts=20", more);
        List<History> auto = sweeps(seeds, "--trials 150 --set pruning=auto", more);
        print(plain, pruned, auto);
    }

    private static void print(List<History> plain, List<History> pruned, List<History> auto) {
        System.out.println("\nSeeds 1 to " + plain.size());
        System.out.println("| error | without | `asha` with 20 scouts | ratio | `auto` | ratio |");
        System.out.println("|---|---|---|---|---|---|");
        for (double error : ERRORS) {
            double[] without = costs(plain, error);
            double[] with = costs(pruned, error);
            double[] withAuto = costs(auto, error);
            System.out.printf(
                    Locale.ROOT,
                    "| %.1f%% | %s | %s | %s | %s | %s |%n",
                    100 * error,
                    cell(without),
                    cell(with),
                    ratio(with, without),
                    cell(withAuto),
                    ratio(withAuto, without));
        }
    }

    /** Sorted; infinite for a sweep that never reaches the error. */
    private static double[] costs(List<History> sweeps, double error) {
        return sweeps.stream()
                .mapToDouble(history -> epochsToReach(history, error))
                .sorted()
                .toArray();
    }

    private static double median(double[] sorted) {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    private static String ratio(double[] with, double[] without) {
        return figure("%.2f", Double.isFinite(median(without)) ? median(with) / median(without) : Double.NaN);
    }

    /** There is no median unless over half of the seeds reach the error. */
    private static String figure(String format, double value) {
        return Double.isFinite(value) ? String.format(Locale.ROOT, format, value) : "none";
    }

    /** The median, and how many seeds reach the error, unless all do. */
    private static String cell(double[] costs) {
        long reached = Arrays.stream(costs).filter(Double::isFinite).count();
        return figure("%.0f", median(costs)) + (reached < costs.length ? " (" + reached + ")" : "");
    }

    private static double epochsToReach(History history, double error) {
        int epochs = 0;
        for (TrialRecord trial : history.trials()) {
            epochs += trial.steps().size();
            if (trial.state() == TrialState.COMPLETE && Objects.requireNonNull(trial.value()) <= error) {
                return epochs;
            }
        }
        return Double.POSITIVE_INFINITY;
    }

    private static List<History> sweeps(int seeds, String flags, List<String> more) {
        return IntStream.rangeClosed(1, seeds)
                .parallel()
                .mapToObj(seed -> {
                    try {
                        return sweep(seed, flags, more);
                    } catch (IOException | InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                })
                .toList();
    }

    private static History sweep(int seed, String flags, List<String> more) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(ROOT.resolve("benchmarks/target"), "pruning");
        List<String> command =
                new ArrayList<>(List.of(ROOT + "/bin/blocktune", "run", ROOT + "/examples/digits/sweep.yaml"));
        command.addAll(List.of(
                (flags + " --block-size 1 --seed " + seed + " --set target=" + Collections.min(ERRORS)).split(" ")));
        command.addAll(more);
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        if (process.waitFor() != 0) {
            throw new IOException(command + " failed:\n" + Files.readString(output));
        }
        return OpenedSweep.of(folder.resolve("runs/digits")).history();
    }
}
