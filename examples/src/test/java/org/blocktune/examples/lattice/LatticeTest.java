package org.blocktune.examples.lattice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.blocktune.worker.LocalTrials;
import org.blocktune.worker.LocalTrials.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LatticeTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(doubles = {0.9, 1.25, 1.7})
    void theViscosityMatchesTheoryAndMassIsConserved(double rate) {
        Result result = simulate(1, rate, 61, 47, 180);

        assertThat(result.metrics().get("viscosity")).isCloseTo((1 / rate - 0.5) / 3, withinPercentage(1));
        assertThat(result.metrics().get("mass_drift")).isLessThan(1e-12);
        assertThat(result.steps().keySet()).containsExactly(60L, 90L, 120L, 150L, 180L);
    }

    /** The grid's sides are prime. With 9 ranks, a rank's four neighbours all differ. */
    @ParameterizedTest
    @ValueSource(ints = {2, 4, 6, 9})
    void anyNumberOfRanksWritesTheSameFile(int ranks) throws IOException {
        simulate(1, 1.3, 13, 11, 20);
        byte[] alone = Files.readAllBytes(folder.resolve("field.npy"));
        Files.write(folder.resolve("field.npy"), new byte[2 * alone.length]);

        simulate(ranks, 1.3, 13, 11, 20);

        assertThat(alone).hasSize(128 + 13 * 11 * 3 * 8);
        assertThat(folder.resolve("field.npy")).hasBinaryContent(alone);
    }

    @ParameterizedTest
    @CsvSource({"61, 47, 4, 2, 2", "61, 47, 6, 3, 2", "47, 61, 6, 2, 3", "61, 47, 7, 7, 1"})
    void ranksFormAGrid(int width, int height, int ranks, int columns, int rows) {
        Tile tile = Tile.of(width, height, ranks, 0);

        assertThat(new int[] {tile.x().parts(), tile.y().parts()}).containsExactly(columns, rows);
    }

    @Test
    void saysWhatItCannotSimulate() {
        assertThatIllegalStateException()
                .isThrownBy(() -> simulate(1, 2, 9, 9, 12))
                .withMessageContaining("between 0 and 2");
        assertThatIllegalStateException()
                .isThrownBy(() -> simulate(5, 1, 4, 4, 12))
                .withMessageContaining("smaller block");
        assertThatIllegalStateException()
                .isThrownBy(() -> simulate(1, 1, 9, 9, 5))
                .withMessageContaining("steps at least 6");
        assertThatIllegalStateException()
                .isThrownBy(() -> simulate(1, 1, 5, 5, 600))
                .withMessageContaining("died out");
    }

    private Result simulate(int ranks, double rate, int width, int height, int steps) {
        return LocalTrials.of(Lattice::new)
                .ranks(ranks)
                .args(Map.of("viscosity", 0.1, "width", width, "height", height, "steps", steps))
                .run(Map.of("rate", rate), folder);
    }
}
