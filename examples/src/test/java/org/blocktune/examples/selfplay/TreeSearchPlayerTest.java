package org.blocktune.examples.selfplay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TreeSearchPlayerTest {
    private static final Board BOARD = new Board(6, 5);

    @ParameterizedTest
    @CsvSource({"wins,404141,4", "blocks,40414,4", "opens a line of three at both ends,1131,2"})
    void findsTheTacticWithNoTraining(String tactic, String moves, int answer) {
        Game game = new Game(BOARD, 0);
        moves.chars().forEach(digit -> game.play(digit - '0'));
        long stone = BOARD.drop(game.mine() | game.theirs(), answer);
        Agent.untrained(BOARD, 8, 2000, 1.5, 0).player().move(List.of(game));
        assertThat(game.theirs() & stone).as(tactic).isNotZero();
    }

    @Test
    void aGameIsTheSameAloneAndInABatch() {
        Player player = Agent.untrained(BOARD, 8, 10, 1.5, 0).player(new Exploration(0.25, 1, 1, 10));
        List<Game> batch = IntStream.range(0, PolicyValueNetwork.BATCH + 5)
                .mapToObj(seed -> new Game(BOARD, seed))
                .toList();
        Player.playOut(batch, player, player);
        for (int seed : new int[] {3, PolicyValueNetwork.BATCH + 2}) {
            Game alone = new Game(BOARD, seed);
            Player.playOut(List.of(alone), player, player);
            assertThat(alone.positions())
                    .usingRecursiveComparison()
                    .isEqualTo(batch.get(seed).positions());
        }
        assertThat(batch.stream().map(Game::mine).distinct()).hasSizeGreaterThan(PolicyValueNetwork.BATCH);
    }

    @Test
    void changingColoursGivesEqualPlayersEqualPoints() {
        Agent agent = Agent.untrained(BOARD, 8, 10, 1.5, 0);
        Match.MatchResult result = new Match(BOARD, 40, 1).play(agent.player(), agent.player());
        assertThat(result.wins()).isPositive().isEqualTo(result.losses());
        assertThat(result.wins() + result.draws() + result.losses()).isEqualTo(40);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.001, 0.3, 4})
    void theNoiseHasTheMomentsOfADirichlet(double alpha) {
        Exploration allNoise = new Exploration(1, alpha, 0, 0);
        SplittableRandom random = new SplittableRandom(1);
        int draws = 20_000;
        double mean = 0;
        double variance = 0;
        double illegal = 0;
        for (int i = 0; i < draws; i++) {
            double[] priors = {0.7, 0, 0.1, 0.1, 0.1};
            allNoise.addNoise(priors, random);
            mean += priors[0] / draws;
            variance += Math.pow(priors[0] - 0.25, 2) / draws;
            illegal += priors[1];
        }
        assertThat(illegal).isZero();
        assertThat(mean).isCloseTo(0.25, within(0.01));
        assertThat(variance * (4 * alpha + 1)).isCloseTo(0.25 * 0.75, within(0.01));
    }

    @Test
    void theTemperatureFallsAndSharpensTheDraw() {
        Exploration exploration = new Exploration(0, 1, 1, 4);
        assertThat(IntStream.range(0, 6).mapToDouble(exploration::temperatureAt))
                .containsExactly(1.0, 0.75, 0.5, 0.25, 0.0, 0.0);
        SplittableRandom random = new SplittableRandom(1);
        double[] shares = new double[3];
        for (int i = 0; i < 10_000; i++) {
            shares[Exploration.draw(new double[] {0.25, 0, 0.75}, 0.5, random)] += 1e-4;
        }
        assertThat(shares).containsExactly(new double[] {0.1, 0, 0.9}, within(0.01));
    }
}
