package org.blocktune.examples.digits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.blocktune.examples.network.FiniteDifferences.assertGradient;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.blocktune.examples.digits.Dataset.Image;
import org.blocktune.examples.network.Activation;
import org.blocktune.worker.LocalTrials;
import org.blocktune.worker.LocalTrials.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DigitsTest {
    /** Plain descent, whose steps show a wrongly scaled gradient. The last batch has 2 images, fewer than some blocks. */
    private static final Map<String, Object> PARAMS =
            Map.of("lr", 0.8, "l2", 1e-5, "hidden", 24, "batch", 43, "activation", "tanh", "solver", "sgd");

    @TempDir
    Path folder;

    @Test
    void theSplitsShareNoImage() {
        Dataset data = Dataset.load();
        List<List<Image>> splits = List.of(data.training(), data.validation(), data.test());

        assertThat(splits).extracting(List::size).containsExactly(1077, 360, 360);
        Stream<String> pictures = splits.stream().flatMap(List::stream).map(image -> Arrays.toString(image.pixels()));
        assertThat(pictures.distinct().count()).isEqualTo(1797);
    }

    @Test
    void theGradientMatchesFiniteDifferences() {
        DigitClassifier model = new DigitClassifier(5, Activation.TANH, new Random(1));
        List<Image> images = Dataset.load().training().subList(0, 6);
        double[] gradient = new double[model.parameters().length];

        model.gradient(images, 0.25, gradient);

        assertGradient(model.parameters(), gradient, () -> model.gradient(images, 0.25, new double[gradient.length]));
    }

    @Test
    void learnsAndReportsEachEpoch() {
        Result result = train(2, 1, 8);

        assertThat(result.value()).isLessThan(0.07).isEqualTo(result.steps().get(8L));
        assertThat(result.steps().keySet()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
        assertThat(result.metrics().get("test_error")).isLessThan(0.07);
    }

    @Test
    void theResultDependsOnTheSeedAndNotOnTheBlockSize() {
        Result alone = train(1, 1, 3);

        assertThat(train(3, 1, 3)).isEqualTo(alone);
        assertThat(train(1, 2, 3)).isNotEqualTo(alone);
    }

    @Test
    void recordsItsSizeAndItsTime() {
        Result result = LocalTrials.of(Digits::new)
                .args(Map.of("epochs", 1, "timed", true))
                .run(PARAMS, folder);

        assertThat(result.metrics())
                .containsEntry("weights", (64 + 1) * 24 + (24 + 1) * 10.0)
                .containsKey("train_seconds");
    }

    @Test
    void refusesToTrainForNoEpochs() {
        assertThatIllegalStateException().isThrownBy(() -> train(1, 1, 0)).withMessageContaining("epochs");
    }

    private Result train(int ranks, long seed, int epochs) {
        return LocalTrials.of(Digits::new)
                .ranks(ranks)
                .seed(seed)
                .args(Map.of("epochs", epochs))
                .run(PARAMS, folder);
    }
}
