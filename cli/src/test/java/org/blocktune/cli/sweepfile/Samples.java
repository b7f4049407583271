package org.blocktune.cli.sweepfile;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.Json;
import org.blocktune.model.sweep.CodeVersions;
import org.blocktune.model.sweep.Criteria;
import org.blocktune.model.sweep.SweepSettings;

final class Samples {
    /** Every key, in the spelling of the docs. */
    static final String FULL = """
            label: resnet # café
            objective:
              command: [sh, train.sh, --lr, "{lr}", --layers, "{layers}", "{args}"]
              workdir: "{trial_dir}"
              env: {SEED: 010}
              step: iter
              reduce: best
            metric: accuracy
            goal: maximize
            space:
              lr:       {type: real, low: 1e-5, high: 1e-1, log: true}
              layers:   {type: int, low: 2, high: 12, step: 2}
              solver:   {type: choice, values: [adam, sgd]}
              momentum: {type: real, low: 0, high: 0.99, when: {solver: [sgd]}}
            optimizer: {type: genetic, population: 12}
            trials: 60
            block_size: 2
            seed: 7
            target: 0
            time_limit: 11h30m
            trial_timeout: 20m
            heartbeat_timeout: 90
            pruning: {type: asha, min_step: 1, factor: 3}
            gpus_per_rank: 0.5
            prefetch: off
            first: [{lr: 1e-3, layers: 4, solver: adam}]
            warm_start: [runs/old/coordinator-old.json]
            """;

    static final String SPACE = "space: {x: {type: real, low: 0, high: 1}}\n";

    private Samples() {}

    static SweepFile read(Path folder, String text, String... settings) throws IOException {
        return read(folder, text.getBytes(StandardCharsets.UTF_8), settings);
    }

    static SweepFile read(Path folder, byte[] bytes, String... settings) throws IOException {
        return SweepFile.read(
                Files.write(folder.resolve("sweep.yaml"), bytes),
                Stream.of(settings).map(Setting::parse).toList(),
                SweepFile.EarlierLaunches.NONE);
    }

    static SweepFile resumed(Sweep sweep, List<Setting> settings) {
        SweepSettings launch = sweep.settings(1, sweep.folder().resolve("runs"), List.of(), CodeVersions.NONE);
        return SweepFile.resumed(launch, sweep.folder(), Map.of(), settings);
    }

    /** Checks that the document, once written and read as a journal's is, gives the same sweep. */
    static void assertRoundTrip(SweepFile file) throws IOException {
        ObjectNode saved = (ObjectNode)
                Json.MAPPER.readTree(Json.MAPPER.writeValueAsString(file.sweep().document()));
        SweepFile again = SweepFile.stored(saved, file.sweep().folder(), List.of());
        assertThat(saved).isEqualTo(file.sweep().document());
        assertThat(again.sweep().space()).isEqualTo(file.sweep().space());
        assertThat(again.sweep())
                .usingRecursiveComparison()
                .ignoringFields("search.optimizer", "pruner", "origin")
                .withEqualsForType(ObjectNode::equals, ObjectNode.class)
                .withEqualsForType(Criteria::equals, Criteria.class)
                .isEqualTo(file.sweep());
    }
}
