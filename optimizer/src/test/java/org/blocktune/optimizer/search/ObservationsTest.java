package org.blocktune.optimizer.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.optimizer.space.Parameter.integer;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;

class ObservationsTest {
    private static final Space SPACE = Space.of(integer("n", 0, 20_000));

    private long lookups;

    private final Observations observations = new Observations(new UnitCube(SPACE), 1) {
        @Override
        public boolean isTaken(Point point) {
            lookups++;
            return super.isTaken(point);
        }

        @Override
        public boolean isTaken(double[] x) {
            lookups++;
            return super.isTaken(x);
        }
    };

    private static Point point(int n) {
        return new Point(Map.of("n", n));
    }

    private Point ask(Strategy strategy) {
        Point point = strategy.next(observations.random(observations.taken())).orElseThrow();
        observations.start(point);
        return point;
    }

    @Test
    void eachResultIsKeptAndEndsOneTrial() {
        observations.start(point(0));
        observations.start(point(0));
        observations.add(point(0), Observation.Kind.COMPLETE, 1, 0, LearningCurve.EMPTY, false);
        assertThat(observations.latestRunning(9)).containsExactly(new double[] {0});
        observations.add(point(0), Observation.Kind.PRUNED, 2, 1, LearningCurve.EMPTY, false);
        assertThat(observations.latestRunning(9)).isEmpty();
        assertThat(observations.results()).extracting(Observation::loss).containsExactly(1.0, 2.0);
        assertThat(observations.taken()).isOne();
    }

    @Test
    void theLatestRunningPointsComeOldestFirst() {
        Stream.of(20_000, 0, 10_000, 5000).map(ObservationsTest::point).forEach(observations::start);
        observations.withdraw(point(10_000));
        assertThat(observations.latestRunning(2)).containsExactly(new double[] {0}, new double[] {0.25});
    }

    @Test
    void aGridLooksAtEachOpenOrWithdrawnPointAFewTimes() {
        Strategy grid = new GridSearch(observations, new Grid(SPACE, 2));
        List<Point> open = Stream.generate(() -> ask(grid)).limit(5000).toList();
        assertThat(lookups).isEqualTo(5000);
        open.forEach(observations::withdraw);
        assertThat(Stream.generate(() -> ask(grid)).limit(5001).toList()).startsWith(open.toArray(Point[]::new));
        assertThat(lookups).isLessThanOrEqualTo(3 * 5001);
    }

    /** The last points of a space are found by a grid, after 64 draws each. */
    @Test
    void randomPointsFillASpaceWithBoundedWorkForEach() {
        Strategy random = RandomSearch.of(observations);
        List<Point> open = Stream.generate(() -> ask(random)).limit(20_001).toList();
        for (Point point : open.subList(0, 2000)) {
            observations.withdraw(point);
            assertThat(ask(random)).isEqualTo(point);
        }
        assertThat(lookups).isLessThan(20 * 22_001);
    }
}
