package org.blocktune.examples.scheduling;

import java.util.random.RandomGenerator;
import org.blocktune.examples.network.Softmax;

/** A distribution over tasks, and the gradient of a loss by its logits. Fill {@link #logits}, then normalize. */
final class TaskDistribution {
    /** Negative infinity rules a task out. */
    final double[] logits;

    final double[] gradient;
    private final double[] probabilities;
    private double logTotal;
    private double entropy;

    TaskDistribution(int tasks) {
        logits = new double[tasks];
        gradient = new double[tasks];
        probabilities = new double[tasks];
    }

    /** Takes in new logits, and zeroes the gradient. */
    void normalize() {
        logTotal = Softmax.probabilities(logits, probabilities);
        if (!Double.isFinite(logTotal)) {
            throw new ArithmeticException("training diverged; lower lr");
        }
        entropy = 0;
        for (int task = 0; task < logits.length; task++) {
            gradient[task] = 0;
            if (probabilities[task] > 0) {
                entropy -= probabilities[task] * logProbability(task);
            }
        }
    }

    double logProbability(int task) {
        return logits[task] - logTotal;
    }

    double entropy() {
        return entropy;
    }

    int draw(RandomGenerator random) {
        double left = random.nextDouble();
        int drawn = -1;
        for (int task = 0; task < probabilities.length && left >= 0; task++) {
            if (probabilities[task] > 0) {
                drawn = task;
                left -= probabilities[task];
            }
        }
        return drawn;
    }

    /** Adds the gradient of {@code byLog * logProbability(drawn) + byEntropy * entropy()}. */
    void addGradient(int drawn, double byLog, double byEntropy) {
        gradient[drawn] += byLog;
        for (int task = 0; task < probabilities.length; task++) {
            if (probabilities[task] > 0) {
                gradient[task] -= probabilities[task] * (byLog + byEntropy * (logProbability(task) + entropy));
            }
        }
    }
}
