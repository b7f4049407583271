package org.blocktune.worker.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Consumer;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.model.secret.Redactor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The first metric is {@code loss}, and {@code ms} is needed. A slash between spaces ends a line. */
class NeededInOutputTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            last      | ms=7 / epoch=1 loss=2 / epoch=2 loss=1                                              | 7
            last      | epoch=1 loss=2 ms=9 / epoch=2 loss=1 ms=8 / final ms=7                              | 7
            last      | val loss=1 ms=7 / train loss=2 ms=9                                                 | 7
            last      | epoch=1 val ms=7 / epoch=1 train ms=9 / epoch=1 val loss=1                          | 7
            best      | epoch=1 loss=2 ms=9 / epoch=2 loss=1 ms=7 / epoch=3 loss=3 ms=8 / final ms=6        | 7
            best      | epoch=1 loss=1 ms=7 / epoch=2 loss=2 ms=7 / final ms=6                              | 7
            best      | epoch=1 loss=2 / epoch=1 ms=9 / epoch=2 loss=1 / epoch=2 ms=7 / epoch=3 loss=3 / epoch=3 ms=8 | 7
            best      | epoch=1 ms=9 / epoch=2 ms=7 / epoch=3 ms=8 / epoch=1 loss=2 / epoch=2 loss=1 / epoch=3 loss=3 | 7
            best      | epoch=1 loss=2 / ms=9 / epoch=2 loss=1 / ms=7 / epoch=3 loss=3 / ms=8               | 7
            best      | ms=9 / epoch=1 loss=2 / ms=7 / epoch=2 loss=1 / ms=8 / epoch=3 loss=3               | 7
            best      | step=10 loss=2 / ms=9 / step=20 loss=1 / ms=7 / step=30 loss=3 / ms=8               | 7
            best      | ms=9 / step=10 loss=2 / ms=7 / step=20 loss=1 / ms=8 / step=30 loss=3               | 7
            best      | Epoch 1 / loss=2 / Epoch 2 / ms=7 / loss=1 / Epoch 3 / loss=3 / Epoch 4 / ms=8 / loss=4 | 7
            best      | epoch=1 step=1 loss=1 / ms=7 / epoch=1 step=2 loss=2 / ms=8 / epoch=2 step=3 loss=3 / ms=9 | 7
            best      | loss=2 / ms=9 / loss=1 / ms=7 / loss=3 / ms=8                                       | 7
            best      | loss=2 ms=9 / loss=1 ms=7 / loss=3 ms=8                                             | 7
            best      | epoch=1 loss=1 ms=7 / epoch=2 loss=3 ms=nan                                         | 7
            best      | ms=9 / epoch=1 loss=1 / epoch=2 loss=3 / ms=7                                       | 7
            best      | epoch=1 loss=1 / epoch=2 loss=3 ms=7                                                | 7
            best      | epoch=1 loss=3 ms=9 / epoch=2 loss=2 ms=8 / final loss=1 / final ms=7               | 7
            best      | epoch=1 loss=2 ms=9 / epoch=2 loss=1 ms=7 / Phase 2 / epoch=1 loss=3 ms=5 / epoch=2 loss=4 ms=4 | 7
            best      | Epoch 1/3 / 5/5 - 1s - loss: 2 / ms=9 / Epoch 2/3 / 5/5 - 1s - loss: 1 / ms=7 / Epoch 3/3 / 5/5 - 1s - loss: 3 / ms=8 | 7
            best      | {"loss": 1, "epoch": 0.5} / {"ms": 7, "epoch": 0.5} / {"loss": 2, "epoch": 1.0} / {"ms": 8, "epoch": 1.0} | 7
            best      | epoch=1 val loss=1 / epoch=1 train ms=9 / epoch=1 val ms=7 / epoch=2 val loss=2 / epoch=2 val ms=8 | 7
            best      | epoch=1 step=10 loss=2 / epoch=1 ms=9 / epoch=2 step=20 loss=1 / epoch=2 ms=7 / epoch=3 step=30 loss=3 / epoch=3 ms=8 | 7
            best      | epoch=1 loss=2 ms=9 / epoch=2 loss=1 ms=7 / epoch=3 loss=3 ms=8 / Best epoch: 2, loss: 1 | 7
            best      | epoch=1 loss=2 ms=9 / epoch=2 loss=1 ms=7 / epoch=3 loss=3 ms=8 / epoch=2 loss=1    | 7
            best      | epoch=1 loss=1 ms=7 / epoch=2 loss=2 ms=9 / epoch=3 loss=3 ms=8 / epoch=1 loss=1    | 7
            mean      | epoch=1 loss=2 ms=1 / epoch=2 loss=1 ms=6 / epoch=3 loss=3 ms=8                     | 7
            mean      | step=1 loss=2 / ms=1 / step=2 loss=1 / ms=6 / step=3 loss=3 / ms=8                  | 7
            mean      | ms=99 / epoch=1 loss=2 / epoch=2 loss=1 / final ms=7                                | 7
            last      | fold 1 loss=2 ms=6 / fold 2 loss=1 ms=8                                             | 7
            last      | ms=6 / fold 1 loss=2 / ms=8 / fold 2 loss=1                                         | 7
            last      | fold 1 loss=2 ms=6 / fold 2 loss=1 ms=8 / mean loss=1.5                             | 7
            last      | fold 1 loss=2 ms=1 / fold 2 loss=1 ms=2 / overall ms=7                              | 7
            last      | ms=7 / fold 1 loss=2 / fold 2 loss=1                                                | 7
            last      | Fold 1 / ms=1 / loss=2 / Fold 2 / ms=2 / loss=1 / ms=7                              | 7
            last      | Fold 1 / epoch=1 loss=2 / epoch=2 loss=1 / ms=6 / Fold 2 / epoch=1 loss=2 / epoch=2 loss=1 / epoch=3 loss=1 / ms=8 | 7
            folds     | step=1 loss=2 / step=2 loss=1 / ms=6 / step=1 loss=2 / step=2 loss=1 / ms=8         | 7
            folds     | ms=6 / step=1 loss=2 / step=2 loss=1 / ms=8 / step=1 loss=2 / step=2 loss=1         | 7
            folds     | ms=99 / step=1 loss=2 / step=2 loss=1 / ms=6 / step=1 loss=2 / step=2 loss=1 / ms=8 | 7
            best      | Fold 1 / epoch=1 loss=1 ms=6 / epoch=2 loss=2 ms=1 / Fold 2 / epoch=1 loss=2 ms=1 / epoch=2 loss=1 ms=8 | 7
            mean      | Fold 1 / epoch=1 loss=1 ms=5 / epoch=2 loss=2 ms=7 / Fold 2 / epoch=1 loss=2 ms=7 / epoch=2 loss=1 ms=9 | 7
            last      | epoch=1 loss=2 / epoch=2 loss=1 / ms=9 / Phase 2 / epoch=1 loss=2 / epoch=2 loss=1 / ms=7 | 7
            """)
    void takesTheValueThatGoesWithTheResult(String rules, String output, double expected) {
        Outcome outcome = read(rules, output);
        assertThat(outcome.error()).isNull();
        assertThat(outcome.metrics()).containsEntry("ms", expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            last  | latency=3 / loss=1 / size=4                                    | FAILED    | printed no ms. `metrics` or `constraints` needs it. Saw loss, latency, size
            last  | epoch=1 loss=2 ms=7 / epoch=2 loss=1 ms=nan                    | FAILED    | its ms is NaN, not a finite number, on line 2
            last  | loss=1 / ms=7 / ms=0,9                                         | FAILED    | its ms cannot be read as a number, on line 3
            best  | epoch=1 loss=1 ms=nan / epoch=2 loss=2 ms=7                    | FAILED    | its ms is NaN
            mean  | epoch=1 loss=1 ms=inf / epoch=2 loss=2 ms=7                    | FAILED    | its ms is Infinity
            best  | epoch=1 loss=2 ms=9 / epoch=2 loss=1 / epoch=3 loss=3 ms=8     | FAILED    | no value is known to be of the best step, 2.
            best  | ms=1 / step=1 loss=1 / ms=2 / step=2 loss=2 / ms=3             | FAILED    | no value is known to be of the best step, 1.
            last  | fold 1 loss=2 ms=nan / fold 2 loss=1 ms=8                      | FAILED    | its ms is NaN
            last  | fold 1 loss=2 ms=6 / fold 2 loss=1 / fold 3 loss=1 ms=8        | FAILED    | gave ms for 2 of its 3 folds
            last  | ms: 50.00 (71.25) / loss=1                                     | AMBIGUOUS | Print only the one that is meant
            """)
    void givesNoResultWithoutIt(String rules, String output, Outcome.Kind kind, String error) {
        Outcome outcome = read(rules, output);
        assertThat(outcome.kind()).isEqualTo(kind);
        assertThat(outcome.error()).contains(error);
        assertThat(outcome.metrics()).doesNotContainKey("ms");
    }

    @Test
    void thePatternIsForTheFirstMetricAlone() {
        Outcome outcome = new Transcript(wanted(Transcript.rules(null, "scored (\\S+)", false), false))
                .feed("ms=7\nscored 0.5\n")
                .outcome();
        assertThat(outcome.value()).isEqualTo(0.5);
        assertThat(outcome.metrics()).containsEntry("ms", 7.0);
    }

    @Test
    void aFunctionsReportsNeedNotHaveIt() {
        assertThat(new Transcript(wanted(ReadingRules.DEFAULT, true))
                        .feed("{\"step\": 1, \"loss\": 2}\n")
                        .end())
                .isEqualTo(2);
    }

    @Test
    void aStepCarriesWhatIsKnownSoFar() {
        Transcript transcript = new Transcript(wanted(ReadingRules.DEFAULT, false)).feed("ms=7\nepoch=1 loss=2\n");
        assertThat(transcript.latest.metrics().get()).containsEntry("ms", 7.0);
    }

    @Test
    void theNamesInAnErrorAreRedacted() {
        MetricReader reader = new MetricReader(
                wanted(ReadingRules.DEFAULT, false), new Redactor(List.of("hunter2hunter2")), new Transcript("loss"));
        lines("hunter2hunter2=1 / loss=1", reader::accept);
        assertThat(reader.outcome().error()).contains("Saw loss").doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            last | ms=7 / epoch=1 loss=2 / epoch=2 loss=1              | epoch=2 loss=1 / epoch=3 loss=1
            last | epoch=1 loss=2 / epoch=2 loss=1                     | ms=7
            best | step=1 loss=2 / ms=9 / step=2 loss=1 / ms=5         | step=2 loss=1 / ms=7 / step=3 loss=3 / ms=8
            best | step=1 loss=1 / ms=7 / step=2 loss=2                | step=3 loss=3 / ms=8
            last | epoch=1 ms=9 / epoch=2 ms=9                         | epoch=1 ms=9 / epoch=2 ms=8 loss=2 / epoch=3 ms=7 loss=1
            last | fold 1 loss=2 ms=6 / fold 2 loss=1 ms=1             | fold 2 loss=1 ms=8
            """)
    void holdsAcrossAnInterruption(String rules, String before, String after) {
        WantedMetrics wanted = wanted(rules(rules), false);
        ContinuedReader reader = new ContinuedReader(
                wanted,
                new StoredAttempts(List.of(before, after)),
                () -> new MetricReader(wanted, Redactor.NONE, new Transcript("loss")));
        lines(after, reader::accept);
        assertThat(reader.outcome().metrics()).containsEntry("ms", 7.0);
    }

    private record StoredAttempts(List<String> outputs) implements EarlierOutput {
        @Override
        public int attempts() {
            return outputs.size() - 1;
        }

        @Override
        public void read(int attempt, Consumer<OutputLine> to) {
            lines(outputs.get(attempt), to);
        }

        @Override
        public boolean firstHoldsSeveral() {
            return false;
        }

        @Override
        public boolean hasFiles() {
            return true;
        }
    }

    private static void lines(String output, Consumer<OutputLine> to) {
        List<String> texts = List.of(output.split(" / ", -1));
        for (int i = 0; i < texts.size(); i++) {
            to.accept(new OutputLine(texts.get(i), 0, texts.get(i).length(), false, OutputLine.Ending.NEWLINE, i + 1L));
        }
    }

    private static Outcome read(String rules, String output) {
        return new Transcript(wanted(rules(rules), false))
                .feed(output.replace(" / ", "\n") + "\n")
                .outcome();
    }

    private static ReadingRules rules(String name) {
        return new ReadingRules(
                List.of(),
                null,
                null,
                name.equals("best"),
                name.equals("mean") ? 2 : 0,
                name.equals("folds") ? Restarts.MEAN : Restarts.AUTO);
    }

    private static WantedMetrics wanted(ReadingRules rules, boolean mayBeReturned) {
        return new WantedMetrics("loss", false, rules, List.of(), List.of("loss", "ms"), mayBeReturned);
    }
}
