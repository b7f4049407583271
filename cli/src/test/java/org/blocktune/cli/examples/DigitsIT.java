package org.blocktune.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.blocktune.cli.examples.Example.Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DigitsIT {
    @TempDir
    Path folder;

    /** One block, so that the seed fixes the trials. */
    @Test
    void halfTheSweepReachesThreePercent() throws IOException {
        JsonNode best = Example.bestTrial(new Example("digits", folder).run(Mode.LOCAL, 2, "--trials 20"));

        assertThat(best.required("value").asDouble()).isLessThanOrEqualTo(0.03);
        assertThat(best.requiredAt("/metrics/test_error").asDouble()).isLessThan(0.05);
        assertThat(best.path("steps")).hasSize(27);
    }

    @Test
    void isPrunedByEpochUnderMpirun() throws IOException {
        JsonNode trials = new Example("digits", folder)
                .run(Mode.MPIRUN, 2, "--trials 8 --set objective.args.epochs=4 --set pruning=auto")
                .path("trials");

        assertThat(trials).extracting(trial -> trial.path("state").asText()).containsOnly("complete", "pruned");
        assertThat(trials).extracting(trial -> trial.path("steps").size()).startsWith(4, 1);
    }
}
