package org.blocktune.examples.selfplay;

import static org.blocktune.examples.network.FiniteDifferences.assertGradient;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PolicyValueNetworkTest {
    @Test
    void theLossHasTheGradientOfFiniteDifferences() {
        Board board = new Board(4, 4);
        // Whole games, so that there are full columns and threats.
        List<Game> games =
                IntStream.range(0, 3).mapToObj(seed -> new Game(board, seed)).toList();
        Player player = Agent.untrained(board, 4, 5, 1.5, 0).player(new Exploration(0.5, 1, 2, 16));
        Player.playOut(games, player, player);
        List<Position> batch =
                games.stream().flatMap(game -> game.positions().stream()).toList();

        PolicyValueNetwork network = new PolicyValueNetwork(board, 6, 1);
        SplittableRandom random = new SplittableRandom(2);
        Arrays.setAll(network.weights(), i -> 0.4 * random.nextGaussian());
        double[] gradient = new double[network.weights().length];
        network.loss(batch, gradient);
        assertGradient(network.weights(), gradient, () -> network.loss(batch, gradient));
    }
}
