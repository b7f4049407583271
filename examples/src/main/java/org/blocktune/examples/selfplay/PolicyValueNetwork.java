package org.blocktune.examples.selfplay;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.blocktune.examples.network.Activation;
import org.blocktune.examples.network.Mlp;
import org.blocktune.examples.network.MlpPass;
import org.blocktune.examples.network.Softmax;

/**
 * The policy and value network. Its input is a plane of stones for each player, and a plane of the cells that would win
 * for each: those stand in for the convolutions that would let a larger network see lines. Its output is a logit for
 * each column, then the value, before a tanh. Not thread-safe.
 */
final class PolicyValueNetwork {
    /** The most positions in a batch. */
    static final int BATCH = 64;

    private static final int PLANES = 4;

    private final Board board;
    private final MlpPass pass;
    private final double[] weights;
    private final double[][] input;
    private final long[] occupied = new long[BATCH];
    private final double[][] outputGradient;
    private final double[] logits;
    private final double[] scratch;
    private double[][] output = new double[0][];

    /** An untrained network: its policy is nearly uniform, and its value nearly 0. */
    PolicyValueNetwork(Board board, int hidden, long seed) {
        Mlp shape = Mlp.of(
                Activation.RELU,
                Activation.LINEAR,
                PLANES * board.cells(),
                hidden,
                (hidden + 1) / 2,
                board.columns() + 1);
        this.board = board;
        pass = shape.newPass();
        weights = new double[shape.end()];
        shape.initialize(weights, new SplittableRandom(seed), 0.1);
        input = new double[BATCH][shape.inputs()];
        outputGradient = new double[BATCH][shape.outputs()];
        logits = new double[board.columns()];
        scratch = new double[board.columns()];
    }

    Board board() {
        return board;
    }

    /** The live array. A change takes effect at the next {@link #load}. */
    double[] weights() {
        return weights;
    }

    void load() {
        pass.load(weights);
    }

    /** Puts a position in a row of the batch. */
    void put(int row, long mine, long theirs) {
        occupied[row] = mine | theirs;
        Arrays.fill(input[row], 0);
        mark(input[row], 0, mine);
        mark(input[row], 1, theirs);
        mark(input[row], 2, board.threats(mine, occupied[row]));
        mark(input[row], 3, board.threats(theirs, occupied[row]));
    }

    void evaluate(int rows) {
        output = pass.forward(input, rows);
    }

    /** The probability of each column, 0 if it is full. The next call overwrites the array. */
    double[] policy(int row) {
        Softmax.probabilities(logits(row), scratch);
        return scratch;
    }

    /** The outcome that the player to move can expect, from -1 to 1. */
    double value(int row) {
        // This is tanh, several times faster than Math.tanh.
        return 1 - 2 / (Math.exp(2 * output[row][board.columns()]) + 1);
    }

    /** Returns the mean of (value - outcome)² - Σ policy log p over a batch, and overwrites its gradient. */
    double loss(List<Position> batch, double[] gradient) {
        int rows = batch.size();
        for (int row = 0; row < rows; row++) {
            put(row, batch.get(row).mine(), batch.get(row).theirs());
        }
        load();
        evaluate(rows);
        double loss = 0;
        for (int row = 0; row < rows; row++) {
            double value = value(row);
            double error = value - batch.get(row).outcome();
            loss += error * error
                    + Softmax.crossEntropy(logits(row), batch.get(row).policy(), 1.0 / rows, scratch);
            System.arraycopy(scratch, 0, outputGradient[row], 0, scratch.length);
            outputGradient[row][board.columns()] = 2 * error * (1 - value * value) / rows;
        }
        Arrays.fill(gradient, 0);
        pass.backward(outputGradient, gradient);
        return loss / rows;
    }

    private void mark(double[] planes, int plane, long cells) {
        for (long left = cells; left != 0; left &= left - 1) {
            planes[plane * board.cells() + board.firstCell(left)] = 1;
        }
    }

    private double[] logits(int row) {
        for (int column = 0; column < logits.length; column++) {
            logits[column] = board.drop(occupied[row], column) == 0 ? Double.NEGATIVE_INFINITY : output[row][column];
        }
        return logits;
    }
}
