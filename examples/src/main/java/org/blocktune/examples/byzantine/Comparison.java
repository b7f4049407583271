package org.blocktune.examples.byzantine;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.blocktune.examples.digits.DigitClassifier;
import org.blocktune.examples.network.Activation;
import org.blocktune.worker.LocalTrials;
import org.blocktune.worker.Params;

/**
 * Prints the README's tables, from test images and seeds that the search never saw. Its arguments are the tuned
 * settings, as {@code name=value}.
 */
public final class Comparison {
    private static final Params CLEAN = Params.of(Map.of("rule", "average", "declared", 0, "liars", 0));
    private static final Params AVERAGING = Params.of(Map.of("rule", "average", "declared", 0));
    private static final int TIMINGS = 301;

    private final Byzantine objective = new Byzantine();
    private final Path folder;
    private final int seeds;

    /**
     * The runs of one setting.
     *
     * @param finished the test accuracies of those that did not diverge
     * @param peak the highest validation accuracy that any reported
     */
    private record Runs(DoubleSummaryStatistics finished, long diverged, double peak) {
        String accuracy() {
            if (finished.getCount() == 0) {
                return "diverges";
            }
            return percent(finished.getAverage()) + (diverged > 0 ? " (" + diverged + " diverged)" : "");
        }
    }

    private Comparison(Path folder, int seeds) {
        this.folder = folder;
        this.seeds = seeds;
    }

    public static void main(String[] args) throws IOException {
        Params tuned = Params.parse(args);
        Path folder = Files.createTempDirectory("byzantine");
        try {
            Comparison comparison = new Comparison(folder, tuned.count("seeds", 5));
            comparison.printTunedBesideDefault(tuned);
            comparison.printRulesAgainstAttacks(tuned);
        } finally {
            Files.delete(folder);
        }
    }

    private void printTunedBesideDefault(Params tuned) throws IOException {
        System.out.println(
                "| settings | no liars, averaging | liars, averaging | its peak on the way | liars, own rule |");
        System.out.println("|---|---|---|---|---|");
        printSettings("default", Params.of(Map.of()));
        printSettings("tuned", tuned);
        System.out.println();
    }

    private void printSettings(String name, Params settings) throws IOException {
        Runs averaging = run(AVERAGING.orElse(settings));
        printRow(List.of(
                name,
                run(CLEAN.orElse(settings)).accuracy(),
                averaging.accuracy(),
                percent(averaging.peak()),
                run(settings).accuracy() + " (" + ByzantineSettings.of(settings).rule() + ")"));
    }

    /** Each robust rule is told the true number of liars. */
    private void printRulesAgainstAttacks(Params tuned) throws IOException {
        ByzantineSettings settings = ByzantineSettings.of(tuned);
        List<String> headings = new ArrayList<>(List.of("rule", "no liars"));
        for (Attack attack : Attack.values()) {
            headings.add(attack.toString());
        }
        headings.addAll(List.of("µs a step", "× averaging"));
        printRow(headings);
        System.out.println("|---".repeat(headings.size()) + "|");
        double averagingMicros = Double.NaN;
        for (AggregationRule rule : AggregationRule.values()) {
            int declared = Math.min(settings.liars(), rule.tolerance(settings.workers()));
            Params withRule = Params.of(Map.of("rule", rule.toString(), "declared", declared))
                    .orElse(tuned);
            List<String> cells = new ArrayList<>(List.of(rule.toString()));
            cells.add(run(Params.of(Map.of("liars", 0)).orElse(withRule)).accuracy());
            for (Attack attack : Attack.values()) {
                cells.add(run(Params.of(Map.of("attack", attack.toString())).orElse(withRule))
                        .accuracy());
            }
            double micros = microsPerStep(rule, declared, settings);
            if (rule == AggregationRule.AVERAGE) {
                averagingMicros = micros;
            }
            cells.add(String.valueOf(Math.round(micros)));
            cells.add(String.valueOf(Math.round(micros / averagingMicros)));
            printRow(cells);
        }
    }

    /** The median time to aggregate random gradients of the model's size. A busy machine hardly moves a median. */
    private static double microsPerStep(AggregationRule rule, int declared, ByzantineSettings settings) {
        Random random = new Random(1);
        int size = new DigitClassifier(settings.hidden(), Activation.RELU, random).parameters().length;
        List<double[]> gradients = Stream.generate(() -> random.doubles(size).toArray())
                .limit(settings.workers())
                .toList();
        double[] micros = new double[TIMINGS];
        for (int i = 0; i < TIMINGS; i++) {
            long start = System.nanoTime();
            rule.aggregate(gradients, declared);
            micros[i] = (System.nanoTime() - start) / 1e3;
        }
        Arrays.sort(micros);
        return micros[TIMINGS / 2];
    }

    private Runs run(Params settings) throws IOException {
        DoubleSummaryStatistics finished = new DoubleSummaryStatistics();
        DoubleSummaryStatistics reports = new DoubleSummaryStatistics();
        for (int seed = 1; seed <= seeds; seed++) {
            try {
                LocalTrials trial = LocalTrials.of(() -> objective).seed(seed).stopWhen((step, accuracy) -> {
                    reports.accept(accuracy);
                    return false;
                });
                finished.accept(
                        Params.of(trial.run(settings.asMap(), folder).metrics()).real("test_accuracy"));
            } catch (IllegalStateException e) {
                if (!String.valueOf(e.getMessage()).contains(ParameterServer.DIVERGED)) {
                    throw e;
                }
            } finally {
                emptyFolder(); // Otherwise the next run would resume from this checkpoint.
            }
        }
        return new Runs(finished, seeds - finished.getCount(), reports.getMax());
    }

    private void emptyFolder() throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Files.delete(file);
            }
        }
    }

    private static String percent(double fraction) {
        return Double.isFinite(fraction) ? String.format(Locale.ROOT, "%.1f%%", 100 * fraction) : "none";
    }

    private static void printRow(List<String> cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }
}
