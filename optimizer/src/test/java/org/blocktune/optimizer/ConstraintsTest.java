package org.blocktune.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.blocktune.optimizer.SearchFixtures.box;
import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.blocktune.optimizer.space.SpaceException;
import org.junit.jupiter.api.Test;

/** What is particular to one optimizer, or to none. {@link OptimizerContractTest} has what they all promise. */
class ConstraintsTest {
    @Test
    void aGridHasTheAllowedPointsInTheWrittenOrder() {
        Space free = Space.of(
                choice("width", 96, 32, 48).inOrder(), choice("heads", 6, 4).inOrder(), real("x", 0, 1));
        Space space = free.where(point -> point.integer("width") % point.integer("heads") == 0);
        List<Point> all = Optimizers.grid(free, 2).ask(100);
        List<Point> allowed = Optimizers.grid(space, 2).ask(100);
        assertThat(allowed)
                .extracting(point -> point.integer("width"))
                .containsExactly(96L, 96L, 96L, 96L, 32L, 32L, 48L, 48L, 48L, 48L);
        assertThat(all).filteredOn(space::allows).isEqualTo(allowed);
        assertThat(all)
                .filteredOn(point -> Optimizers.isOnGrid(space, 2, point))
                .isEqualTo(allowed);
        assertThat(Optimizers.gridSize(space, 2)).isEqualTo(10);
    }

    @Test
    void aGridPastTheLimitIsRefusedBeforeAnyPointIsTested() {
        Space space = Space.of(integer("a", 1, 1000), integer("b", 0, 1000)).where(point -> {
            throw new AssertionError("tested " + point);
        });
        assertThatThrownBy(() -> Optimizers.gridSize(space, 5))
                .isInstanceOf(SpaceException.class)
                .hasMessageContainingAll("1,001,000 combinations", "limit is 1,000,000");
        assertThatThrownBy(() -> Optimizers.grid(space, 5)).isInstanceOf(SpaceException.class);
    }

    @Test
    void sobolSuggestsTheAllowedPointsOfItsSequence() {
        Space space = box(3).where(point -> point.real("x0") + point.real("x1") < 0.3);
        List<Point> allowed = Optimizers.sobol(box(3), 4).ask(1024).stream()
                .filter(space::allows)
                .toList();
        assertThat(Optimizers.sobol(space, 4).ask(allowed.size()))
                .hasSizeGreaterThan(30)
                .isEqualTo(allowed);
    }

    @Test
    void theOneAllowedPointOfAFiniteSpaceIsFound() {
        Point only = new Point(Map.of("a", 2999, "b", 17));
        Space space = Space.of(
                        integer("a", 1, 3000).logScale(), integer("b", 1, 20).logScale())
                .where(only::equals);
        assertThat(Optimizers.findAllowed(space)).contains(only);
    }

    @Test
    void aPointUnderATightBudgetIsFound() {
        Space space = box(30).where(point ->
                point.values().keySet().stream().mapToDouble(point::real).sum() <= 1);
        assertThat(Optimizers.findAllowed(space))
                .hasValueSatisfying(
                        point -> assertThat(space.containsAllowed(point)).isTrue());
    }

    @Test
    void noPointIsFoundWhereNoneIsAllowed() {
        assertThat(Optimizers.findAllowed(Space.of(integer("a", 1, 9)).where(point -> point.integer("a") > 9)))
                .isEmpty();
        Space reals = box(1).where(point -> point.real("x0") > 1);
        assertThat(Optimizers.findAllowed(reals)).isEmpty();
        assertThat(Optimizers.random(reals, 1).ask()).isEmpty();
    }

    /** One order of 12 numbers in 479 million is rising. The first of 12 sorted uniform numbers averages 1/13. */
    @Test
    void randomSpreadsOverARegionThatNoDrawHits() {
        Space space = box(12).where(point ->
                IntStream.range(1, 12).allMatch(i -> point.real("x" + (i - 1)) < point.real("x" + i)));
        assertThat(Optimizers.findAllowed(space))
                .hasValueSatisfying(point -> assertThat(space.allows(point)).isTrue());
        List<Point> points = Optimizers.random(space, 1).ask(40);
        assertThat(points).hasSize(40).allMatch(space::containsAllowed);
        assertThat(points.stream()
                        .mapToDouble(point -> point.real("x0"))
                        .average()
                        .orElseThrow())
                .isBetween(0.04, 0.12);
        assertThat(points).anyMatch(point -> point.real("x5") < 0.35).anyMatch(point -> point.real("x5") > 0.6);
    }

    @Test
    void aDefaultOrARunningPointShowsWhereTheAllowedPointsAre() {
        Map<String, Object> known = Map.of("x0", 0.31234, "x1", 0.77777);
        Space space = box(2).where(point -> Math.hypot(point.real("x0") - 0.31234, point.real("x1") - 0.77777) < 1e-5);
        assertThat(Optimizers.findAllowed(space.withDefaults(known))).contains(new Point(known));
        Optimizer optimizer = Optimizers.random(space, 1);
        optimizer.start(new Point(known));
        assertThat(optimizer.ask(5)).hasSize(5).allMatch(space::containsAllowed);
    }
}
