package org.blocktune.cli.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import org.blocktune.cli.advice.Advice.Kind;
import org.blocktune.cli.inspect.FakeSweep;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.space.Point;
import org.junit.jupiter.api.Test;

class AdviceTest {
    private static final ToDoubleFunction<Point> BOWL =
            p -> square(p.real("x") - 0.5) + square(p.real("y") - 0.5) + square(p.real("z") - 0.5);

    private static double square(double x) {
        return x * x;
    }

    private static FakeSweep cube() {
        return FakeSweep.cube("");
    }

    private static Point point(double x, double y, double z) {
        return new Point(Map.of("x", x, "y", y, "z", z));
    }

    private static List<String> said(Kind kind, FakeSweep sweep) {
        return Advice.from(sweep.survey().evidence()).stream()
                .filter(advice -> advice.kind() == kind)
                .map(Advice::text)
                .toList();
    }

    @Test
    void theBestCrowdABound() {
        assertThat(said(Kind.BOUND, cube().random(100, p -> p.real("x"))))
                .singleElement()
                .asString()
                .contains("x at or near its lower bound, 0.");
        assertThat(said(Kind.BOUND, FakeSweep.cube(", 'goal': 'maximize'").random(100, p -> p.real("x"))))
                .singleElement()
                .asString()
                .contains("upper bound, 1.");
    }

    /** Sixty trials along x, of which all but the best few are pruned. */
    private static FakeSweep pruned(int complete, double optimum) {
        FakeSweep sweep = cube();
        Random random = new Random(1);
        for (int i = 0; i < 60; i++) {
            double distance = Math.abs(i - 60 * optimum);
            TrialState state = distance < complete ? TrialState.COMPLETE : TrialState.PRUNED;
            sweep.add(
                    state,
                    point(i / 60.0, random.nextDouble(), random.nextDouble()).values(),
                    distance,
                    null);
        }
        return sweep;
    }

    @Test
    void prunedTrialsAreEvidenceForABoundButNeverAmongTheBest() {
        assertThat(said(Kind.BOUND, pruned(8, 0))).singleElement().asString().startsWith("The 5 best trials have x");
        assertThat(said(Kind.UNIMPORTANT, pruned(8, 0))).isEmpty();
        assertThat(said(Kind.BOUND, pruned(4, 0))).isEmpty();
        assertThat(said(Kind.BOUND, pruned(8, 0.5))).isEmpty();
    }

    @Test
    void aBoundIsJudgedOnTheParametersOwnScale() {
        String space = "{'trials': 9, 'space': {'lr': {'type': 'real', 'low': 1e-6, 'high': 1, 'log': true}}}";
        assertThat(said(Kind.BOUND, new FakeSweep(space).random(100, p -> square(Math.log10(p.real("lr")) + 3))))
                .isEmpty();
        assertThat(said(Kind.BOUND, new FakeSweep(space).random(100, p -> p.real("lr"))))
                .hasSize(1);
    }

    @Test
    void noBoundForAnOptimumInsideOrForFewTrials() {
        assertThat(said(Kind.BOUND, cube().random(100, BOWL))).isEmpty();
        assertThat(said(Kind.BOUND, cube().random(400, p -> square(p.real("x") - 0.1))))
                .isEmpty();
        assertThat(said(Kind.BOUND, cube().random(15, p -> p.real("x")))).isEmpty();
    }

    @Test
    void noBoundWhereTheSearchParkedAParameterWithNoEffect() {
        assertThat(said(
                        Kind.BOUND,
                        cube().chosen(
                                        100,
                                        r -> point(r.nextDouble(), r.nextInt(20) == 0 ? r.nextDouble() : 1, 0.5),
                                        p -> square(p.real("x") - 0.5))))
                .isEmpty();
    }

    @Test
    void aParameterDoesNotMatter() {
        assertThat(said(Kind.UNIMPORTANT, cube().random(150, p -> p.real("x") + p.real("y"))))
                .singleElement()
                .asString()
                .startsWith("z makes almost no difference");
    }

    @Test
    void noParameterIsDismissedWhenAllMatterOrTheModelIsPoorOrTrialsAreFew() {
        Random noise = new Random(1);
        assertThat(said(Kind.UNIMPORTANT, cube().random(150, BOWL))).isEmpty();
        assertThat(said(Kind.UNIMPORTANT, cube().random(150, p -> p.real("x") + noise.nextGaussian())))
                .isEmpty();
        assertThat(said(Kind.UNIMPORTANT, cube().random(40, p -> p.real("x")))).isEmpty();
    }

