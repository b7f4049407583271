package org.blocktune.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.optimizer.SearchFixtures.TRADE;
import static org.blocktune.optimizer.SearchFixtures.evaluate;

import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** How well the searches that learn do with several objectives, and with constraints on results. */
@ParameterizedClass
@CsvSource({"bayesian, 24", "genetic, 240"})
record FrontSearchTest(String type, int trials) {
    private static final Space SQUARE = SearchFixtures.box(2);
    private static final Objectives CONSTRAINED = Objectives.of(Goal.MINIMIZE).withConstraints(1);

    private Optimizer create(Objectives objectives) {
        return type.equals("bayesian")
                ? Optimizers.bayesian(SQUARE, objectives, 1)
                : Optimizers.genetic(SQUARE, objectives, 1, 12);
    }

    /** The share of the best front's hypervolume, which is the integral of √x from 0.2 to 1. */
    private static double coverage(List<Point> points) {
        List<double[]> losses = points.stream()
                .map(SearchFixtures::boxTrade)
                .filter(Evaluation::isFeasible)
                .map(result -> new double[] {result.values()[0], -result.values()[1]})
                .toList();
        return Hypervolume.of(losses, new double[] {1, 0}) / (2 * (1 - Math.pow(0.2, 1.5)) / 3);
    }

    @Test
    void coversTheFrontWhateverTheScales() {
        List<Point> points = evaluate(create(TRADE), 3, trials, SearchFixtures::boxTrade);
        assertThat(coverage(points)).isGreaterThan(0.93);
        // Powers of two leave the rounding as it is.
        Objectives minimized = Objectives.of(Goal.MINIMIZE, Goal.MINIMIZE).withConstraints(1);
        assertThat(evaluate(create(minimized), 3, trials, point -> {
                    Evaluation plain = SearchFixtures.boxTrade(point);
                    return Evaluation.of(0x1p40 * plain.values()[0], -0x1p-30 * plain.values()[1])
                            .withConstraints(0x1p70 * plain.constraints()[0]);
                }))
                .isEqualTo(points);
    }

    /** The outlier is the best in the first objective, so it stays on the front. */
    @Test
    void coversTheFrontDespiteAnOutlier() {
        for (double outlier : new double[] {-1e4, -1e200}) {
            Optimizer optimizer = create(TRADE);
            optimizer.tell(at(0.2, 0.9), Evaluation.of(0.19, outlier).withConstraints(outlier));
            assertThat(coverage(evaluate(optimizer, 3, trials, SearchFixtures::boxTrade)))
                    .isGreaterThan(0.9);
        }
    }

    /** A disc of 0.8% of the square is feasible, and its best point is at 0.75. */
    @Test
    void findsASmallFeasibleRegionAndItsBestPoint() {
        Function<Point, Evaluation> disc = point -> Evaluation.of(point.real("x0"))
                .withConstraints(Math.hypot(point.real("x0") - 0.8, point.real("x1") - 0.15) - 0.05);
        assertThat(best(evaluate(create(CONSTRAINED), 2, trials, disc), disc)).isLessThan(0.765);
    }

    /** The best feasible point has a loss of 0.09. */
    @Test
    void learnsABoundaryFromAmountsOfAnyKind() {
        for (DoubleUnaryOperator amount : List.<DoubleUnaryOperator>of(
                gap -> gap > 0 ? 1 : -1,
                gap -> Math.max(0, gap),
                gap -> Math.expm1(30 * gap),
                gap -> gap > 0 ? Double.POSITIVE_INFINITY : gap)) {
            Function<Point, Evaluation> result = point -> Evaluation.of(SearchFixtures.bowl(point))
                    .withConstraints(amount.applyAsDouble(0.6 - point.real("x0")));
            assertThat(best(evaluate(create(CONSTRAINED), 2, trials, result), result))
                    .isLessThan(0.12);
        }
    }

    /** Neither kind of trial gives the second objective, so only its ending can keep the search away. */
    @Test
    void leavesRegionsWhereTrialsFailOrArePruned() {
        Optimizer optimizer = create(TRADE);
        int lost = 0;
        for (int trial = 0; trial < trials; trial++) {
            Point point = optimizer.ask().orElseThrow();
            double x1 = point.real("x1");
            if (x1 > 0.7) {
                optimizer.tell(point, Double.NaN);
            } else if (x1 < 0.15) {
                optimizer.tellPruned(point, Reports.of(1, 5 + point.real("x0")));
            } else {
                optimizer.tell(point, SearchFixtures.boxTrade(point));
            }
            lost += trial >= trials / 2 && (x1 > 0.7 || x1 < 0.15) ? 1 : 0;
        }
        // Uniform points would lose 45% of the second half.
        assertThat(lost).isLessThanOrEqualTo(trials / 8);
    }

    @Test
    void ignoresTheStateOfOtherObjectives() {
        Optimizer earlier = create(TRADE);
        evaluate(earlier, 1, 7, SearchFixtures::boxTrade);
        for (Objectives other : List.of(
                TRADE.withConstraints(0),
                Objectives.of(Goal.MINIMIZE),
                Objectives.of(Goal.MINIMIZE, Goal.MINIMIZE).withConstraints(1))) {
            Optimizer optimizer = create(other);
            optimizer.restore(earlier.state());
            assertThat(optimizer.state().numbers()).isEmpty();
        }
    }

    private static Point at(double x0, double x1) {
        return new Point(Map.of("x0", x0, "x1", x1));
    }

    private static double best(List<Point> points, Function<Point, Evaluation> evaluate) {
        return points.stream()
                .map(evaluate)
                .filter(Evaluation::isFeasible)
                .mapToDouble(result -> result.values()[0])
                .min()
                .orElse(Double.POSITIVE_INFINITY);
    }
}
