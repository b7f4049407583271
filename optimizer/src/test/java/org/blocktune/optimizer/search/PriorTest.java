package org.blocktune.optimizer.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.blocktune.optimizer.search.Observation.Kind;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;

class PriorTest {
    private static final Space LINE = Space.of(real("x", 0, 1)).withDefaults(Map.of("x", 0.0));

    private static List<Point> evenDraws(Prior prior) {
        return IntStream.range(0, 1000)
                .mapToObj(i -> prior.select(j -> (i + 0.5) / 1000))
                .toList();
    }

    private static Point at(double x) {
        return new Point(Map.of("x", x));
    }

    @Test
    void drawsGatherAtTheDefaultsAndReachEveryValue() {
        Space space = Space.of(
                        real("lr", 1e-4, 1).logScale(),
                        integer("two", 0, 1),
                        choice("solver", "a", "b", "c", "d"),
                        real("free", 0, 1))
                .withDefaults(Map.of("lr", 1e-4, "two", 1, "solver", "c"));
        List<Point> draws = evenDraws(new Prior(new UnitCube(space)));
        assertThat(draws).allMatch(space::contains);
        // One deviation is a factor of ten here, and holds 68.3% of a half-normal.
        assertThat(draws).filteredOn(point -> point.real("lr") < 1e-3).hasSize(683);
        assertThat(draws).filteredOn(point -> point.integer("two") == 0).hasSizeBetween(150, 250);
        assertThat(draws).filteredOn(point -> point.text("solver").equals("c")).hasSize(625);
        assertThat(draws).filteredOn(point -> point.text("solver").equals("d")).hasSize(125);
        assertThat(draws).filteredOn(point -> point.real("free") < 0.3).hasSize(300);
    }

    @Test
    void anInactiveParameterCountsAsItsMeanDensity() {
        Space space = Space.of(choice("on", false, true), real("x", 0, 1).when("on", true))
                .withDefaults(Map.of("x", 0.2));
        Prior prior = new Prior(new UnitCube(space));
        double mean = IntStream.range(0, 1000)
                .mapToDouble(i -> Math.exp(prior.logDensity(new double[] {1, (i + 0.5) / 1000})))
                .average()
                .orElseThrow();
        assertThat(Math.exp(prior.logDensity(new double[] {0, Double.NaN}))).isCloseTo(mean, within(1e-6));
    }

    @Test
    void trustIsTheShareOfResultsThatDoNotBeatTheDefaults() {
        Observations observations = new Observations(new UnitCube(LINE), 1);
        observations.add(at(0.1), Kind.COMPLETE, 1, 0, LearningCurve.EMPTY, false);
        assertThat(observations.trustInDefaults()).isEqualTo(1);
        observations.add(at(0), Kind.COMPLETE, 2, 0, LearningCurve.EMPTY, false);
        assertThat(observations.trustInDefaults()).isEqualTo(0.5);
        observations.add(at(0.2), Kind.COMPLETE, 2, 0, LearningCurve.EMPTY, false);
        observations.add(at(0.3), Kind.FAILED, Double.NaN, 0, LearningCurve.EMPTY, false);
        assertThat(observations.trustInDefaults()).isEqualTo(0.75);
    }

    @Test
    void theDesignLeavesDefaultsThatFailed() {
        Observations untried = new Observations(new UnitCube(LINE), 1);
        Observations failed = new Observations(new UnitCube(LINE), 1);
        failed.add(at(0), Kind.FAILED, Double.NaN, 0, LearningCurve.EMPTY, false);
        IntStream.rangeClosed(1, 19)
                .forEach(i -> failed.add(at(i / 20.0), Kind.COMPLETE, 1, 0, LearningCurve.EMPTY, false));
        // A uniform point averages 0.5, and one from this prior 0.2.
        assertThat(meanOfDesign(untried)).isCloseTo(0.35, within(0.04));
        assertThat(meanOfDesign(failed)).isCloseTo(0.5, within(0.04));
    }

    private static double meanOfDesign(Observations observations) {
        InitialDesign design = new InitialDesign(observations, new SobolSearch(observations), false);
        double sum = 0;
        for (int i = 0; i < 256; i++) {
            Point point = design.next(observations.random(i)).orElseThrow();
            observations.start(point);
            sum += point.real("x");
        }
        return sum / 256;
    }
}
