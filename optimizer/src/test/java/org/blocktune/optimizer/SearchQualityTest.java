package org.blocktune.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.blocktune.optimizer.SearchFixtures.MIXED;
import static org.blocktune.optimizer.SearchFixtures.best;
import static org.blocktune.optimizer.SearchFixtures.box;
import static org.blocktune.optimizer.SearchFixtures.run;
import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.real;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Catches a search that is broken. The bounds leave room for other CPUs, on which the last bits and so the paths differ. */
@ParameterizedClass
@ValueSource(longs = {1, 2})
record SearchQualityTest(long seed) {
    private Optimizer bayesian(int dimensions) {
        return Optimizers.bayesian(box(dimensions), Goal.MINIMIZE, seed);
    }

    /** Random search gets to about 0.1. */
    @Test
    void bayesianFindsTheBottomOfABowl() {
        assertThat(best(run(bayesian(6), 4, 50, SearchFixtures::bowl), SearchFixtures::bowl))
                .isLessThan(0.003);
    }

    /** Random search gets to about 0.9. */
    @Test
    void bayesianSolvesAMixedSpace() {
        List<Point> points = run(Optimizers.bayesian(MIXED, Goal.MINIMIZE, seed), 4, 70, SearchFixtures::mixedLoss);
        assertThat(best(points, SearchFixtures::mixedLoss)).isLessThan(0.35);
    }

