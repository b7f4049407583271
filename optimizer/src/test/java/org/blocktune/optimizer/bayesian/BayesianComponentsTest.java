package org.blocktune.optimizer.bayesian;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.blocktune.optimizer.gp.Normal;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Observation.Kind;
import org.junit.jupiter.api.Test;

/** The small pieces of the Bayesian search. */
class BayesianComponentsTest {
    private static Observation result(Kind kind, double loss, double step) {
        return new Observation(new double[] {loss}, true, true, kind, loss, step);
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
    void prunedTrialsRankBehindTheMedianByStepThenValue() {
        double[] losses = TrainingTargets.of(List.of(
                result(Kind.COMPLETE, 1, 0),
                result(Kind.COMPLETE, 2, 0),
                result(Kind.PRUNED, 50, 9),
                result(Kind.PRUNED, -7, 1),
                result(Kind.PRUNED, -6, 1)));
        assertThat(losses).startsWith(1, 2).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void theTrainingSetStaysBoundedAndKeepsTheBestAndTheLatest() {
        Random random = new Random(1);
        TrainingSet trainingSet = new TrainingSet(new boolean[1]);
        List<Observation> results = new ArrayList<>();
        for (int i = 0; i < 5001; i++) {
            results.add(result(i % 3 == 0 ? Kind.FAILED : Kind.COMPLETE, random.nextDouble(), 0));
            assertThat(trainingSet.select(results).size()).isLessThan(400);
        }
        assertThat(trainingSet.select(results))
                .isEqualTo(new TrainingSet(new boolean[1]).select(results))
                .containsAll(results.stream()
                        .sorted(Observation.BEST_FIRST)
                        .limit(50)
                        .toList())
                .contains(results.get(5000))
                .anyMatch(result -> !result.failed() && result.loss() > 0.9);
    }
}
