package org.blocktune.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.blocktune.optimizer.SearchFixtures.box;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import org.blocktune.optimizer.space.Point;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecommendationTest {
    private static final int SWEEPS = 20;

    /** The points and values are in order, from the best. */
    private record Results(Goal goal, List<Point> points, List<Double> values) {
        static Results of(Goal goal, int count, long seed, ToDoubleFunction<Point> loss) {
            List<Map.Entry<Point, Double>> sorted = Optimizers.random(box(2), seed).ask(count).stream()
                    .map(point -> Map.entry(point, loss.applyAsDouble(point)))
                    .sorted(Comparator.comparingDouble(Map.Entry::getValue))
                    .toList();
            return new Results(
                    goal,
                    sorted.stream().map(Map.Entry::getKey).toList(),
                    sorted.stream().map(result -> goal.loss(result.getValue())).toList());
        }

        Optional<Recommendation> recommend() {
            return Recommendation.of(box(2), goal, points, values);
        }
    }

    @ParameterizedTest
    @EnumSource(Goal.class)
    void underNoiseItsPickIsTrulyBetterAndItsEstimateTakesOutMostOfTheLuck(Goal goal) {
        double ofBest = 0;
        double ofPick = 0;
        double luck = 0;
        double error = 0;
        for (int seed = 0; seed < SWEEPS; seed++) {
            Random noise = new Random(seed);
            Results results =
                    Results.of(goal, 60, seed, point -> SearchFixtures.bowl(point) + 0.1 * noise.nextGaussian());
            Recommendation found = results.recommend().orElseThrow();
            double truth = SearchFixtures.bowl(results.points().get(0));
            ofBest += truth;
            ofPick += SearchFixtures.bowl(results.points().get(found.index()));
            luck += truth - goal.loss(results.values().get(0));
            error += truth - goal.loss(found.expectedOfBest());
        }
        assertThat(ofPick).isLessThan(0.9 * ofBest);
        assertThat(error).isCloseTo(0, within(luck / 3));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 15, 40, 500})
    void resultsWithNoNoiseGetNone(int count) {
        for (int seed = 0; seed < 5; seed++) {
            assertThat(Results.of(Goal.MINIMIZE, count, seed, SearchFixtures::bowl)
                            .recommend())
                    .isEmpty();
        }
    }

    @Test
    void equalAndHugeValuesAreNoTrouble() {
        assertThat(Results.of(Goal.MINIMIZE, 30, 1, point -> 1).recommend()).isEmpty();
        Random noise = new Random(1);
        assertThat(Results.of(Goal.MINIMIZE, 30, 1, point -> noise.nextInt(5) == 0 ? 1e300 : noise.nextDouble())
                        .recommend()
                        .orElseThrow()
                        .expected())
                .isNotNaN();
    }
}