    /** Every point runs three times, with noise whose deviation is 0.01. */
    @Test
    void bayesianLearnsFromNoisyRepeats() {
        Optimizer optimizer = bayesian(3);
        Random random = new Random(seed);
        List<Point> points = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            Point point = optimizer.ask().orElseThrow();
            points.add(point);
            optimizer.start(point);
            optimizer.start(point);
            for (int repeat = 0; repeat < 3; repeat++) {
                optimizer.tell(point, SearchFixtures.bowl(point) + 0.01 * random.nextGaussian());
            }
        }
        assertThat(best(points, SearchFixtures::bowl)).isLessThan(0.005);
    }

    @Test
    void geneticFindsTheBottomOfABowl() {
        Optimizer genetic = Optimizers.genetic(box(6), Goal.MINIMIZE, seed, 20);
        assertThat(best(run(genetic, 4, 600, SearchFixtures::bowl), SearchFixtures::bowl))
                .isLessThan(1e-4);
    }

    @Test
    void parallelSuggestionsDoNotBunchUp() {
        Optimizer optimizer = bayesian(2);
        run(optimizer, 1, 10, point -> {
            double x = 15 * point.real("x0") - 5;
            double valley = 15 * point.real("x1") - 5.1 * Math.pow(x / Math.PI / 2, 2) + 5 * x / Math.PI - 6;
            return valley * valley + 10 * (1 - 1 / (8 * Math.PI)) * Math.cos(x) + 10;
        });
        List<Point> asked = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            Point next = optimizer.ask().orElseThrow();
            assertThat(asked)
                    .noneMatch(other ->
                            Math.hypot(other.real("x0") - next.real("x0"), other.real("x1") - next.real("x1")) < 0.01);
            asked.add(next);
        }
    }

    @Test
    void keepsAwayFromSettingsThatCrash() {
        ToDoubleFunction<Point> value = point -> point.real("x0") > 0.7 ? Double.NaN : point.real("x0");
        for (Optimizer optimizer : List.of(
                Optimizers.bayesian(box(1), Goal.MAXIMIZE, seed),
                Optimizers.genetic(box(1), Goal.MAXIMIZE, seed, 20))) {
            List<Point> points = run(optimizer, 1, 60, value);
            assertThat(points.subList(30, 60))
                    .filteredOn(point -> point.real("x0") > 0.7)
                    .hasSizeLessThan(9);
            assertThat(-best(points, point -> -value.applyAsDouble(point))).isGreaterThan(0.68);
        }
    }

    /** The deeper basin is narrow, and the search starts in the other. */
    @Test
    void bayesianLeavesALocalOptimum() {
        ToDoubleFunction<Point> loss = point -> Math.min(
                Math.pow(point.real("x0") - 0.4, 2) + Math.pow(point.real("x1") - 0.45, 2),
                8 * Math.pow(point.real("x0") - 0.85, 2) + 8 * Math.pow(point.real("x1") - 0.8, 2) - 0.1);
        assertThat(best(run(bayesian(2), 1, 70, loss), loss)).isLessThan(-0.05);
    }

    @Test
    void failuresByChanceDoNotStopTheSearch() {
        Random random = new Random(seed);
        List<Point> points =
                run(bayesian(3), 2, 50, point -> random.nextInt(4) == 0 ? Double.NaN : SearchFixtures.bowl(point));
        assertThat(best(points, SearchFixtures::bowl)).isLessThan(0.003);
    }

    /** The pruned trials' early values look better than any final one. */
    @Test
    void prunedTrialsCountAsPoor() {
        Optimizer optimizer = bayesian(3);
        List<Point> points = new ArrayList<>();
        for (int trial = 0; trial < 40; trial++) {
            Point point = optimizer.ask().orElseThrow();
            points.add(point);
            if (SearchFixtures.bowl(point) > 0.1) {
                optimizer.tellPruned(point, Reports.of(1, SearchFixtures.bowl(point) - 100));
            } else {
                optimizer.tell(point, SearchFixtures.bowl(point));
            }
        }
        assertThat(best(points, SearchFixtures::bowl)).isLessThan(0.003);
    }

    @Test
    void resultsOfAnEarlierSearchAreUsed() {
        Optimizer optimizer = bayesian(4);
        Optimizers.sobol(box(4), seed).ask(64).forEach(point -> optimizer.observe(point, SearchFixtures.bowl(point)));
        assertThat(best(run(optimizer, 1, 3, SearchFixtures::bowl), SearchFixtures::bowl))
                .isLessThan(0.01);
    }

    /** The bowl's bottom is refused. The best allowed point, at 0.7 in each, is 0.64; random search gets to about 0.75. */
    @Test
    void anOptimumOnTheEdgeOfTheAllowedRegionIsFound() {
        Space space = box(4).where(point ->
                point.values().keySet().stream().mapToDouble(point::real).sum() >= 2.8);
        assertThat(best(
                        run(Optimizers.bayesian(space, Goal.MINIMIZE, seed), 4, 40, SearchFixtures::bowl),
                        SearchFixtures::bowl))
                .isLessThan(0.645);
        assertThat(best(
                        run(Optimizers.genetic(space, Goal.MINIMIZE, seed, 20), 4, 400, SearchFixtures::bowl),
                        SearchFixtures::bowl))
                .isLessThan(0.645);
    }

    /** Every earlier result is refused, and better than any allowed point. The best of those is 0.04. */
    @Test
    void resultsFromBeforeAConstraintAreUsed() {
        Space space = box(4).where(point -> point.real("x0") >= 0.5);
        List<Point> earlier = Optimizers.sobol(box(4).where(point -> !space.allows(point)), seed)
                .ask(64);
        Optimizer bayesian = Optimizers.bayesian(space, Goal.MINIMIZE, seed);
        earlier.forEach(point -> bayesian.tell(point, SearchFixtures.bowl(point)));
        assertThat(best(run(bayesian, 1, 3, SearchFixtures::bowl), SearchFixtures::bowl))
                .isLessThan(0.05);

        Optimizer genetic = Optimizers.genetic(space, Goal.MINIMIZE, seed, 20);
        earlier.forEach(point -> genetic.tell(point, SearchFixtures.bowl(point) - 10));
        assertThat(best(run(genetic, 1, 400, SearchFixtures::bowl), SearchFixtures::bowl))
                .isLessThan(0.0405);
    }

    /** No earlier result has a listed value. */
    @Test
    void resultsBetweenListedNumbersAreUsed() {
        Space space = Space.of(choice("batch", 512, 16, 64, 32, 256, 128).inOrder(), real("x", 0, 1));
        Optimizer optimizer = Optimizers.bayesian(space, Goal.MINIMIZE, seed);
        for (Point point : Optimizers.sobol(Space.of(real("batch", 12, 600).logScale(), real("x", 0, 1)), seed)
                .ask(32)) {
            optimizer.observe(
                    point, Math.pow(Math.log(point.real("batch") / 256), 2) + Math.pow(point.real("x") - 0.3, 2));
        }
        assertThat(optimizer.ask().orElseThrow().integer("batch")).isEqualTo(256);
    }

    /** The defaults are in the corner farthest from the bowl's bottom. */
    @Test
    void poorDefaultsDoNotHoldTheSearchBack() {
        Space space = box(4).withDefaults(Map.of("x0", 1, "x1", 1, "x2", 1, "x3", 1));
        assertThat(best(
                        run(Optimizers.bayesian(space, Goal.MINIMIZE, seed), 4, 40, SearchFixtures::bowl),
                        SearchFixtures::bowl))
                .isLessThan(0.003);
    }

    /** The loss does not depend on x1, so only the prior can tell its values apart. Uniform ones average 0.5. */
    @Test
    void theModelsSuggestionsStayNearADefaultThatNoResultSpeaksAgainst() {
        for (double value : new double[] {0.1, 0.9}) {
            Space space = box(2).withDefaults(Map.of("x1", value));
            Optimizer optimizer = Optimizers.bayesian(space, Goal.MINIMIZE, seed);
            Optimizers.sobol(box(2), seed)
                    .ask(8)
                    .forEach(point -> optimizer.tell(point, Math.pow(point.real("x0") - 0.3, 2)));
            assertThat(optimizer.ask().orElseThrow().real("x1")).isCloseTo(value, within(0.3));
        }
    }

    /** Sobol points get to about 0.04. */
    @Test
    void bayesianGoesOnLearningWithThousandsRunning() {
        assertThat(best(run(bayesian(6), 2000, 2300, SearchFixtures::bowl), SearchFixtures::bowl))
                .isLessThan(0.002);
    }
}
