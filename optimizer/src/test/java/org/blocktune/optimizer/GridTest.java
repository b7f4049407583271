package org.blocktune.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;

class GridTest {
    private static final int ALL = Integer.MAX_VALUE;

    /** Up to five parameters in any order, with conditions on several parents, and ranges of only a few doubles. */
    private static Space randomSpace(Random random) {
        List<Parameter> parameters = new ArrayList<>();
        for (int left = random.nextInt(1, 6); left > 0; left--) {
            Parameter parameter = randomParameter("p" + left, random);
            for (Parameter parent : parameters) {
                if (parent.size() != Parameter.CONTINUOUS && random.nextInt(3) == 0) {
                    parameter = parameter.when(
                            parent.name(),
                            random.longs(random.nextInt(1, 3), 0, parent.size())
                                    .mapToObj(parent::valueAt)
                                    .toList());
                }
            }
            parameters.add(parameter);
        }
        Collections.shuffle(parameters, random);
        return Space.of(parameters);
    }

    private static Parameter randomParameter(String name, Random random) {
        return switch (random.nextInt(9)) {
            case 0 -> real(name, -1, random.nextDouble());
            case 1 -> real(name, 1e-5, 1 + random.nextDouble()).logScale();
            case 2 -> real(name, 3, 3 + random.nextInt(4) * Math.ulp(3.0));
            case 3 -> real(name, 1.5, 1.5 + random.nextInt(4) * Math.ulp(1.5)).logScale();
            case 4 -> real(name, 0, 0.35).withStep(0.1);
            case 5 -> integer(name, 1, random.nextInt(1, 5)).logScale();
            case 6 -> integer(name, 2, 9).withStep(3);
            default -> choice(name, "a", true, 7);
        };
    }

    /** Lists a grid by brute force: every combination of all values, less the inactive ones and the duplicates. */
    private static Set<Point> listed(Space space, int points) {
        List<Map<String, Object>> rows = List.of(Map.of());
        for (Parameter parameter : space.parameters()) {
            boolean continuous = parameter.size() == Parameter.CONTINUOUS;
            List<Map<String, Object>> longer = new ArrayList<>();
            for (Map<String, Object> row : rows) {
                for (int i = 0; i < (continuous ? points : parameter.size()); i++) {
                    Map<String, Object> copy = new HashMap<>(row);
                    copy.put(
                            parameter.name(),
                            continuous ? parameter.fromUnit(i / (points - 1.0)) : parameter.valueAt(i));
                    longer.add(copy);
                }
            }
            rows = longer;
        }
        return rows.stream()
                .map(row -> space.point(parameter -> Objects.requireNonNull(row.get(parameter.name()))))
                .collect(Collectors.toSet());
    }

    @Property(seed = "1", tries = 300)
    void sizeAndMembershipAgreeWithTheListedGrid(@ForAll long seed, @ForAll @IntRange(min = 2, max = 5) int points) {
        Space space = randomSpace(new Random(seed));
        Set<Point> grid = listed(space, points);
        List<Point> suggested = Optimizers.grid(space, points).ask(ALL);
        assertThat(suggested).hasSize(grid.size());
        assertThat(Set.copyOf(suggested).equals(grid)).isTrue();
        assertThat(Optimizers.gridSize(space, points)).isEqualTo(grid.size());
        assertThat(grid).allMatch(point -> Optimizers.isOnGrid(space, points, point));
        assertThat(listed(space, points + 1))
                .allMatch(point -> Optimizers.isOnGrid(space, points, point) == grid.contains(point));
    }

    @Property(seed = "2", tries = 200)
    void resultsOffTheGridHideNoneOfItsPoints(@ForAll long seed, @ForAll @IntRange(min = 2, max = 5) int points) {
        Random random = new Random(seed);
        Space space = randomSpace(random);
        List<Point> told = new ArrayList<>(Optimizers.grid(space, points + 1).ask(40));
        told.addAll(Optimizers.random(space, seed).ask(10));
        told.addAll(Optimizers.grid(randomSpace(random), points).ask(10));
        Optimizer optimizer = Optimizers.grid(space, points);
        told.forEach(point -> optimizer.tell(point, 1));

        Set<Point> expected = new HashSet<>(listed(space, points));
        told.forEach(expected::remove);
        List<Point> suggested = optimizer.ask(ALL);
        assertThat(suggested).hasSize(expected.size());
        assertThat(Set.copyOf(suggested).equals(expected)).isTrue();
    }

    @Property(seed = "3", tries = 200)
    void withdrawnPointsComeBackInTheOrderOfTheGrid(@ForAll long seed) {
        Random random = new Random(seed);
        Space space = randomSpace(random);
        List<Point> all = Optimizers.grid(space, 3).ask(ALL);
        Optimizer optimizer = Optimizers.grid(space, 3);
        Set<Point> running = new HashSet<>(optimizer.ask(random.nextInt(all.size() + 1)));
        for (Point point : Optimizers.grid(space, 4).ask(60)) {
            if (running.add(point)) {
                optimizer.start(point);
            }
        }
        List<Point> withdrawn =
                running.stream().filter(point -> random.nextBoolean()).toList();
        withdrawn.forEach(optimizer::withdraw);
        withdrawn.forEach(running::remove);
        assertThat(optimizer.ask(ALL))
                .isEqualTo(
                        all.stream().filter(point -> !running.contains(point)).toList());
    }

    @Test
    void hugeGridsAreCountedExactly() {
        assertThat(Optimizers.gridSize(SearchFixtures.box(12), 10)).isEqualTo(1_000_000_000_000L);
        assertThat(Optimizers.gridSize(SearchFixtures.box(1000), Optimizers.MAX_GRID_POINTS))
                .isEqualTo(BigInteger.TEN.pow(8000));
        Space wide =
                Space.of(integer("n", 1, 1L << 50), choice("extra", 1, 2, 3).when("n", 5, 6));
        assertThat(Optimizers.gridSize(wide, 2)).isEqualTo((1L << 50) + 4);
        assertThat(Optimizers.gridSize(Space.of(real("x", 1, Math.nextUp(1.0))), Optimizers.MAX_GRID_POINTS))
                .isEqualTo(2);

        List<Parameter> chain = new ArrayList<>(List.of(choice("p0", true, false)));
        for (int j = 1; j < Space.MAX_PARAMETERS; j++) {
            chain.add(choice("p" + j, true, false).when("p" + (j - 1), true));
        }
        assertThat(Optimizers.gridSize(Space.of(chain), 2)).isEqualTo(Space.MAX_PARAMETERS + 1);
    }

    @Test
    void aPointOfAnotherSpaceIsNotOnTheGrid() {
        Space space = Space.of(real("x", 0, 1));
        assertThat(Optimizers.isOnGrid(space, 11, new Point(Map.of("x", 0.3)))).isTrue();
        assertThat(List.<Map<String, Object>>of(
                        Map.of("x", 0.35), Map.of("x", 2.0), Map.of("x", "a"), Map.of("x", 0.3, "y", 1), Map.of()))
                .noneMatch(values -> Optimizers.isOnGrid(space, 11, new Point(values)));
    }
}
