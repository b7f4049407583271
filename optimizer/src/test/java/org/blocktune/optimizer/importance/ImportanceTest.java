package org.blocktune.optimizer.importance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ImportanceTest {
    private static List<Point> cube(int count, int width, long seed) {
        Random random = new Random(seed);
        return Stream.generate(() -> {
                    Map<String, Object> values = new LinkedHashMap<>();
                    for (int j = 0; j < width; j++) {
                        values.put("x" + j, random.nextDouble());
                    }
                    return new Point(values);
                })
                .limit(count)
                .toList();
    }

    private static Optional<Importance> estimate(List<Point> points, ToDoubleFunction<Point> function, long seed) {
        return Importance.estimate(
                points, points.stream().map(function::applyAsDouble).toList(), seed);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
    void theTwoOfTenThatMatterRankFirst(int seed) {
        Random noise = new Random(100 + seed);
        Importance importance = estimate(
                        cube(100, 10, seed),
                        p -> 4 * Math.pow(p.real("x3") - 0.4, 2)
                                + 0.5 * Math.sin(6 * p.real("x7"))
                                + 0.05 * noise.nextGaussian(),
                        seed)
                .orElseThrow();
        assertThat(importance.shares().keySet().stream().limit(2)).containsExactlyInAnyOrder("x3", "x7");
        assertThat(importance.shares().values().stream().mapToDouble(v -> v).sum())
                .isCloseTo(1, within(1e-9));
        assertThat(importance.fit()).isGreaterThan(0.5);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void noiseDoesNotFit(int seed) {
        Random noise = new Random(100 + seed);
        assertThat(estimate(cube(100, 5, seed), p -> noise.nextDouble(), seed)
                        .orElseThrow()
                        .fit())
                .isLessThan(0.1);
    }

    /** Most sizes occur once, so only their order can predict the result at one that the forest has not seen. */
    @Test
    void theOrderOfAChoiceIsUsed() {
        List<String> sizes = IntStream.range(0, 500).mapToObj(i -> "size" + i).toList();
        List<Point> points = cube(60, 2, 0).stream()
                .map(p -> new Point(Map.of("size", sizes.get((int) (500 * p.real("x0"))), "x", p.get("x1"))))
                .toList();
        List<Double> values =
                points.stream().map(p -> (double) sizes.indexOf(p.text("size"))).toList();
        ChoiceParameter size = Parameter.choice("size", sizes);
        Importance ordered =
                Importance.estimate(List.of(size.inOrder()), points, values, 0).orElseThrow();
        assertThat(ordered.fit()).isGreaterThan(0.9);
        assertThat(ordered.shares().get("size")).isGreaterThan(0.9);
        assertThat(Importance.estimate(List.of(size), points, values, 0)
                        .orElseThrow()
                        .fit())
                .isLessThan(0.3);
    }

    @Test
    void tooFewOrEqualResultsGiveNone() {
        assertThat(estimate(cube(19, 2, 0), p -> p.real("x0"), 0)).isEmpty();
        assertThat(estimate(cube(20, 2, 0), p -> p.real("x0"), 0)).isPresent();
        assertThat(estimate(cube(29, 10, 0), p -> p.real("x0"), 0)).isEmpty();
        assertThat(estimate(cube(50, 2, 0), p -> 7, 0)).isEmpty();
        assertThat(estimate(cube(50, 2, 0), p -> Double.NaN, 0)).isEmpty();
        assertThatIllegalArgumentException().isThrownBy(() -> Importance.estimate(cube(2, 1, 0), List.of(1.0), 0));
    }

    @Test
    void oneOddResultAmongEqualOnesIsNoError() {
        List<Point> points = cube(30, 1, 0);
        assertThat(estimate(points, p -> p.equals(points.get(0)) ? 1 : 0, 0)
                        .orElseThrow()
                        .fit())
                .isLessThan(0.1);
    }

    @Test
    void aDivergedTrialDoesNotHideTheRest() {
        List<Point> points = cube(60, 3, 0);
        Importance importance = estimate(points, p -> p.equals(points.get(5)) ? 1e300 : p.real("x1"), 0)
                .orElseThrow();
        assertThat(importance.shares().get("x1")).isGreaterThan(0.9);
    }

    @Test
    void tinyValuesChoicesAndConditionsGetTheRightShares() {
        Random random = new Random(0);
        List<Point> points = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            String solver = List.of("adam", "sgd", "lion").get(random.nextInt(3));
            Map<String, Object> values = new LinkedHashMap<>(Map.of("solver", solver));
            values.put("eps", 1e-10 * random.nextDouble());
            if (solver.equals("sgd")) {
                values.put("momentum", random.nextDouble());
            }
            points.add(new Point(values));
        }
        Map<String, Double> shares = estimate(
                        points, p -> (p.text("solver").equals("sgd") ? 1 : 0) + 1e10 * p.real("eps"), 0)
                .orElseThrow()
                .shares();
        assertThat(shares.get("solver")).isGreaterThan(0.4);
        assertThat(shares.get("eps")).isGreaterThan(0.2);
        assertThat(shares.get("momentum")).isLessThan(0.02);
    }

    @Test
    void manyResultsAreSampledAndASeedRepeats() {
        List<Point> points = cube(100_000, 3, 0);
        Importance importance = estimate(points, p -> p.real("x2"), 4).orElseThrow();
        assertThat(importance.results()).isEqualTo(1000);
        assertThat(importance.shares().get("x2")).isGreaterThan(0.95);
        assertThat(estimate(points, p -> p.real("x2"), 4)).contains(importance);
    }
}
