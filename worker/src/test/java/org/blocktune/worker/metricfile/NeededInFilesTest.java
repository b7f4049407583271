package org.blocktune.worker.metricfile;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.model.secret.Redactor;
import org.blocktune.worker.output.EarlierOutput;
import org.blocktune.worker.output.OutputLine;
import org.blocktune.worker.output.PrintedMetrics;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The first metric is {@code loss}, and {@code ms} is needed. Files are "name: line line", with semicolons between. */
class NeededInFilesTest {
    private FileTrial trial;

    @BeforeEach
    void needMs(@TempDir Path folder) {
        trial = new FileTrial(folder);
        trial.needed = List.of("ms");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            last  | a.csv: epoch,loss 1,2 2,1; b.json: {"ms":7}
            last  | a.csv: epoch,loss,ms 1,2,9 2,1,8; b.json: {"ms":7}
            last  | a.csv: epoch,loss 1,2; train/b.csv: epoch,ms 1,9 2,9; val/b.csv: epoch,ms 1,7
            last  | a.csv: epoch,loss 1,2; stdout: ms=7
            last  | a.csv: epoch,loss,ms 1,2,7; stdout: ms=9
            best  | a.csv: epoch,loss,ms 1,2,9 2,1,7 3,3,8; b.json: {"ms":6}
            best  | a.csv: epoch,loss 1,2 2,1 3,3; b.csv: epoch,ms 1,9 2,7 3,8
            best  | a.csv: epoch,loss 1,2 2,1 3,3; b.json: {"ms":7}
            best  | a.json: {"loss":[2,1,3],"ms":[9,7,8]}
            best  | a.csv: epoch,loss 1,2 2,1 3,3; stdout: epoch=1,ms=9 epoch=2,ms=7 epoch=3,ms=8
            mean  | a.csv: epoch,loss,ms 1,2,1 2,1,6 3,3,8
            mean  | a.csv: epoch,loss,ms 1,2, 2,1,99; b.json: {"ms":7}
            last  | fold_1/a.csv: epoch,loss,ms 1,2,1 2,1,6; fold_2/a.csv: epoch,loss,ms 1,2,1 2,1,8
            last  | fold_1/a.csv: epoch,loss 1,2 2,1; fold_2/a.csv: epoch,loss 1,2 2,1; b.json: {"ms":7}
            last  | fold_1/a.json: {"loss":1,"ms":6}; fold_2/a.json: {"loss":2,"ms":8}; b.json: {"loss":1.5}
            last  | fold_1/a.json: {"loss":1}; fold_2/a.json: {"loss":2}; stdout: ms=6 ms=8
            best  | fold_1/a.csv: epoch,loss,ms 1,1,6 2,2,1; fold_2/a.csv: epoch,loss,ms 1,2,1 2,1,8
            folds | a.csv: epoch,loss,ms 1,2, 2,1,6 1,3, 2,2,8
            """)
    void takesTheValueThatGoesWithTheResult(String rules, String files) throws IOException {
        Outcome outcome = read(rules, files);
        assertThat(outcome.error()).isNull();
        assertThat(outcome.metrics()).containsEntry("ms", 7.0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            last | a.csv: loss 1; b.json: {"latency":3}; stdout: size=4 | gave no ms in its files or its output. `metrics` or `constraints` needs it. Saw loss, latency, size
            last | a.csv: epoch,loss,ms 1,2,7 2,1,nan                   | its ms is NaN, not a finite number, in
            last | a.csv: epoch,loss,ms 1,2,7 2,1,slow                  | its ms is "slow", which is not a number
            last | a.csv: epoch,loss,ms 1,2,7 2,1,                      | its last ms is empty
            last | a.json: {"loss":1,"ms":null}                         | its ms is empty
            best | a.csv: epoch,loss,ms 1,2,9 2,1, 3,3,8                | no value is known to be of the best step, 2.
            best | a.csv: epoch,loss 1,2 2,1 3,3; stdout: ms=9 ms=7 ms=8 | no value is known to be of the best step, 2.
            last | a.csv: fold,loss,ms 1,2,6 2,1, 3,3,8                 | gave ms for 2 of its 3 folds
            last | a.json: {"loss":1,"ms":6}; b.json: {"ms":8}          | 2 different series of ms
            """)
    void givesNoResultWithoutIt(String rules, String files, String error) throws IOException {
        Outcome outcome = read(rules, files);
        assertThat(outcome.error()).contains(error);
        assertThat(outcome.metrics()).doesNotContainKey("ms");
    }

    @Test
    void holdsAcrossAnInterruptionAndComesWithEachStep() {
        trial.best = true;
        trial.start().write("a.csv", "epoch,loss,ms\n1,1,7\n2,2,8\n").poll().stop();
        trial.start()
                .write("a.csv", "epoch,loss\n3,3\n")
                .write("b.csv", "epoch,ms\n3,9\n")
                .poll();

        assertThat(trial.latestReport.metrics()).containsEntry("ms", 9.0);
        assertThat(trial.end().metrics()).containsEntry("ms", 7.0);
    }

    private Outcome read(String rules, String files) throws IOException {
        trial.best = rules.equals("best");
        trial.meanOfLast = rules.equals("mean") ? 2 : 0;
        trial.restarts = rules.equals("folds") ? Restarts.MEAN : Restarts.AUTO;
        trial.printed = new PrintedMetrics(trial.wanted(), new FirstAttempt(), Redactor.NONE);
        trial.start();
        for (String file : files.split("; ", -1)) {
            String[] parts = file.split(": ", 2);
            if (parts[0].equals("stdout")) {
                long number = 0;
                for (String line : parts[1].split(" ", -1)) {
                    String text = line.replace(',', ' ');
                    trial.printed.accept(
                            new OutputLine(text, 0, text.length(), false, OutputLine.Ending.NEWLINE, ++number));
                }
            } else {
                trial.write(parts[0], parts[1].replace(' ', '\n') + "\n");
            }
        }
        return trial.end();
    }

    private static final class FirstAttempt implements EarlierOutput {
        @Override
        public int attempts() {
            return 0;
        }

        @Override
        public void read(int attempt, Consumer<OutputLine> lines) {
            throw new AssertionError("a first attempt's output is not read again");
        }

        @Override
        public boolean firstHoldsSeveral() {
            return false;
        }

        @Override
        public boolean hasFiles() {
            return false;
        }
    }
}