    @Test
    void aParameterThatTheSearchSettledOnIsNotDismissed() {
        assertThat(said(
                        Kind.UNIMPORTANT,
                        cube().chosen(
                                        150,
                                        r -> point(r.nextDouble(), r.nextDouble(), 0.5 + 0.001 * r.nextDouble()),
                                        BOWL)))
                .isEmpty();
    }

    @Test
    void aParameterThatMakesTrialsFailIsNotDismissed() {
        FakeSweep sweep = cube().random(150, p -> p.real("z") > 0.85 ? Double.NaN : p.real("x") + p.real("y"));
        assertThat(said(Kind.UNIMPORTANT, sweep)).isEmpty();
    }

    @Test
    void failuresGatherInARegion() {
        assertThat(said(Kind.FAILING_REGION, cube().random(60, p -> p.real("y") > 0.8 ? Double.NaN : 1)))
                .singleElement()
                .asString()
                .matches("(\\d+) of the \\1 trials with y >= 0.8\\d* failed, against 0 of .*");
        assertThat(said(
                        Kind.FAILING_REGION,
                        cube().random(300, p -> p.real("x") > 0.6 && p.real("z") < 0.3 ? Double.NaN : 1)))
                .singleElement()
                .asString()
                .contains("x >= 0.6", "z <= 0.2", " and ");
    }

    @Test
    void failuresGatherOnAChoice() {
        FakeSweep sweep =
                new FakeSweep("{'trials': 9, 'space': {'solver': {'type': 'choice', 'values': ['a', 'b', 'c']}}}");
        assertThat(said(
                        Kind.FAILING_REGION,
                        sweep.random(40, p -> p.text("solver").equals("b") ? Double.NaN : 1)))
                .singleElement()
                .asString()
                .contains("with solver = b failed");
    }

    @Test
    void failuresGatherOnAHost() {
        FakeSweep sweep = cube();
        sweep.random(40, p -> sweep.size() % 4 == 2 ? Double.NaN : 1);
        assertThat(said(Kind.FAILING_HOST, sweep))
                .singleElement()
                .asString()
                .startsWith("10 of the 10 trials on host node2 failed, against 0 of the other 30.");
        assertThat(said(Kind.FAILING_REGION, sweep)).isEmpty();
    }

    @Test
    void scatteredFailuresBlameNothing() {
        for (int seed = 0; seed < 30; seed++) {
            Random luck = new Random(1000 + 77L * seed);
            FakeSweep sweep = cube().seed(seed).random(80, p -> luck.nextInt(4) == 0 ? Double.NaN : 1);
            assertThat(said(Kind.FAILING_REGION, sweep)).isEmpty();
            assertThat(said(Kind.FAILING_HOST, sweep)).isEmpty();
        }
        assertThat(Advice.from(cube().random(80, p -> Double.NaN).survey().evidence()))
                .isEmpty();
    }

    private static FakeSweep stalled(String otherKeys) {
        return FakeSweep.cube(otherKeys)
                .complete(point(0.5, 0.5, 0.5).values(), 0)
                .random(79, BOWL);
    }

    @Test
    void theSearchHasFlattened() {
        assertThat(said(Kind.FLAT, stalled("")))
                .singleElement()
                .asString()
                .contains("the last 40 trials found nothing better than trial 0");
    }

    @Test
    void noFlatteningWhileItGainsOnEitherScaleOrCannotGoOn() {
        FakeSweep tinyLoss = cube().complete(point(0, 0, 0).values(), 1e-3).random(70, p -> 1 + p.real("x"));
        assertThat(said(Kind.FLAT, tinyLoss)).hasSize(1);
        assertThat(said(Kind.FLAT, tinyLoss.complete(point(0, 0, 1).values(), 1e-6)))
                .isEmpty();
        FakeSweep accuracy = FakeSweep.cube(", 'goal': 'maximize'").random(70, p -> 0.98 + 0.01 * p.real("x"));
        assertThat(said(Kind.FLAT, accuracy.complete(point(0, 0, 1).values(), 0.995)))
                .isEmpty();
        assertThat(said(Kind.FLAT, stalled(", 'optimizer': 'grid'"))).isEmpty();
        assertThat(said(Kind.FLAT, stalled("").stopped(StopReason.EXHAUSTED))).isEmpty();
    }

    @Test
    void equalResultsGetOnlyTheirOwnAdvice() {
        assertThat(Advice.from(cube().random(80, p -> 3).survey().evidence()))
                .extracting(Advice::kind)
                .containsExactly(Kind.CONSTANT);
        assertThat(said(Kind.CONSTANT, cube().random(80, BOWL))).isEmpty();
        assertThat(said(Kind.CONSTANT, cube().random(3, p -> 3))).isEmpty();
    }
}
