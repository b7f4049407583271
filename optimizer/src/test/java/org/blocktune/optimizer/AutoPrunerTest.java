package org.blocktune.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AutoPrunerTest {
    private static final Space SPACE = Space.of(real("x", 0, 1));
    private static final int LENGTH = 50;
    private static final int TRIALS = 200;
    private static final double[] QUALITY = new Random(1).doubles(TRIALS).toArray();

    /** Gives the number of reports that the trial made. */
    private static int train(Pruner pruner, int trial, double spacing, DoubleUnaryOperator curve) {
        for (int step = 1; step <= LENGTH; step++) {
            if (pruner.shouldPrune(trial, step * spacing, curve.applyAsDouble(step))) {
                return step;
            }
        }
        pruner.completed(trial, curve.applyAsDouble(LENGTH));
        return LENGTH;
    }

    private static List<Integer> lengths(Goal goal, double spacing, double scale) {
        Pruner pruner = Pruners.auto(goal, SPACE, TRIALS, 0);
        return IntStream.range(0, TRIALS)
                .mapToObj(trial -> train(pruner, trial, spacing, step -> scale * (QUALITY[trial] + 1 / step)))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"1", "0.01", "391", "1e6"})
    void mostTrialsGetOneLookAndTheBestRunsToItsEndWhateverAStepIs(double spacing) {
        List<Integer> lengths = lengths(Goal.MINIMIZE, spacing, 1);
        assertThat(lengths.get(0)).isEqualTo(LENGTH);
        assertThat(lengths).filteredOn(length -> length <= 2).hasSizeGreaterThan(TRIALS * 2 / 3);
        assertThat(lengths.stream().mapToInt(Integer::intValue).sum()).isLessThan(TRIALS * LENGTH / 8);
        int best = IntStream.range(17, TRIALS)
                .reduce((a, b) -> QUALITY[b] < QUALITY[a] ? b : a)
                .orElseThrow();
        assertThat(lengths.get(best)).isEqualTo(LENGTH);
    }

    @Test
    void theMetricsScaleAndDirectionChangeNothing() {
        assertThat(lengths(Goal.MAXIMIZE, 1, -1e9)).isEqualTo(lengths(Goal.MINIMIZE, 1, 1e-9));
    }

    @Test
    void theReferenceRunsToItsEndHoweverPoorItIs() {
        Pruner pruner = Pruners.auto(Goal.MINIMIZE, SPACE, TRIALS, TRIALS);
        IntStream.range(1, 30).forEach(trial -> train(pruner, trial, 1, step -> QUALITY[trial]));
        assertThat(train(pruner, 0, 1, step -> 7)).isEqualTo(LENGTH);
        assertThat(train(pruner, 30, 1, step -> 7)).isOne();
        assertThat(train(pruner, 31, 1, step -> Double.NaN)).isOne();
    }

    @Test
    void scoutsComeAfterTheGivenPointsAndASmallSpaceHasNone() {
        Pruner large = Pruners.auto(Goal.MINIMIZE, SPACE, 10, 2);
        assertThat(IntStream.range(0, 6).map(trial -> train(large, trial, 1, step -> -trial)))
                .containsExactly(LENGTH, LENGTH, 1, 1, LENGTH, LENGTH);
        Pruner small = Pruners.auto(Goal.MINIMIZE, Space.of(integer("n", 1, 999)), 10, 2);
        assertThat(IntStream.range(0, 6).map(trial -> train(small, trial, 1, step -> -trial)))
                .containsOnly(LENGTH);
    }

    /** The better a trial ends, the worse it looks for its first ten steps. */
    @Test
    void whereTheEarlyLeadersLoseItPrunesLater() {
        Pruner pruner = Pruners.auto(Goal.MINIMIZE, SPACE, TRIALS, 0);
        List<Integer> lengths = new ArrayList<>();
        for (int trial = 0; trial < TRIALS; trial++) {
            double quality = QUALITY[trial];
            lengths.add(train(pruner, trial, 1, step -> step <= 10 ? 3 - quality : quality));
        }
        assertThat(lengths.subList(TRIALS / 2, TRIALS))
                .allMatch(length -> length > 10)
                .anyMatch(length -> length < LENGTH);
        int best = IntStream.range(TRIALS / 2, TRIALS)
                .reduce((a, b) -> QUALITY[b] < QUALITY[a] ? b : a)
                .orElseThrow();
        assertThat(lengths.get(best)).isEqualTo(LENGTH);
    }

    @Test
    void aPrunerThatIsToldTheSameInAnotherOrderJudgesTheSame() {
        Pruner live = Pruners.auto(Goal.MINIMIZE, SPACE, TRIALS, 0);
        Pruner rebuilt = Pruners.auto(Goal.MINIMIZE, SPACE, TRIALS, 0);
        int[] lengths = IntStream.range(0, 100)
                .map(trial -> train(live, trial, 1, step -> QUALITY[trial] + 1 / step))
                .toArray();
        for (int trial = 99; trial >= 0; trial--) {
            for (int step = 1; step <= lengths[trial]; step++) {
                rebuilt.shouldPrune(trial, step, QUALITY[trial] + 1.0 / step);
            }
            if (lengths[trial] == LENGTH) {
                rebuilt.completed(trial, QUALITY[trial] + 1.0 / LENGTH);
            }
        }
        for (int trial = 100; trial < TRIALS; trial++) {
            double quality = QUALITY[trial];
            assertThat(train(rebuilt, trial, 1, step -> quality + 1 / step))
                    .isEqualTo(train(live, trial, 1, step -> quality + 1 / step));
        }
    }
}
