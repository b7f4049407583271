package org.blocktune.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.real;

import java.util.List;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;

/** The searches that need no results. */
class ModelFreeSearchTest {
    @Test
    void gridGoesInOrderAndSkipsInactiveParameters() {
        Space space = Space.of(
                choice("solver", "adam", "sgd"),
                real("lr", 1e-3, 1e-1).logScale().when("solver", "sgd"));
        assertThat(Optimizers.grid(space, 3).ask(100))
                .extracting(point -> point.values().toString())
                .containsExactly(
                        "{solver=adam}", "{solver=sgd, lr=0.001}", "{solver=sgd, lr=0.01}", "{solver=sgd, lr=0.1}");
    }

    @Test
    void aHugeGridIsNotListed() {
        assertThat(Optimizers.grid(SearchFixtures.box(Space.MAX_PARAMETERS), 5).ask(3))
                .hasSize(3);
    }

    @Test
    void sobolPutsOnePointInEachCell() {
        List<Point> points = Optimizers.sobol(SearchFixtures.box(12), 3).ask(64);
        for (String name : SearchFixtures.box(12).names()) {
            assertThat(points)
                    .extracting(point -> (int) (64 * point.real(name)))
                    .doesNotHaveDuplicates();
        }
        assertThat(points)
                .extracting(point -> List.of((int) (8 * point.real("x0")), (int) (8 * point.real("x1"))))
                .doesNotHaveDuplicates();
    }

    @Test
    void repeatsSkipNoSobolPoint() {
        Optimizer optimizer = Optimizers.sobol(SearchFixtures.box(2), 3);
        for (Point expected : Optimizers.sobol(SearchFixtures.box(2), 3).ask(16)) {
            assertThat(optimizer.ask()).contains(expected);
            optimizer.tell(expected, 1);
            optimizer.start(expected);
        }
    }

    @Test
    void bayesianStartsAtTheCentre() {
        Point first = Optimizers.bayesian(SearchFixtures.box(2), Goal.MINIMIZE, 1)
                .ask()
                .orElseThrow();
        assertThat(first.values().values()).containsOnly(0.5);
    }

    @Test
    void refusesSettingsThatCannotWork() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Optimizers.grid(SearchFixtures.MIXED, 1))
                .withMessageContaining("points");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Optimizers.genetic(SearchFixtures.MIXED, Goal.MINIMIZE, 1, 1))
                .withMessageContaining("population");
    }
}
