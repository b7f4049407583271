package org.blocktune.examples.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.examples.network.FiniteDifferences.assertGradient;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.blocktune.examples.scheduling.Episode.Step;
import org.blocktune.examples.scheduling.Policy.Draw;
import org.junit.jupiter.api.Test;

class GradientTest {
    private static final int TASKS = 12;

    private final SplittableRandom random = new SplittableRandom(3);
    private final ScheduleFeatures state =
            ScheduleFeatures.of(TaskSchedule.of(Dag.of(Instances.generate(TASKS, random)), Heuristic.CRITICAL_PATH));

    @Test
    void theGraphNetworkAgreesWithFiniteDifferences() {
        GraphNetwork graph = new GraphNetwork(4, 2);
        double[] weights = gaussians(graph.last().end());
        double[][] direction = new double[TASKS][];
        Arrays.setAll(direction, task -> gaussians(4));
        DoubleSupplier loss = () -> {
            graph.load(weights);
            double[][] embeddings = graph.forward(state);
            return IntStream.range(0, TASKS * 4)
                    .mapToDouble(i -> direction[i / 4][i % 4] * embeddings[i / 4][i % 4])
                    .sum();
        };
        assertThat(loss.getAsDouble()).isFinite();
        double[] gradient = new double[weights.length];
        graph.backward(Arrays.stream(direction).map(double[]::clone).toArray(double[][]::new), gradient);
        assertGradient(weights, gradient, loss);
    }

    @Test
    void thePpoLossAgreesWithFiniteDifferencesOnEverySideOfTheClip() {
        Policy policy = new Policy(5, 2, 0);
        double[] weights = policy.weights();
        System.arraycopy(gaussians(weights.length), 0, weights, 0, weights.length);
        policy.load();
        double[] ratios = {0.5, 0.5, 1.1, 1.1, 2, 2};
        double[] returns = {1, -0.7, 0.4, -1, 2, -0.3};
        Draw[] draws = new Draw[ratios.length];
        for (int i = 0; i < draws.length; i++) {
            Draw draw = policy.evaluate(state).draw(random);
            draws[i] = new Draw(draw.edge(), draw.logProbability() - Math.log(ratios[i]));
        }
        Step step = new Step(state, draws, returns, 0.1);
        Ppo ppo = new Ppo(0.2, 0.3, 1);
        double[] gradient = new double[weights.length];
        ppo.loss(policy, step, 0.8, 0.5, gradient);
        assertGradient(weights, gradient, () -> {
            policy.load();
            return ppo.loss(policy, step, 0.8, 0.5, gradient);
        });
    }

    private double[] gaussians(int count) {
        return IntStream.range(0, count)
                .mapToDouble(i -> 0.25 * random.nextGaussian())
                .toArray();
    }
}
