package org.blocktune.cli.interruption;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class JavaTrialsIT {
    @TempDir
    Path folder;

    private static String objective(Class<?> type) {
        return "class: " + type.getName() + ", classpath: ['" + Cli.TEST_CLASSES + "']";
    }

    @Test
    void aTrialEndsWithItsWholeCurveWhereverItIsStopped() throws IOException {
        TrialFolder calm = TrialFolder.of(folder.resolve("calm"), objective(CheckpointingObjective.class), "trials: 1");
        TrialFolder stopped =
                TrialFolder.of(folder.resolve("stopped"), objective(CheckpointingObjective.class), "trials: 1");
        for (int step : List.of(100, 251, 400)) {
            try (Cli cli = stopped.with("stop", "" + step).run()) {
                cli.runsUntil(() -> stopped.has("waiting-" + step));
                if (step == 251) {
                    cli.process().destroy();
                    cli.exits(75);
                }
            }
        }
        for (TrialFolder sweep : List.of(calm, stopped)) {
            try (Cli cli = sweep.with("stop", "0").run()) {
                cli.exits(0);
            }
        }
        assertThat(stopped.results()).isEqualTo(calm.results());
        assertThat(stopped.column("attempts")).containsExactly("4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"local", "field", "static"})
    void aTrialThatFillsTheHeapFailsAndTheSweepGoesOn(String keep) throws IOException {
        TrialFolder sweep = TrialFolder.of(
                folder, objective(HeapFillingObjective.class) + ", args: {keep: " + keep + "}", "trials: 4");
        try (Cli cli = Cli.blocktune(
                folder, Map.of("BLOCKTUNE_JAVA_OPTS", "-Xmx48m"), "run", TrialFolder.FILE, "--local", "1")) {
            assertThat(cli.exits(0).output())
                    .contains("BLOCKTUNE_JAVA_OPTS")
                    .doesNotContain("internal error", "Exception in thread");
        }
        assertThat(sweep.column("state")).containsExactly("failed", "complete", "failed", "complete");
    }
}
