package org.blocktune.worker.metricfile;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.model.Json;
import org.blocktune.model.attempt.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that the real frameworks wrote, read as they grow. {@code make.py}, beside them, says how they were made. */
class FrameworkFilesTest {
    private static final Path FIXTURES =
            Path.of(System.getProperty("blocktune.root"), "worker/src/test/fixtures/metric-files");
    private static final int PIECE = 37;

    @TempDir
    Path folder;

    private FileTrial replay(String fixture, String metric, String step, String... recorded) throws IOException {
        FileTrial trial = new FileTrial(folder.resolve(fixture + "-trial"));
        trial.metric = metric;
        trial.step = step;
        trial.recorded = List.of(recorded);
        trial.start();
        try (Stream<Path> files = Files.walk(FIXTURES.resolve(fixture))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                byte[] bytes = Files.readAllBytes(file);
                for (int at = 0; at < bytes.length; at += PIECE) {
                    byte[] piece = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + PIECE));
                    trial.write(FIXTURES.relativize(file).toString(), piece, true)
                            .poll();
                }
            }
        }
        return trial;
    }

    @ParameterizedTest
    @CsvSource({
        "keras, epoch_loss, keras/validation, epoch_loss",
        "keras, train/epoch_loss, keras/train, epoch_loss",
        "lightning, val_loss, lightning, val_loss",
        "lightning, train_loss, lightning, train_loss",
        "tensorboardx, accuracy, tensorboardx, accuracy",
        "tensorboardx, loss, tensorboardx/loss/val, loss",
        "tensors, double, tensors, double",
        "tensors, int, tensors, int",
        "tensors, long, tensors, long"
    })
    void eventFilesGiveWhatTensorBoardReads(String fixture, String metric, String run, String tag) throws IOException {
        JsonNode expected = Json.MAPPER
                .readTree(FIXTURES.resolve("expected.json").toFile())
                .get(run)
                .get(tag);
        FileTrial trial = replay(fixture, metric, "step");
        Outcome outcome = trial.end();
        assertThat(outcome.value())
                .isEqualTo(expected.get(expected.size() - 1).get(1).doubleValue());
        assertThat(outcome.metrics()).doesNotContainKeys("vector", "note", "weights");
        assertThat(trial.steps())
                .isEqualTo(expected.valueStream()
                        .map(point -> point.get(0) + ":" + point.get(1).doubleValue())
                        .collect(Collectors.joining(" ")));
    }

    @Test
    void theHistoryOfKerasEqualsItsEventFiles() throws IOException {
        assertThat(replay("keras-history.json", "val_loss", null).result())
                .isEqualTo(replay("keras", "epoch_loss", null).result())
                .isEqualTo("0.9922562837600708");
    }

    @ParameterizedTest
    @CsvSource({
        "lightning, val_loss, 0:1.2066651582717896, 3:1.1281309127807617, test_loss, 1.1568315029144287",
        "lightning-csv, val/loss, 0:0.7149320840835571, 3:0.6928969025611877, test/acc, 0.5703125",
        "trainer, eval_loss, 1:0.29100698232650757, 4:0.01922788843512535, train_loss, 0.19811866153031588",
        "keras-history.csv, val_loss, 0:0.5991260409355164, 3:0.5511228442192078, accuracy, 0.80859375"
    })
    void theEpochIsTheStep(String fixture, String metric, String first, String last, String recorded, double value)
            throws IOException {
        FileTrial trial = replay(fixture, metric, null, recorded);
        assertThat(trial.steps().split(" ")).hasSize(4).startsWith(first).endsWith(last);
        Outcome outcome = trial.end();
        assertThat(outcome.value()).isEqualTo(Double.valueOf(last.substring(2)));
        assertThat(outcome.metrics()).containsEntry(recorded, value);
    }
}
