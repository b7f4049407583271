package org.blocktune.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.blocktune.cli.Cli;
import org.blocktune.cli.examples.Example.Mode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ByzantineIT {
    @TempDir
    Path folder;

    @Test
    void aSmallSweepFindsARuleThatSurvives() throws IOException {
        JsonNode best = Example.bestTrial(
                new Example("byzantine", folder).run(Mode.LOCAL, 2, "--trials 8 --set objective.args.steps=50"));

        assertThat(best.required("value").asDouble()).isGreaterThan(0.8);
        assertThat(best.requiredAt("/params/rule").asText()).isNotEqualTo("average");
        assertThat(best.path("steps")).hasSize(2);
    }

    @Test
    void aKilledJobGoesOnFromTheTrialsCheckpoint() throws IOException {
        Example example = new Example("byzantine", folder);
        String options = "--trials 1 --set objective.args.steps=600 --set objective.args.checkpoint_every=5 --set "
                + "first=[{\"rule\":\"bulyan\",\"solver\":\"adam\",\"lr\":0.01,\"decay\":\"fixed\",\"l1\":1e-6,\"l2\":1e-5}]";
        try (Cli cli = example.start(Mode.MPIRUN, 2, options)) {
            cli.runsUntil(() -> Files.exists(example.trialFile(0, "checkpoint")))
                    .kill();
        }

        JsonNode trial = Example.bestTrial(example.run(Mode.MPIRUN, 2, options));

        assertThat(trial.path("attempts").asInt()).isEqualTo(2);
        assertThat(trial.requiredAt("/metrics/resumed_at").asInt()).isPositive();
        assertThat(trial.required("value").asDouble()).isGreaterThan(0.9);
    }
}
