package org.blocktune.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class PrunersTest {
    @Test
    void ashaAgreesWithSortingTheRung() {
        Pruner pruner = Pruners.asha(Goal.MINIMIZE, 1, 3);
        List<Double> rung = new ArrayList<>();
        Random random = new Random(1);
        for (int trial = 0; trial < 500; trial++) {
            double value = random.nextInt(50);
            rung.add(value);
            Collections.sort(rung);
            assertThat(pruner.shouldPrune(trial, 1, value))
                    .isEqualTo(value > rung.get(Math.max(1, rung.size() / 3) - 1));
        }
    }

    @Test
    void ashaJudgesOnlyAtRungs() {
        Pruner pruner = Pruners.asha(Goal.MAXIMIZE, 0.1, 3);
        for (double step : new double[] {0, 0.1, 0.3}) {
            assertThat(pruner.shouldPrune(0, step, 5)).isFalse();
        }
        assertThat(pruner.shouldPrune(1, 0, 1)).isFalse();
        assertThat(pruner.shouldPrune(1, 0.15, 6)).isFalse();
        assertThat(pruner.shouldPrune(1, 0.2, 1)).isFalse();
        assertThat(pruner.shouldPrune(1, 0.3, 4)).isTrue();
        assertThat(pruner.judgesAt(1, 0.4)).isFalse();
        assertThat(pruner.shouldPrune(1, 0.4, 1))
                .as("a verdict is about its own step")
                .isFalse();
        assertThat(pruner.judgesAt(1, 0.9)).isTrue();
    }

    @Test
    void aScoutStopsAtItsFirstRungAndSetsTheBarThere() {
        Pruner pruner = Pruners.asha(Goal.MINIMIZE, 2, 3, trial -> trial < 2);
        assertThat(pruner.shouldPrune(0, 1, 5)).isFalse();
        assertThat(pruner.shouldPrune(0, 2, 5)).isTrue();
        assertThat(pruner.shouldPrune(1, 100, 1)).isTrue();
        assertThat(pruner.shouldPrune(2, 2, 6)).isTrue();
        assertThat(pruner.shouldPrune(3, 2, 4)).isFalse();
        assertThat(pruner.shouldPrune(3, 6, 9)).isFalse();
    }

    @Test
    void aLateReportDoesNotSetTheBarForEarlyRungs() {
        Pruner pruner = Pruners.asha(Goal.MINIMIZE, 1, 3);
        assertThat(pruner.shouldPrune(0, 100, 0.01)).isFalse();
        assertThat(pruner.shouldPrune(1, 1, 5)).isFalse();
        assertThat(pruner.shouldPrune(1, 81, 0.02)).isTrue();
    }

    @Test
    void aValueThatIsNotFiniteIsTheWorst() {
        Pruner pruner = Pruners.asha(Goal.MAXIMIZE, 1, 2);
        assertThat(pruner.shouldPrune(0, 1, Double.NaN)).isTrue();
        assertThat(pruner.shouldPrune(1, 1, Double.POSITIVE_INFINITY)).isTrue();
        assertThat(pruner.shouldPrune(2, 1, -1e300)).isFalse();
        assertThat(pruner.shouldPrune(2, Double.POSITIVE_INFINITY, 0)).isFalse();
    }

    @Test
    void medianWaitsForEnoughTrialsAndUsesTheBestSoFar() {
        Pruner pruner = Pruners.median(Goal.MINIMIZE, 1, 3);
        for (int trial = 0; trial < 3; trial++) {
            for (int step = 0; step < 3; step++) {
                assertThat(pruner.shouldPrune(trial, step, trial)).isFalse();
            }
        }
        assertThat(pruner.shouldPrune(3, 0, 9)).isFalse();
        assertThat(pruner.shouldPrune(3, 1, 1.5)).isTrue();
        assertThat(pruner.shouldPrune(4, 1, 0.5)).isFalse();
        assertThat(pruner.shouldPrune(4, 2, 9)).isFalse();
    }

    @Test
    void medianComparesStepsThatDoNotLineUp() {
        Pruner pruner = Pruners.median(Goal.MINIMIZE, 0, 2);
        pruner.shouldPrune(0, 1030.5, 1);
        pruner.shouldPrune(1, 1100, 2);
        assertThat(pruner.shouldPrune(2, 1077, 3)).isTrue();
    }

    @Test
    void repeatedStepsCountOnceAndTheLaterValueStands() {
        List<Supplier<Pruner>> kinds =
                List.of(() -> Pruners.asha(Goal.MINIMIZE, 1, 2), () -> Pruners.median(Goal.MINIMIZE, 0, 2));
        for (Supplier<Pruner> kind : kinds) {
            Pruner chatty = kind.get();
            Pruner plain = kind.get();
            Random random = new Random(2);
            int stopped = 0;
            for (int trial = 0; trial < 200; trial++) {
                boolean stop = false;
                for (int step = 0; step < 20 && !stop; step++) {
                    if (step > 2) {
                        assertThat(chatty.shouldPrune(trial, 1, 99))
                                .as("a second run")
                                .isFalse();
                    }
                    double value = random.nextDouble();
                    chatty.shouldPrune(trial, step, random.nextDouble());
                    stop = plain.shouldPrune(trial, step, value);
                    assertThat(chatty.shouldPrune(trial, step, value)).isEqualTo(stop);
                }
                stopped += stop ? 1 : 0;
            }
            assertThat(stopped).isBetween(50, 199);
        }
    }

    @Test
    void refusesSettingsThatCannotWork() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pruners.asha(Goal.MINIMIZE, 0, 3))
                .withMessageContaining("min_step");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pruners.asha(Goal.MINIMIZE, 1, 1))
                .withMessageContaining("factor");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pruners.median(Goal.MINIMIZE, 0, 0))
                .withMessageContaining("min_trials");
    }
}
