package org.blocktune.examples.selfplay;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayBufferTest {
    @TempDir
    Path folder;

    @Test
    void keepsAWindowOfIterationsAndSurvivesOneThatDidNotFinish() throws IOException {
        ReplayBuffer replay = new ReplayBuffer(folder, 2, 0);
        for (int iteration = 1; iteration <= 7; iteration++) {
            replay.add(iteration, List.of(position(iteration, 0)));
        }
        assertThat(sample(replay)).extracting(Position::mine).containsOnly(6L, 7L);
        assertThat(folder.toFile().list()).hasSize(3);
        assertThat(sample(new ReplayBuffer(folder, 2, 6)))
                .extracting(Position::mine)
                .containsOnly(5L, 6L);
    }

    @Test
    void readsBackEveryBit() throws IOException {
        Position position = new Position(0xFFF8_0000_8000_0001L, Long.MAX_VALUE, new double[] {0.1, 0.9}, -1);
        new ReplayBuffer(folder, 1, 0).add(1, List.of(position));
        assertThat(sample(new ReplayBuffer(folder, 1, 1)).get(0))
                .usingRecursiveComparison()
                .isEqualTo(position);
    }

    @Test
    void samplesEvenlyBetweenWonAndOtherGames() throws IOException {
        ReplayBuffer replay = new ReplayBuffer(folder, 1, 0);
        replay.add(1, List.of(position(1, 1), position(2, 0), position(3, 0), position(4, -1), position(5, -1)));
        assertThat(sample(replay)).filteredOn(p -> p.outcome() == 1).hasSize(32);
        assertThat(sample(replay)).extracting(Position::mine).containsOnly(1L, 2L, 3L, 4L, 5L);
    }

    private static Position position(long mine, int outcome) {
        return new Position(mine, 0, new double[] {1}, outcome);
    }

    private static List<Position> sample(ReplayBuffer replay) {
        return replay.sample(64, new SplittableRandom(0));
    }
}
