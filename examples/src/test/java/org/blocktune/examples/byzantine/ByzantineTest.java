package org.blocktune.examples.byzantine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.blocktune.examples.network.Checkpoint;
import org.blocktune.worker.LocalTrials;
import org.blocktune.worker.LocalTrials.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ByzantineTest {
    @TempDir
    Path folder;

    @Test
    void signFlipsRuinAveragingButNotARobustRule() {
        Result averaging = trials().run(Map.of("rule", "average"), folder.resolve("average"));
        Result robust = trials().ranks(2).run(Map.of("rule", "multi_krum", "declared", 2), folder.resolve("robust"));

        assertThat(averaging.steps().values()).hasSize(4).allMatch(accuracy -> accuracy < 0.3);
        assertThat(robust.value()).isGreaterThan(0.85);
        assertThat(robust.metrics().get("test_accuracy")).isGreaterThan(0.85);
        assertThat(robust.metrics())
                .extractingByKeys("gradient_seconds", "exchange_seconds", "aggregation_seconds")
                .allMatch(seconds -> seconds > 0);
    }

    @Test
    void declaringTooFewLiarsLetsThemThrough() {
        Map<String, Object> params = Map.of("rule", "trimmed_mean", "declared", 1, "attack", "nan");

        assertThatIllegalStateException()
                .isThrownBy(() -> trials().ranks(3).run(params, folder))
                .withMessageContaining("training diverged at step 1");
    }

    @Test
    void anInterruptedTrialGoesOnToTheSameWeightsOnAnyBlock() throws IOException {
        Map<String, Object> params = Map.of("attack", "noise", "decay", "polynomial", "checkpoint_every", 7);
        trials().run(params, folder.resolve("whole"));

        trials().ranks(2).stopWhen((step, accuracy) -> step == 20).run(params, folder.resolve("cut"));
        Result resumed = trials().ranks(4).attempt(2).run(params, folder.resolve("cut"));

        assertThat(resumed.metrics()).containsEntry("resumed_at", 14.0);
        assertThat(resumed.steps().keySet()).containsExactly(20L, 30L, 40L);
        assertThat(weights("cut")).containsExactly(weights("whole"));
    }

    @Test
    void aBlockMayHaveMoreRanksThanWorkers() throws IOException {
        Map<String, Object> params = Map.of("workers", 3, "liars", 1, "steps", 3);
        trials().run(params, folder.resolve("one"));
        trials().ranks(5).run(params, folder.resolve("five"));

        assertThat(weights("five")).containsExactly(weights("one"));
    }

    @Test
    void penaltiesShrinkTheWeights() throws IOException {
        double free = weightSum(Map.of("l1", 0));

        assertThat(weightSum(Map.of("l1", 0.05))).isLessThan(free / 2);
        assertThat(weightSum(Map.of("l2", 0.5))).isLessThan(free / 2);
    }

    @Test
    void refusesCountsThatCannotWork() {
        assertThatIllegalStateException()
                .isThrownBy(() -> trials().run(Map.of("rule", "bulyan", "declared", 3), folder))
                .withMessageContaining("bulyan tolerates 0 to 2 liars among 11 workers, but 3 are declared");
        assertThatIllegalStateException()
                .isThrownBy(() -> trials().run(Map.of("liars", 11), folder))
                .withMessageContaining("liars is 11");
    }

    private static LocalTrials trials() {
        return LocalTrials.of(Byzantine::new)
                .args(Map.of("steps", 40, "evaluate_every", 10, "hidden", 16, "solver", "adam", "lr", 0.03));
    }

    private double[] weights(String trial) throws IOException {
        return Checkpoint.read(folder.resolve(trial).resolve(ParameterServer.CHECKPOINT))
                .get(1);
    }

    private double weightSum(Map<String, Object> params) throws IOException {
        Path directory = Files.createTempDirectory(folder, "trial");
        trials().run(params, directory);
        return Arrays.stream(weights(directory.toString())).map(Math::abs).sum();
    }
}
