package org.blocktune.examples.selfplay;

import java.util.Arrays;
import java.util.List;

/** Plays by tree search. The games' searches advance in step, and their leaves go to the network as one batch. */
final class TreeSearchPlayer implements Player {
    private final PolicyValueNetwork network;
    private final int simulations;
    private final Exploration exploration;
    private final SearchTree[] trees = new SearchTree[PolicyValueNetwork.BATCH];
    /** For each row of the batch, the game that it came from. */
    private final int[] owners = new int[PolicyValueNetwork.BATCH];

    /** {@code puct} weighs the network's priors against the values that the search has found. */
    TreeSearchPlayer(PolicyValueNetwork network, int simulations, double puct, Exploration exploration) {
        this.network = network;
        this.simulations = simulations;
        this.exploration = exploration;
        Arrays.setAll(trees, i -> new SearchTree(network.board(), simulations, puct));
    }

    @Override
    public void move(List<Game> games) {
        network.load();
        for (int from = 0; from < games.size(); from += PolicyValueNetwork.BATCH) {
            List<Game> batch = games.subList(from, Math.min(from + PolicyValueNetwork.BATCH, games.size()));
            resetTrees(batch);
            for (int simulation = 0; simulation < simulations; simulation++) {
                simulate(batch.size());
            }
            for (int i = 0; i < batch.size(); i++) {
                play(batch.get(i), trees[i]);
            }
        }
    }

    private void resetTrees(List<Game> games) {
        for (int i = 0; i < games.size(); i++) {
            network.put(i, games.get(i).mine(), games.get(i).theirs());
        }
        network.evaluate(games.size());
        for (int i = 0; i < games.size(); i++) {
            Game game = games.get(i);
            double[] priors = network.policy(i);
            exploration.addNoise(priors, game.random());
            trees[i].reset(game.mine(), game.theirs(), priors);
        }
    }

    private void simulate(int games) {
        int rows = 0;
        for (int i = 0; i < games; i++) {
            if (trees[i].descend()) {
                network.put(rows, trees[i].leafMine(), trees[i].leafTheirs());
                owners[rows++] = i;
            }
        }
        network.evaluate(rows);
        for (int row = 0; row < rows; row++) {
            trees[owners[row]].expand(network.policy(row), network.value(row));
        }
    }

    private void play(Game game, SearchTree tree) {
        double[] policy = tree.policy();
        double temperature = exploration.temperatureAt(game.moves());
        game.play(temperature == 0 ? tree.bestColumn() : Exploration.draw(policy, temperature, game.random()), policy);
    }
}
