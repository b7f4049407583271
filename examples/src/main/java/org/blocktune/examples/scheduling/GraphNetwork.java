package org.blocktune.examples.scheduling;

import static org.blocktune.examples.network.Activation.RELU;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.blocktune.examples.network.Mlp;
import org.blocktune.examples.network.MlpPass;

/**
 * Gives each task an embedding h. It starts as a function of the task's features, and each round adds
 * {@code relu(W [h, Σ h of predecessors, Σ h of successors] + b)}. Not thread-safe.
 */
final class GraphNetwork {
    private final int width;
    /** The encoder, then the rounds. */
    private final List<Mlp> shapes = new ArrayList<>();

    private final MlpPass[] passes;
    /** For each round, its input, which its backward pass needs. */
    private final double[][][] messages;

    private double[][] embeddings = new double[0][];
    private int[][] successors = new int[0][];

    /** A network whose parameters start at index 0. */
    GraphNetwork(int width, int rounds) {
        this.width = width;
        shapes.add(Mlp.of(RELU, RELU, ScheduleFeatures.TASK_FEATURES, width));
        for (int round = 0; round < rounds; round++) {
            shapes.add(Mlp.of(RELU, RELU, 3 * width, width).after(last()));
        }
        passes = shapes.stream().map(Mlp::newPass).toArray(MlpPass[]::new);
        messages = new double[rounds][0][];
    }

    /** The part whose parameters come last. */
    Mlp last() {
        return shapes.get(shapes.size() - 1);
    }

    void initialize(double[] weights, RandomGenerator random) {
        // Small, so that the rounds' sums do not drown a task's own features at the start.
        shapes.forEach(shape -> shape.initialize(weights, random, shape.start() == 0 ? 0.7 : 0.2));
    }

    void load(double[] weights) {
        for (MlpPass pass : passes) {
            pass.load(weights);
        }
    }

    /** A row for each task, which the next call overwrites. */
    double[][] forward(ScheduleFeatures observation) {
        int size = observation.size();
        successors = observation.schedule().dag().successors();
        if (embeddings.length < size) {
            embeddings = new double[size][width];
            Arrays.setAll(messages, round -> new double[size][3 * width]);
        }
        double[][] encoded = passes[0].forward(observation.features(), size);
        for (int task = 0; task < size; task++) {
            System.arraycopy(encoded[task], 0, embeddings[task], 0, width);
        }
        for (int round = 0; round < messages.length; round++) {
            double[][] input = messages[round];
            for (int task = 0; task < size; task++) {
                System.arraycopy(embeddings[task], 0, input[task], 0, width);
                Arrays.fill(input[task], width, 3 * width, 0);
            }
            for (int task = 0; task < size; task++) {
                for (int next : successors[task]) {
                    add(embeddings[task], 0, input[next], width);
                    add(embeddings[next], 0, input[task], 2 * width);
                }
            }
            double[][] update = passes[round + 1].forward(input, size);
            for (int task = 0; task < size; task++) {
                add(update[task], 0, embeddings[task], 0);
            }
        }
        return embeddings;
    }

    /** Adds the parameters' gradient, given that of the last embeddings, which it overwrites. */
    void backward(double[][] byEmbedding, double[] gradient) {
        for (int round = messages.length - 1; round >= 0; round--) {
            double[][] byInput = passes[round + 1].backwardToInput(byEmbedding, gradient);
            for (int task = 0; task < successors.length; task++) {
                add(byInput[task], 0, byEmbedding[task], 0);
                for (int next : successors[task]) {
                    add(byInput[next], width, byEmbedding[task], 0);
                    add(byInput[task], 2 * width, byEmbedding[next], 0);
                }
            }
        }
        passes[0].backward(byEmbedding, gradient);
    }

    private void add(double[] source, int sourceStart, double[] target, int targetStart) {
        for (int i = 0; i < width; i++) {
            target[targetStart + i] += source[sourceStart + i];
        }
    }
}
