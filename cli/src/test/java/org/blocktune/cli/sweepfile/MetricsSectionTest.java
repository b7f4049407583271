package org.blocktune.cli.sweepfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.BadInputException;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.Goal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetricsSectionTest {
    private static final String SPACE = "space: {x1: [1, 2], width: [1, 2], batch-size: [1, 2], solver: [adam, sgd]}\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{val_acc: maximize, latency_ms: minimize}",
                "{val_acc: MAX, latency_ms: }",
                "[val_acc, latency_ms]"
            })
    void theFirstObjectiveIsTheMetricAlsoAfterAResume(String metrics) throws IOException {
        Sweep sweep = Samples.read(folder, SPACE + "metrics: " + metrics).sweep();

        for (Sweep each : List.of(sweep, Samples.resumed(sweep, List.of()).sweep())) {
            assertThat(each.metric()).isEqualTo("val_acc");
            assertThat(each.goal()).isEqualTo(Goal.MAXIMIZE);
            assertThat(each.criteria().objectives()).isEqualTo(Map.of("latency_ms", Goal.MINIMIZE));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        c1 <= 0 ; c1
        val/loss < 1 and width < 2 ; val/loss
        size/width < flops / time ; size flops time
        size-mb < 2*batch-size ; size-mb
        size/batch-size < 2 ; size
        size/1e6 < 2 ; size
        loss < 2 ; loss
        train/bandwidth < 2 ; train/bandwidth
        batch-size/width < 2 ; ''
        """)
    void aNameThatTheSpaceLacksIsAMetric(String constraint, String metrics) throws IOException {
        Sweep sweep = Samples.read(folder, SPACE + "constraints: ['" + constraint + "']")
                .sweep();

        assertThat(String.join(" ", sweep.criteria().metrics())).isEqualTo(metrics);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        metric: a;metrics: {a: min} | takes the place of `metric`
        goal: min;metrics: {a: min} | takes the place of `metric`
        metrics: {a: min, b: min, c: min, d: min, e: min} | there are 5 objectives
        metrics: {} | there are 0 objectives
        metrics: [loss, score] | Add score: minimize or score: maximize
        metrics: [loss, loss] | listed twice
        metrics: loss, acc | is no metric's name
        metrics: {a: up} | minimize
        metric: [loss, acc] | For several, write metrics:
        constraints: [size <] | not a whole expression
        constraints: [size <= 50MB] | Write a number with no unit
        constraints: [size + 1] | not true or false
        constraints: [size < solver] | needs numbers
        constraints: [widht < 2] | Did you mean 'width'? If it is a metric, list it in `record`
        constraints: [solver == adam] | Put a text in quotes
        derived: {d: size + 1};constraints: [size < 1] | 'size' is not a parameter
        """)
    void aMistakeIsRefused(String keys, String message) {
        assertThatThrownBy(() -> Samples.read(folder, SPACE + keys.replace(';', '\n')))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aWarmStartGivesOnlyTheTrialsThatHaveEveryMetric() throws IOException {
        Files.writeString(folder.resolve("old.json"), """
            {"label": "old", "metric": "loss", "goal": "minimize", "parameters": ["x"], "trials": [
              {"id": 0, "state": "complete", "params": {"x": 1}, "value": 3, "metrics": {"size": 7, "other": 1}},
              {"id": 1, "state": "complete", "params": {"x": 2}, "value": 4}]}
            """);
        String file = "space: {x: [1, 2]}\nwarm_start: old.json\n";

        assertThat(Samples.read(folder, file + "metrics: {loss: min, size: min}")
                        .checks()
                        .warmStart(true, note -> {}))
                .containsExactly(new WarmStartResult(Map.of("x", 1L), 3, Map.of("size", 7.0)));
        assertThatThrownBy(() -> Samples.read(folder, file + "constraints: [time < 1]")
                        .checks()
                        .warmStart(true, note -> {}))
                .hasMessageContaining("recorded all of time");
    }
}
