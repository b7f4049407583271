package org.blocktune.cli.reading;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.model.secret.Redactor;
import org.blocktune.worker.output.ContinuedReader;
import org.blocktune.worker.output.EarlierOutput;
import org.blocktune.worker.output.LineSplitter;
import org.blocktune.worker.output.MetricReader;
import org.blocktune.worker.output.OutputLine;
import org.blocktune.worker.output.WantedMetrics;
import org.blocktune.worker.runner.StepTracker;
import org.blocktune.worker.runner.StepValue;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a script prints its curves, and at whichever bytes its attempts are cut, they read as one undisturbed run. */
class InterruptedCurvesTest {
    private static final int SEEDS = Integer.getInteger("interruption.outputs", 1000);

    private record Outputs(List<String> texts, boolean hasFiles, boolean firstHoldsSeveral) implements EarlierOutput {
        @Override
        public int attempts() {
            return texts.size() - 1;
        }

        @Override
        public void read(int attempt, Consumer<OutputLine> lines) {
            LineSplitter splitter = new LineSplitter(lines);
            byte[] bytes = texts.get(attempt).getBytes(StandardCharsets.UTF_8);
            splitter.accept(bytes, bytes.length);
            splitter.finish();
        }
    }

    /** A script that is not {@code deterministic} prints other values for the epochs that it runs again. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theAttemptsReadAsOneRun(boolean deterministic) {
        Map<String, String> wrong = new TreeMap<>();
        for (long seed = 0; seed < SEEDS; seed++) {
            Printer printer = new Printer(seed);
            Random random = new Random(seed);
            // With new values, only the names of folds show which of them a script goes back to.
            boolean unnamed =
                    printer.folds == Printer.Folds.UNNAMED || printer.folds == Printer.Folds.UNNAMED_WITH_SUMMARY;
            boolean keepsCheckpoint = random.nextInt(4) > 0 && (deterministic || !unnamed);
            String whole = printer.print(PrintedCurvesTest.curves(printer, random));
            List<Integer> checkpoints = printer.checkpoints.stream()
                    .map(at -> Math.min(at, whole.length()))
                    .toList();
            List<String> texts = new ArrayList<>();
            int saved = 0;
            for (int stops = 1 + random.nextInt(3); stops > 0; stops--) {
                int next = keepsCheckpoint ? random.nextInt(saved, checkpoints.size()) : 0;
                String other = deterministic ? whole : printer.print(PrintedCurvesTest.curves(printer, random));
                int from = Math.min(printer.checkpoints.get(next), other.length());
                int limit = keepsCheckpoint && next + 2 < checkpoints.size()
                        ? Math.min(printer.checkpoints.get(next + 2), other.length())
                        : other.length();
                texts.add(opening(saved)
                        + whole.substring(checkpoints.get(saved), checkpoints.get(next))
                        + other.substring(from, random.nextInt(from, limit + 1)));
                saved = next;
            }
            texts.add(opening(saved) + whole.substring(checkpoints.get(saved)));
            ReadingRules rules = new ReadingRules(
                    List.of(),
                    null,
                    null,
                    printer.reduceBest,
                    !printer.reduceBest && seed % 2 == 0 ? 3 : 0,
                    printer.folds == Printer.Folds.UNNAMED ? Restarts.MEAN : Restarts.AUTO);
            String got = read(new Outputs(texts, keepsCheckpoint, false), rules);
            String expected = read(new Outputs(List.of(whole), false, false), rules);
            if (!got.equals(expected)) {
                wrong.putIfAbsent(
                        printer.toString(),
                        "seed %d %s%n%s%n%s%n%s"
                                .formatted(seed, printer, String.join("<stop>\n", texts), got, expected));
            }
        }
        assertThat(wrong.size())
                .as(() -> wrong.values().stream()
                        .sorted(Comparator.comparingInt(String::length))
                        .limit(3)
                        .collect(Collectors.joining("\n\n")))
                .isZero();
    }

    /** {@code /} ends a line, and {@code |} an attempt. In a log of the previous release, {@code ~} is an unrecorded end of one. */
    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        loss=9/loss=2/loss=5/|loss=6/loss=7/ # loss=9/loss=2/loss=5/loss=6/loss=7/ # AUTO
        acc=7/epoch=1 loss=9/epoch=2 loss=5/|epoch=2 loss=4/ # acc=7/epoch=1 loss=9/epoch=2 loss=4/ # AUTO
        epoch=1 loss=9/acc=0.5/epoch=2 loss=5/acc=0.|epoch=3 loss=4/ # epoch=1 loss=9/acc=0.5/epoch=2 loss=5/epoch=3 loss=4/ # AUTO
        loss=9/loss=0.|loss=0.5/ # loss=9/loss=0.5/ # AUTO
        epoch=1 loss=9/epoch=2 loss=5|done/ # epoch=1 loss=9/epoch=2 loss=5/ # AUTO
        epoch=1 loss=9/epoch=2 loss=5/final loss=1/|epoch=3 loss=4/final loss=3/ # epoch=1 loss=9/epoch=2 loss=5/epoch=3 loss=4/final loss=3/ # AUTO
        epoch=1 val loss=9/epoch=2 val loss=5/final loss=1/|epoch=3 val loss=4/final loss=3/ # epoch=1 val loss=9/epoch=2 val loss=5/epoch=3 val loss=4/final loss=3/ # AUTO
        epoch=1 loss=2/epoch=2 loss=5/|resumed at epoch 2, loss=2/epoch=3 loss=4/ # epoch=1 loss=2/epoch=2 loss=5/epoch=3 loss=4/ # AUTO
        initial loss=9/step=1 loss=3/|initial loss=1/step=2 loss=4/ # initial loss=9/step=1 loss=3/step=2 loss=4/ # AUTO
        epoch=1 loss=1/epoch=2 loss=2/|epoch=1 loss=5/epoch=2 loss=4/epoch=3 loss=6/ # epoch=1 loss=5/epoch=2 loss=4/epoch=3 loss=6/ # AUTO
        epoch=1 loss=1/epoch=2 loss=2/|epoch=1 loss=5/epoch=2 loss=4/epoch=3 loss=6/ # epoch=1 loss=5/epoch=2 loss=4/epoch=3 loss=6/ # MEAN
        epoch=1 loss=1/epoch=2 loss=2/|epoch=1 loss=5/epoch=2 loss=4/epoch=3 loss=6/ # epoch=1 loss=1/epoch=2 loss=2/epoch=1 loss=5/epoch=2 loss=4/epoch=3 loss=6/ # LAST
        epoch=1 loss=1/epoch=2 loss=2/|fine-tuning/epoch=1 loss=5/epoch=2 loss=4/ # epoch=1 loss=1/epoch=2 loss=2/fine-tuning/epoch=1 loss=5/epoch=2 loss=4/ # AUTO
        epoch=1 loss=1/epoch=2 loss=2/fine-tuning/|epoch=1 loss=5/epoch=2 loss=4/ # epoch=1 loss=1/epoch=2 loss=2/fine-tuning/epoch=1 loss=5/epoch=2 loss=4/ # AUTO
        epoch=1 loss=3/epoch=2 loss=2/phase 2/epoch=1 loss=1/|phase 2/epoch=1 loss=5/epoch=2 loss=4/ # epoch=1 loss=3/epoch=2 loss=2/phase 2/epoch=1 loss=5/epoch=2 loss=4/ # AUTO
        Fold 1 loss=1/Fold 2 loss=2/|Fold 1 loss=3/Fold 2 loss=4/Fold 3 loss=8/ # Fold 1 loss=3/Fold 2 loss=4/Fold 3 loss=8/ # AUTO
        Fold 1 loss=1/Fold 2 loss=2/|Fold 2 loss=4/Fold 3 loss=7/ # Fold 1 loss=1/Fold 2 loss=4/Fold 3 loss=7/ # AUTO
        epoch=1 loss=1/epoch=2 loss=2/~epoch=1 loss=5/epoch=2 loss=4/|epoch=3 loss=6/ # epoch=1 loss=5/epoch=2 loss=4/epoch=3 loss=6/ # AUTO
        epoch=1 loss=7/epoch=2 loss=1/epoch=3 loss=2/~epoch=2 loss=4/|epoch=3 loss=6/ # epoch=1 loss=7/epoch=2 loss=4/epoch=3 loss=6/ # AUTO
        """)
    void theseAttemptsReadAsThisRun(String attempts, String undisturbed, Restarts restarts) {
        List<String> texts =
                List.of(attempts.replace('/', '\n').replace("~", "").split("\\|"));
        for (String reduce : List.of("last", "best", "mean")) {
            ReadingRules rules = new ReadingRules(
                    List.of(), null, null, reduce.equals("best"), reduce.equals("mean") ? 2 : 0, restarts);
            assertThat(read(new Outputs(texts, true, attempts.contains("~")), rules))
                    .isEqualTo(read(new Outputs(List.of(undisturbed.replace('/', '\n')), false, false), rules))
                    .startsWith("COMPLETE");
        }
    }

    private static String opening(int checkpoint) {
        return checkpoint == 0 ? "" : Printer.OPENING + "\n";
    }

    private static String read(Outputs outputs, ReadingRules rules) {
        AtomicReference<StepTracker> tracker = new AtomicReference<>();
        WantedMetrics wanted = new WantedMetrics("loss", false, rules, List.of("acc"));
        ContinuedReader reader = new ContinuedReader(wanted, outputs, () -> {
            tracker.set(new StepTracker(report -> {}));
            return new MetricReader(wanted, Redactor.NONE, new MetricReader.Listener() {
                @Override
                public void valueRead(StepValue value, OutputLine line) {
                    tracker.get().add(value);
                }

                @Override
                public void stepEnded() {
                    tracker.get().endStep();
                }
            });
        });
        outputs.read(outputs.attempts(), reader::accept);
        Outcome outcome = reader.outcome();
        tracker.get().finish(true);
        return outcome.kind() + " " + outcome.value() + " " + outcome.metrics() + " " + outcome.readout() + " "
                + tracker.get().steps();
    }
}
