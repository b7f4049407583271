package org.blocktune.examples.selfplay;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.blocktune.examples.network.Checkpoint;

/** A network, and the settings of the tree search that it guides. */
record Agent(PolicyValueNetwork network, int hidden, int simulations, double puct) {
    /** The file's name in a trial's directory. */
    static final String FILE = "best.agent";

    static Agent untrained(Board board, int hidden, int simulations, double puct, long seed) {
        return new Agent(new PolicyValueNetwork(board, hidden, seed), hidden, simulations, puct);
    }

    static Agent read(Path file) throws IOException {
        List<double[]> saved = Checkpoint.read(file);
        double[] shape = saved.get(0);
        Agent agent = untrained(new Board((int) shape[0], (int) shape[1]), (int) shape[2], (int) shape[3], shape[4], 0);
        Checkpoint.restore(file, shape, agent.weights());
        return agent;
    }

    void save(Path file) throws IOException {
        Checkpoint.save(file, new double[] {board().columns(), board().rows(), hidden, simulations, puct}, weights());
    }

    /** The same search, with a new network of the same shape. */
    Agent untrained(long seed) {
        return untrained(board(), hidden, simulations, puct, seed);
    }

    Board board() {
        return network.board();
    }

    double[] weights() {
        return network.weights();
    }

    Player player(Exploration exploration) {
        return new TreeSearchPlayer(network, simulations, puct, exploration);
    }

    /** A player that always makes its best move. */
    Player player() {
        return player(Exploration.NONE);
    }
}
