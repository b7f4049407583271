package org.blocktune.worker.metricfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.Split;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, {@code ~} ends a line, {@code >} follows a file's name, and {@code &} stands between files. */
class MetricFilesTest {
    private FileTrial trial;

    @BeforeEach
    void makeTrial(@TempDir Path folder) {
        trial = new FileTrial(folder.resolve("a [b]*{c}"));
    }

    private void run(String options, String files) {
        for (String option : options == null ? new String[0] : options.split(" ")) {
            String value = option.substring(option.indexOf('=') + 1);
            switch (option.replaceFirst("=.*", "")) {
                case "best" -> trial.best = true;
                case "mean" -> trial.meanOfLast = Integer.parseInt(value);
                case "metric" -> trial.metric = value;
                case "step" -> trial.step = value;
                case "read" -> trial.patterns = List.of(value.split(","));
                default -> trial.restarts = Restarts.valueOf(value.toUpperCase(Locale.ROOT));
            }
        }
        trial.start();
        for (String file : files.split(" & ")) {
            String[] parts = file.split(">", 2);
            trial.write(parts[0], parts[1].replace('~', '\n'));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        | m.json>{"loss": 0.1234567890123456789} | 0.12345678901234568 |
        metric=val.loss | m.json>{"val": {"loss": 2}, "loss": 9, "epoch": 3} | 2.0 | 3:2.0
        metric=é | m.json>{"\\u00e9": "2e-3"} | 0.002 |
        | m.json>[{"epoch": 1, "loss": 3}, {"epoch": 2, "loss": 2}] | 2.0 | 1:3.0 2:2.0
        | m.json>{"loss": [3, 2, 4], "acc": [1, 1, 1], "classes": [7]} | 4.0 | 1:3.0 2:2.0 3:4.0
        metric=history.loss | m.json>{"epoch": [0, 1], "history": {"loss": [3, 2]}} | 2.0 | 0:3.0 1:2.0
        | m.json>{"loss": {"0": 3, "1": 2}} | 2.0 | 1:3.0 2:2.0
        | m.json>{"loss": 1, "history": [{"epoch": 1, "loss": 3}, {"epoch": 2, "loss": 2}]} | 1.0 | 1:3.0 2:2.0
        | m.json>{"val": [{"step": 1, "loss": 3}], "train": [{"step": 1, "loss": 1}]} | 3.0 | 1:3.0
        metric=train.loss | m.json>{"val": [{"step": 1, "loss": 3}], "train": [{"step": 1, "loss": 1}]} | 1.0 | 1:1.0
        | m.jsonl>{"_step": 5, "loss": 3}~~{"note": "x"}~{"_step": 9, "loss": 2} | 2.0 | 5:3.0 9:2.0
        | m.jsonl>{"epoch": 1, "mode": "val", "loss": 3}~{"epoch": 1, "mode": "train", "loss": 1}~ | 3.0 | 1:3.0
        read=log.txt | log.txt>{"epoch": 1, "loss": 3}~ | 3.0 | 1:3.0
        read=training.log | training.log>epoch,loss~0,3~ | 3.0 | 0:3.0
        | m.csv>   epoch,   loss~   1,   3~   2,   2 | 2.0 | 1:3.0 2:2.0
        | m.csv>"epoch","note","loss"~1,"a,~""b""\","3"~~~ | 3.0 | 1:3.0
        | m.csv>sep=;~epoch;loss~1;3.5~;~ | 3.5 | 1:3.5
        | m.csv>,loss,~0,3,~1,2,~ | 2.0 | 1:3.0 2:2.0
        | m.csv>#{"t_start": 1}~loss,l~3,1~ | 3.0 |
        | m.csv># epoch,loss~1,3~ | 3.0 | 1:3.0
        | m.csv>epoch,loss~1,3~epoch,acc,loss~2,9,2~ | 2.0 | 1:3.0 2:2.0
        | m.csv>epoch,loss~1,tensor(0.5)~2,"tensor(0.25, device='cuda:0')"~ | 0.25 | 1:0.5 2:0.25
        | m.csv>epoch,step,loss~0,10,3~0,20,1~1,30,4~1,40,2~ | 2.0 | 0:1.0 1:2.0
        step=step | m.csv>epoch,step,loss~0,10,3~0,20,1~ | 1.0 | 10:3.0 20:1.0
        step=round | m.csv>round,epoch,loss~7,0,3~8,0,1~ | 1.0 | 7:3.0 8:1.0
        step=round | m.csv>epoch,loss~0,3~1,1~ | 1.0 |
        | m.csv>epoch,loss,lr~0,3,~0,,0.1~1,2,~1,,0.1~2,,0.1~ | 2.0 | 0:3.0 1:2.0
        | m.csv>epoch,acc,loss~0,1,NA~1,1,3~2,1,NA~3,1,2~4,1,NA~ | 2.0 | 1:3.0 3:2.0
        best | m.csv>epoch,loss~1,3~2,1~3,nan~4,~ | 1.0 | 1:3.0 2:1.0 3:NaN
        best | m.csv>epoch,step,loss~0,10,1~0,20,3~1,30,2~ | 1.0 | 0:3.0 1:2.0
        best step=epoch | m.csv>epoch,step,loss~0,10,1~0,20,3~1,30,2~ | 2.0 | 0:3.0 1:2.0
        mean=2 | m.csv>epoch,loss~1,nan~2,9~2,0.1~3,0.2~ & final.json>{"loss": 7} | 0.15 | 1:NaN 2:0.1 3:0.2
        mean=5 | m.csv>epoch,loss~1,1~2,2~ | 1.5 | 1:1.0 2:2.0
        | m.csv>epoch,loss~1,3~2,2~ & final.json>{"loss": 7} & all.json>{"loss": 7} | 7.0 | 1:3.0 2:2.0
        | m.csv>epoch,loss~1,3~2,4~ & best.json>{"loss": 3, "epoch": 1} | 3.0 | 1:3.0 2:4.0
        | m.csv>epoch,loss~1,3~2,2~ & m.jsonl>{"epoch": 1, "loss": 3}~{"epoch": 2, "loss": 2} | 2.0 | 1:3.0 2:2.0
        | epoch_10.json>{"loss": 1} & epoch_9.json>{"loss": 2} & epoch_8.json>{"loss": 2} | 1.0 | 1:2.0 2:2.0 3:1.0
        | train/m.csv>epoch,loss~1,1~2,1~ & val/m.csv>epoch,loss~1,3~2,2~ | 2.0 | 1:3.0 2:2.0
        metric=train/loss | train/m.csv>epoch,loss~1,1~ & val/m.csv>epoch,loss~1,3~ | 1.0 | 1:1.0
        | m.csv>epoch,loss~1,3~2,2~ & test.json>{"loss": 7, "epoch": 2} | 7.0 | 1:3.0 2:2.0
        | fold_0/r.json>{"loss": 9} & fold_1/r.json>{"loss": 9} & fold_2/r.json>{"loss": 6} | 8.0 |
        | fold_0/r.json>{"loss": 9} & fold_1/r.json>{"loss": 7} & r.json>{"loss": 5} | 5.0 |
        restarts=mean | a.json>{"loss": 9} & b.json>{"loss": 9} & c.json>{"loss": 6} | 8.0 |
        restarts=mean | a.json>{"loss": 9, "epoch": 3} & b.json>{"loss": 7, "epoch": 5} | 8.0 | 3:9.0
        mean=2 | m.csv>fold,epoch,loss~0,1,9~1,1,9~0,2,1~1,2,5~0,3,3~1,3,7~ | 4.0 | 1:9.0 2:1.0 3:3.0
        best restarts=mean | m.csv>epoch,loss~1,1~2,3~1,5~2,4~ | 2.5 | 1:1.0 2:3.0
        restarts=last | v9/m.csv>epoch,loss~1,1~2,3~ & v10/m.csv>epoch,loss~1,5~2,4~ | 4.0 | 1:1.0 2:3.0
        | m.csv>epoch,loss~1,5~2,4~3,1~2,3~3,2~ | 2.0 | 1:5.0 2:3.0 3:2.0
        read={trial_dir}/**/m.c?v | a/b/m.csv>loss~3~ & a/n.csv>loss~4~ | 3.0 |
        | m.csv>loss~3~ & settings.json>{"loss": "l1"} | 3.0 |
        read=* | m.csv>loss~3~ & model.pt>loss~4~ & .old.csv>loss~5~ & blocktune-config/c.json>{"loss": 6} | 3.0 |
        """)
    void readsTheValueAndTheSteps(String options, String files, String value, String steps) {
        run(options, files);
        assertThat(trial.result()).isEqualTo(value);
        assertThat(trial.steps()).isEqualTo(steps == null ? "" : steps);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        | m.csv>epoch,loss~1,3~2,nan~ | FAILED its loss is NaN, not a finite number, in m.csv, line 3
        | m.jsonl>{"loss": 3}~{"loss": Infinity}~ | FAILED its loss is Infinity, not a finite number, in m.jsonl, line 2
        | m.csv>epoch,acc,loss~1,1,3~2,,~ | FAILED its last loss is empty, which is how NaN is often written, in m.csv, line 3
        | m.json>{"loss": [3, null]} | FAILED its last loss is empty
        | m.csv>epoch,loss~0,~1,3~2,~3,~ | FAILED its last loss is empty
        mean=2 | m.csv>epoch,loss~1,3~2,nan~3,1~ | FAILED its loss is NaN, not a finite number, in m.csv, line 3
        best | m.csv>epoch;loss~1;0,5~2;3~ | FAILED its loss is "0,5", which is not a number, in m.csv, line 2
        | m.csv>epoch,loss~1,3~2,failed~ | FAILED its loss is "failed", which is not a number
        | m.csv>epoch,loss~1,0,5~ | FAILED m.csv has 3 cells on line 2, but 2 names in its header
        | m.csv>epoch,loss,acc~1,3,1~2,0. | FAILED m.csv ends in the middle of line 3
        | m.csv>epoch,loss~1,3~2,"1~ | FAILED m.csv has a quote that is not closed
        | m.csv>1,3~2,2~ | FAILED m.csv has no header
        | m.csv>loss,loss~1,2~ | FAILED m.csv has two columns named loss
        | m.jsonl>{"loss": 3}~{"loss": 0. | FAILED m.jsonl is not valid JSON, on line 2
        | m.json>{'loss': 3} | FAILED m.json is not valid JSON, on line 1
        | m.json>0.5~ | FAILED m.json has a value with no name on line 1
        | events.out.tfevents.1>this is no event file | FAILED events.out.tfevents.1 is damaged
        metric=val_loss | m.csv>epoch,val/loss~1,3~ | FAILED wrote no val_loss to m.csv. Did you mean val/loss? Saw epoch, val/loss.
        | m.json> | FAILED wrote no loss to m.json. Saw no name with a number
        read=m.csv | logs/n.csv>loss~3~ | m.csv. Found {trial_dir}/logs/n.csv. Set objective.read
        read=m.csv | model.pt>x | m.csv. Tell the script to write there
        | a.csv>epoch,loss~1,3~2,2~ & b.csv>epoch,loss~1,3~2,1~ | AMBIGUOUS its files have 2 different series of loss, in a.csv, b.csv
        | a.json>{"epoch": 7, "loss": 3} & b.json>{"epoch": 9, "loss": 2} | AMBIGUOUS its files have 2 different series
        | m.csv>epoch,loss~1,3~2,2~1,5~2,4~ | AMBIGUOUS its files have 2 different series of loss, in m.csv
        | m.csv>epoch,loss~1,3~2,2~ & a.json>{"loss": 1} & b.json>{"loss": 5} | AMBIGUOUS several files have a final loss
        """)
    void saysWhyThereIsNoValue(String options, String files, String error) {
        run(options, files);
        assertThat(trial.result()).contains(error);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aMarkAndWindowsLineEndsChangeNothingHoweverTheBytesArrive(String charset) {
        trial.metric = "précision";
        trial.recorded = List.of("n");
        trial.start();
        byte[] csv = "\uFEFFepoch,précision\r\n1,0.25\r\n2,0.125\r\n\r\n".getBytes(Charset.forName(charset));
        byte[] json = "\uFEFF{\"é\": 1}\r\n{\"n\": 12}\r\n".getBytes(Charset.forName(charset));
        for (int i = 0; i < csv.length; i++) {
            trial.write("m.csv", Arrays.copyOfRange(csv, i, i + 1), true);
            trial.write(
                    "m.json", Arrays.copyOfRange(json, Math.min(i, json.length), Math.min(i + 1, json.length)), true);
            assertThat("1:0.25 2:0.125 ").startsWith((trial.poll().steps() + " ").stripLeading());
        }
        Outcome outcome = trial.end();
        assertThat(outcome.line()).isEqualTo("m.csv, line 3");
        assertThat(outcome.metrics()).containsOnly(entry("epoch", 2.0), entry("n", 12.0));
    }

    @Test
    void aFileThatIsWrittenAgainIsReadAgain() {
        trial.start().write("m.csv", "epoch,loss\n0,3\n1,2\n").poll();
        assertThat(trial.write("m.csv", "acc,epoch,loss\n,0,3\n").poll().steps())
                .isEqualTo("0:3.0 1:2.0");
        assertThat(trial.append("m.csv", ",1,2\n0.5,1,\n,2,1\n").poll().steps()).isEqualTo("0:3.0 1:2.0 2:1.0");
        assertThat(trial.write("m.csv", "epoch,loss\n0,7\n").poll().steps()).isEqualTo("0:7.0");
        assertThat(trial.write("m.csv", "epoch,loss\n0,8\n").result()).isEqualTo("8.0");
    }

    @Test
    void aFileWithOnlyTheLatestStepGivesACurveThatAStopKeeps() {
        trial.best = true;
        trial.start().write("m.json", "{\"epoch\": 1, \"loss\": 1}").poll();
        trial.write("m.json", "")
                .poll()
                .write("m.json", "{\"epoch\": 2, \"loss\": 5}")
                .poll();
        trial.stop().start().write("m.json", "{\"epoch\": 3, \"loss\": 4}");
        assertThat(trial.result()).isEqualTo("1.0");
        assertThat(trial.steps()).isEqualTo("1:1.0 2:5.0 3:4.0");
    }

    @Test
    void checkpointsThatAreRemovedKeepTheirSteps() throws IOException {
        trial.patterns = List.of("{trial_dir}/checkpoint-*/trainer_state.json");
        trial.start();
        for (int epoch = 1; epoch <= 11; epoch++) {
            String history = IntStream.rangeClosed(1, epoch)
                    .mapToObj(one -> "{\"epoch\": " + one + ", \"loss\": " + one % 3 + "}")
                    .collect(Collectors.joining(","));
            trial.write("checkpoint-" + epoch + "/trainer_state.json", "{\"log_history\": [" + history + "]}");
            Files.deleteIfExists(trial.directory.resolve("checkpoint-" + (epoch - 2) + "/trainer_state.json"));
            assertThat(trial.poll().steps().split(" ")).hasSize(epoch);
        }
        assertThat(trial.end().line()).isEqualTo("checkpoint-11/trainer_state.json, line 1");
    }

    @Test
    void whatWasThereBeforeTheTrialIsNeverRead() {
        trial.best = true;
        trial.write("m.csv", "epoch,loss\n1,0.1\n2,0.1\n").write("old/m.json", "{\"loss\": 0}");
        assertThat(trial.start().result()).contains("What m.csv, old/m.json held before the trial started is not read");
        assertThat(trial.start()
                        .append("m.csv", "1,5\n")
                        .start()
                        .append("m.csv", "2,4\n")
                        .result())
                .isEqualTo("4.0");
        assertThat(trial.steps()).isEqualTo("1:5.0 2:4.0");
        assertThat(trial.start(false).append("m.csv", "3,6\n").result()).isEqualTo("6.0");
    }

    @Test
    void trialsThatTakeTurnsAtOneFileEachGetTheirOwnValues() {
        trial.shared = true;
        trial.best = true;
        assertThat(trial.start(false).write("m.json", "[{\"loss\": 1}]").result())
                .isEqualTo("1.0");
        assertThat(trial.start(false).write("m.json", "[{\"loss\": 1}]").result())
                .isEqualTo("1.0");
        assertThat(trial.start(false)
                        .write("m.json", "[{\"loss\": 1}, {\"loss\": 7}]")
                        .result())
                .isEqualTo("7.0");
        trial.start(false).write("m.json", "{\"epoch\": 1, \"loss\": 5}\n").stop();
        trial.append("m.json", "{\"epoch\": 2, \"loss\": 0}\n");
        assertThat(trial.start()
                        .append("m.json", "{\"epoch\": 3, \"loss\": 6}\n")
                        .result())
                .isEqualTo("5.0");
    }

    @Test
    void recordedValuesComeFromAnyFileAndForAStepFromNoLaterOne() {
        trial.recorded = List.of("size", "test_acc", "never", "diverged");
        trial.start()
                .write("info.json", "{\"size\": 7}")
                .write("m.csv", "epoch,loss,lr\n0,3,\n0,,0.5\n1,2,\n")
                .write("t.csv", "epoch,test_acc,diverged\n0,0.1,1\n1,0.2,1\n2,0.3,nan\n")
                .poll();
        assertThat(trial.latestReport.metrics())
                .containsOnly(entry("epoch", 1.0), entry("size", 7.0), entry("test_acc", 0.2), entry("diverged", 1.0));
        Outcome outcome = trial.append("m.csv", "1,,0.25\n").end();
        assertThat(outcome.metrics())
                .containsOnly(entry("epoch", 1.0), entry("lr", 0.25), entry("size", 7.0), entry("test_acc", 0.3));
        assertThat(outcome.readout().split()).isEqualTo(Split.UNSTATED);
    }

    @Test
    void aValueWaitsForTheEpochThatFollowsItInAnEventFile() {
        String name = "events.out.tfevents.1";
        trial.start().write(name, EventBytes.scalar("hp_metric", 0, -1), true);
        assertThat(trial.write(name, EventBytes.scalar("loss", 49, 3), true)
                        .poll()
                        .steps())
                .isEmpty();
        assertThat(trial.write(name, EventBytes.scalar("epoch", 49, 0), true)
                        .poll()
                        .steps())
                .isEqualTo("0:3.0");
        trial.write(name, EventBytes.record(new byte[5 << 20]), true);
        trial.write(name, EventBytes.scalar("loss", 99, 2), true).write(name, EventBytes.scalar("epoch", 99, 1), true);
        assertThat(trial.poll().steps()).isEqualTo("0:3.0 1:2.0");
        byte[] damaged = EventBytes.scalar("loss", 149, 1);
        damaged[damaged.length - 5] ^= 1;
        assertThat(trial.write(name, damaged, true).result()).contains("an event after step 99 has a wrong checksum");
    }

    @Test
    void aFileOfManyPiecesIsReadWhole() {
        trial.best = true;
        String note = "x".repeat(300);
        trial.start()
                .write(
                        "m.csv",
                        IntStream.range(0, 20_000)
                                .mapToObj(i -> i + "," + Math.abs(i - 17_000) + "," + i + ",\"" + note + "\n\"\n")
                                .collect(Collectors.joining("", "step,loss,acc,note\n", "")));
        Outcome outcome = trial.end();
        assertThat(outcome.line()).isEqualTo("m.csv, line 34002");
        assertThat(outcome.metrics()).containsEntry("acc", 17_000.0);
    }

    @ParameterizedTest
    @CsvSource({"40, has no whole record in 32 MiB", "1025, is larger than 1 GiB"})
    void aFilePastALimitEndsTheTrialAtOnce(long mebibytes, String error) throws IOException {
        trial.start().write("m.json", "{\"loss\": 1}\n{\"loss\": ");
        try (RandomAccessFile file =
                new RandomAccessFile(trial.directory.resolve("m.json").toFile(), "rw")) {
            file.setLength(mebibytes << 20);
        }
        assertThat(trial.poll().files.pastLimit()).contains(error);
        assertThat(trial.result()).contains(error);
    }
}
