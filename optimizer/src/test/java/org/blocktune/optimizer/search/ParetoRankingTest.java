package org.blocktune.optimizer.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.blocktune.optimizer.search.Observation.Kind;
import org.junit.jupiter.api.Test;

class ParetoRankingTest {
    private static Observation result(Kind kind, double first, double second, double... amounts) {
        Outcome outcome = new Outcome(new double[] {first, second}, amounts);
        return new Observation(new double[0], true, true, kind, first, 0, LearningCurve.EMPTY, outcome);
    }

    @Test
    void ranksByFrontThenByViolationAndPrunedTrialsLast() {
        List<Observation> ranked = List.of(
                result(Kind.COMPLETE, 5, 5, 0, -1),
                result(Kind.COMPLETE, 5, 6, -1, -1),
                result(Kind.COMPLETE, 7, 7, -1, 0),
                result(Kind.COMPLETE, 1, 1, 1e9, -1),
                result(Kind.COMPLETE, 0, 0, Double.POSITIVE_INFINITY, 1e-9),
                result(Kind.PRUNED, -1, Double.NaN, Double.NaN, Double.NaN));
        List<Observation> shuffled = new ArrayList<>(ranked);
        Collections.shuffle(shuffled, new Random(1));
        assertThat(ParetoRanking.of(shuffled)).isEqualTo(ranked);
    }

    @Test
    void keepsTheEndsOfAFrontAndOneOfTwoCloseMembers() {
        List<Observation> front = new ArrayList<>();
        for (double first : new double[] {0, 0.5, 1, 5, 5.01, 9, 10}) {
            front.add(result(Kind.COMPLETE, first, 10 - first));
        }
        assertThat(ParetoRanking.of(front).subList(0, 3))
                .map(result -> Math.rint(result.loss()))
                .containsExactlyInAnyOrder(0.0, 5.0, 10.0);
    }
}
