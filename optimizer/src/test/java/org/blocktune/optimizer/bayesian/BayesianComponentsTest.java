package org.blocktune.optimizer.bayesian;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.blocktune.optimizer.gp.Normal;
import org.blocktune.optimizer.search.LearningCurve;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Observation.Kind;
import org.junit.jupiter.api.Test;

/** The small pieces of the Bayesian search. */
class BayesianComponentsTest {
    private static Observation result(Kind kind, double loss, double step) {
        return new Observation(new double[] {loss}, true, true, kind, loss, step, LearningCurve.EMPTY);
    }

    @Test
    void theLogOfTheImprovementIsRightAndSmoothIntoTheTail() {
        assertThat(Normal.logExpectedImprovement(0)).isCloseTo(Math.log(0.3989422804), within(1e-9));
        assertThat(Normal.logExpectedImprovement(-2)).isCloseTo(Math.log(0.0084907026), within(1e-7));
        assertThat(Normal.logExpectedImprovement(-20.000000001))
                .isCloseTo(Normal.logExpectedImprovement(-20), within(1e-5));
        assertThat(Normal.logCdf(-20.000000001)).isCloseTo(Normal.logCdf(-20), within(1e-5));
        assertThat(Normal.logExpectedImprovement(-1e6)).isFinite().isLessThan(Normal.logExpectedImprovement(-1e5));
    }

    @Test
    void aLongTrialGivesItsLastLossAndThatWhereOthersWerePruned() {
        LearningCurve curve = LearningCurve.of(new double[] {1, 2, 3, 32}, new double[] {9, 5, 4, 1}, loss -> loss);
        CurveSamples samples = CurveSamples.of(List.of(
                new Observation(new double[] {0.5}, true, true, Kind.COMPLETE, 1, 0, curve),
                result(Kind.PRUNED, 6, 2),
                result(Kind.PRUNED, 1e30, 8),
                result(Kind.PRUNED, Double.POSITIVE_INFINITY, -Double.MAX_VALUE)));
        assertThat(samples.inputs().stream().mapToDouble(input -> input[1]).toArray())
                .containsExactly(new double[] {0, 0.4, 0.4, 0.2, 0.4}, within(1e-12));
        assertThat(samples.targets()).containsExactly(new double[] {-1.2816, -0.5244, 0, 0.5244, 1.2816}, within(1e-4));
    }

    @Test
    void aCurveKeepsOneLossForEachDoublingAndTheLatest() {
        double[] steps = IntStream.rangeClosed(0, 1000).asDoubleStream().toArray();
        assertThat(LearningCurve.of(steps, steps, value -> -value).losses())
                .containsExactly(-1, -2, -4, -8, -16, -32, -64, -128, -256, -512, -1000);
    }

    @Test
    void theTrainingSetStaysBoundedAndKeepsTheBestAndTheLatest() {
        Random random = new Random(1);
        TrainingSet trainingSet = new TrainingSet(new boolean[1], 160);
        List<Observation> results = new ArrayList<>();
        for (int i = 0; i < 5001; i++) {
            results.add(result(i % 3 == 0 ? Kind.FAILED : Kind.COMPLETE, random.nextDouble(), 0));
            assertThat(trainingSet.select(results).size()).isLessThan(400);
        }
        assertThat(trainingSet.select(results))
                .isEqualTo(new TrainingSet(new boolean[1], 160).select(results))
                .containsAll(results.stream()
                        .sorted(Observation.BEST_FIRST)
                        .limit(50)
                        .toList())
                .contains(results.get(5000))
                .anyMatch(result -> !result.failed() && result.loss() > 0.9);
    }
}
