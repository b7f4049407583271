package org.blocktune.benchmarks.real;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.blocktune.benchmarks.search.Searcher;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;

class ProtocolsTest {
    /** Each of two steps has the loss x. */
    private static final Task TASK = new Task(
            "line",
            Space.of(Parameter.real("x", 0, 1)),
            () -> point -> new double[] {point.real("x"), point.real("x")},
            0,
            1,
            2);

    /** Suggests 0.5 first, and then 0.1. It prunes all but the first, and recommends 0.25. */
    private static final class Scripted implements Searcher {
        private int asks;
        private int heard;

        @Override
        public NumberedPoint ask() {
            return new NumberedPoint(asks, new Point(Map.of("x", asks++ == 0 ? 0.5 : 0.1)));
        }

        @Override
        public void tell(NumberedPoint suggestion, double value) {
            heard++;
        }

        @Override
        public boolean report(NumberedPoint suggestion, int step, double value) {
            heard++;
            return suggestion.id() > 0;
        }

        @Override
        public Optional<Point> best() {
            return Optional.of(new Point(Map.of("x", 0.25)));
        }
    }

    @Test
    void curvesSpendTheStepsOfTwentyTrainingsAndCountNoPrunedValue() {
        Scripted searcher = new Scripted();
        assertThat(new Protocols(TASK, searcher, 1).curves()).endsWith(0.5);
        assertThat(searcher.heard).isEqualTo(40);
    }

    @Test
    void finalLossesRunSixtyTrialsAndCountTheSearchersPick() {
        Scripted searcher = new Scripted();
        assertThat(new Protocols(TASK, searcher, 1).finalLosses()).containsOnly(0.25);
        assertThat(List.of(searcher.asks, searcher.heard)).containsOnly(60);
    }

    @Test
    void aRatioIsTheGeometricMeanOverTasksOfTheRegretAtHalfAndAllOfTheBudget() {
        Results results = new Results("final");
        results.add("ours", "a", 0, new double[] {9, 0.3, 9, 0.1});
        results.add("ours", "b", 0, new double[] {9, 0.1, 9, 0.1});
        results.add("peer", "a", 0, new double[] {9, 0.2, 9, 0.2});
        results.add("peer", "b", 0, new double[] {9, 0.4, 9, 0.4});
        assertThat(results.table(List.of("a", "b"), "ours")).contains("| peer | 0.2 | 0.4 | 1 | 0.5 |");
    }
}
