package org.blocktune.examples.scheduling;

import static org.blocktune.examples.network.Activation.LINEAR;
import static org.blocktune.examples.network.Activation.RELU;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.blocktune.examples.network.Mlp;
import org.blocktune.examples.network.MlpPass;

/**
 * The actor and the critic, on one graph network. The actor picks an edge in two steps. For each task it puts out a
 * logit of being the edge's source, one of being its target, a key and a query. Once the source is chosen, each
 * target's logit gains {@code query(source) · [key(target), the edge's features]}. The critic reads the mean embedding.
 * Not thread-safe.
 */
final class Policy {
    private static final int KEY_SIZE = 6;
    // A row of the actor's output.
    private static final int SOURCE = 0;
    private static final int TARGET = 1;
    private static final int KEY = 2;
    private static final int QUERY = KEY + KEY_SIZE;
    private static final int EDGE_QUERY = QUERY + KEY_SIZE;
    private static final int OUTPUTS = EDGE_QUERY + ScheduleFeatures.EDGE_FEATURES;

    private final int hidden;
    private final int rounds;
    private final GraphNetwork graph;
    private final MlpPass actor;
    private final MlpPass critic;
    private final double[] weights;
    private final double[][] meanEmbedding;
    private final double[] edgeFeatures = new double[ScheduleFeatures.EDGE_FEATURES];

    private double[][] output = new double[0][];
    private double[][] outputGradient = new double[0][];
    private TaskDistribution source = new TaskDistribution(0);
    private TaskDistribution target = new TaskDistribution(0);

    /** An untrained policy, under which all edges are about equally likely. */
    Policy(int hidden, int rounds, long seed) {
        this.hidden = hidden;
        this.rounds = rounds;
        graph = new GraphNetwork(hidden, rounds);
        Mlp actorShape = Mlp.of(RELU, LINEAR, hidden, hidden, OUTPUTS).after(graph.last());
        Mlp criticShape = Mlp.of(RELU, LINEAR, hidden, hidden, 1).after(actorShape);
        actor = actorShape.newPass();
        critic = criticShape.newPass();
        meanEmbedding = new double[1][hidden];
        weights = new double[criticShape.end()];
        RandomGenerator random = new SplittableRandom(seed);
        graph.initialize(weights, random);
        actorShape.initialize(weights, random, 0.1);
        criticShape.initialize(weights, random, 0.1);
        load();
    }

    int hidden() {
        return hidden;
    }

    int rounds() {
        return rounds;
    }

    /** The live array. A change takes effect at the next {@link #load}. */
    double[] weights() {
        return weights;
    }

    void load() {
        graph.load(weights);
        actor.load(weights);
        critic.load(weights);
    }

    /** The critic's estimate of the discounted rewards to come. It costs less than {@link #evaluate}. */
    double value(ScheduleFeatures state) {
        return state.isFinal() ? 0 : criticValue(graph.forward(state), state.size());
    }

    /** Evaluates a state that is not final. */
    Evaluation evaluate(ScheduleFeatures state) {
        int size = state.size();
        if (outputGradient.length != size) {
            outputGradient = new double[size][OUTPUTS];
            source = new TaskDistribution(size);
            target = new TaskDistribution(size);
        }
        double[][] embeddings = graph.forward(state);
        output = actor.forward(embeddings, size);
        for (int task = 0; task < size; task++) {
            source.logits[task] = state.sources()[task] ? output[task][SOURCE] : Double.NEGATIVE_INFINITY;
            Arrays.fill(outputGradient[task], 0);
        }
        source.normalize();
        return new Evaluation(state, criticValue(embeddings, size));
    }

    private double criticValue(double[][] embeddings, int size) {
        double[] mean = meanEmbedding[0];
        double share = 1.0 / size;
        Arrays.fill(mean, 0);
        for (int task = 0; task < size; task++) {
            for (int i = 0; i < hidden; i++) {
                mean[i] += share * embeddings[task][i];
            }
        }
        return critic.forward(meanEmbedding, 1)[0][0];
    }

    /** The policy's outputs for one state. They are in the policy's buffers, and valid until its next evaluation. */
    final class Evaluation {
        private final ScheduleFeatures state;
        private final double value;

        private Evaluation(ScheduleFeatures state, double value) {
            this.state = state;
            this.value = value;
        }

        double value() {
            return value;
        }

        TaskDistribution source() {
            return source;
        }

        /** The choice of a target, given the source. The next call overwrites it. */
        TaskDistribution target(int from) {
            double[] query = output[from];
            for (int to = 0; to < state.size(); to++) {
                double logit = Double.NEGATIVE_INFINITY;
                if (state.schedule().mayPrecede(from, to)) {
                    logit = output[to][TARGET];
                    for (int i = 0; i < KEY_SIZE; i++) {
                        logit += query[QUERY + i] * output[to][KEY + i];
                    }
                    state.edgeFeatures(from, to, edgeFeatures);
                    for (int i = 0; i < edgeFeatures.length; i++) {
                        logit += query[EDGE_QUERY + i] * edgeFeatures[i];
                    }
                }
                target.logits[to] = logit;
            }
            target.normalize();
            return target;
        }

        Draw draw(RandomGenerator random) {
            int from = source.draw(random);
            int to = target(from).draw(random);
            return new Draw(new Edge(from, to), source.logProbability(from) + target.logProbability(to));
        }

        /** Takes the gradient that the last {@link #target} has gathered back to the actor's output. */
        void backwardTarget(int from) {
            for (int to = 0; to < state.size(); to++) {
                double byLogit = target.gradient[to];
                if (byLogit != 0) {
                    outputGradient[to][TARGET] += byLogit;
                    for (int i = 0; i < KEY_SIZE; i++) {
                        outputGradient[from][QUERY + i] += byLogit * output[to][KEY + i];
                        outputGradient[to][KEY + i] += byLogit * output[from][QUERY + i];
                    }
                    state.edgeFeatures(from, to, edgeFeatures);
                    for (int i = 0; i < edgeFeatures.length; i++) {
                        outputGradient[from][EDGE_QUERY + i] += byLogit * edgeFeatures[i];
                    }
                }
            }
        }

        /** Adds the parameters' gradient: from the source, from each {@link #backwardTarget}, and from the value. */
        void backward(double byValue, double[] gradient) {
            for (int task = 0; task < state.size(); task++) {
                outputGradient[task][SOURCE] = source.gradient[task];
            }
            double[][] byEmbedding = actor.backwardToInput(outputGradient, gradient);
            double[] byMean = critic.backwardToInput(new double[][] {{byValue}}, gradient)[0];
            double share = 1.0 / state.size();
            for (int task = 0; task < state.size(); task++) {
                for (int i = 0; i < hidden; i++) {
                    byEmbedding[task][i] += share * byMean[i];
                }
            }
            graph.backward(byEmbedding, gradient);
        }
    }

    /** An edge that the policy drew, and how likely it was. */
    record Draw(Edge edge, double logProbability) {}
}
