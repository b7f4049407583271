package org.blocktune.optimizer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.blocktune.optimizer.SearchFixtures.MIXED;
import static org.blocktune.optimizer.SearchFixtures.TRADE;
import static org.blocktune.optimizer.SearchFixtures.run;
import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What every optimizer promises. */
@ParameterizedClass
@ValueSource(strings = {"bayesian", "genetic", "random", "sobol", "grid"})
record OptimizerContractTest(String type) {
    private static final Space SIX = Space.of(choice("a", "x", "y"), choice("b", 1, 2, 3));

    /** About 1 point in 100 is allowed. */
    private static final Space CONSTRAINED = Space.of(MIXED.parameters().stream()
                    .map(parameter -> parameter.name().equals("width")
                            ? integer("width", 1, 100).logScale()
                            : parameter)
                    .toList())
            .where(point -> point.integer("width") % point.integer("layers") == 0 && point.real("dropout") < 0.035);

    private Optimizer create(Space space, Goal goal, long seed) {
        return create(space, Objectives.of(goal), seed);
    }

    private Optimizer create(Space space, Objectives objectives) {
        return create(space, objectives, 1);
    }

    private Optimizer create(Space space, Objectives objectives, long seed) {
        return switch (type) {
            case "bayesian" -> Optimizers.bayesian(space, objectives, seed);
            case "genetic" -> Optimizers.genetic(space, objectives, seed, 8);
            case "random" -> Optimizers.random(space, seed);
            case "sobol" -> Optimizers.sobol(space, seed);
            default -> Optimizers.grid(space, 5);
        };
    }

    private Optimizer create(Space space) {
        return create(space, Goal.MINIMIZE, 1);
    }

    @Test
    void staysInsideTheSpaceAndNeverRepeats() {
        assertThat(run(create(MIXED), 4, 60, SearchFixtures::mixedLoss))
                .hasSize(60)
                .doesNotHaveDuplicates()
                .allMatch(MIXED::contains);
    }

    @Test
    void theSeedDecidesThePoints() {
        List<Point> points = run(create(MIXED), 3, 25, SearchFixtures::mixedLoss);
        assertThat(run(create(MIXED), 3, 25, SearchFixtures::mixedLoss)).isEqualTo(points);
        List<Point> others = run(create(MIXED, Goal.MINIMIZE, 2), 3, 25, SearchFixtures::mixedLoss);
        assertThat(others.equals(points)).isEqualTo(type.equals("grid"));
    }

    @Test
    void maximizingIsMinimizingTheNegative() {
        assertThat(run(create(MIXED, Goal.MAXIMIZE, 1), 2, 25, point -> -SearchFixtures.mixedLoss(point)))
                .isEqualTo(run(create(MIXED), 2, 25, SearchFixtures::mixedLoss));
    }

    @Test
    void takesResultsInAnyOrder() {
        Optimizer optimizer = create(MIXED);
        List<Point> all = new ArrayList<>();
        for (int round = 0; round < 4; round++) {
            List<Point> burst = new ArrayList<>(optimizer.ask(9));
            all.addAll(burst);
            Collections.shuffle(burst, new Random(round));
            burst.subList(0, 7).forEach(point -> optimizer.tell(point, SearchFixtures.mixedLoss(point)));
        }
        assertThat(all).hasSize(36).doesNotHaveDuplicates().allMatch(MIXED::contains);
    }

    @Test
    void eightBlocksGetSixtyDifferentPointsOfAHundred() {
        Space space = Space.of(integer("a", 1, 10), integer("b", 1, 10));
        assertThat(run(create(space), 8, 60, SearchFixtures::bowl)).hasSize(60).doesNotHaveDuplicates();
    }

    @Test
    void endsOnlyWhenEveryPointIsTaken() {
        assertThat(run(create(SIX), 2, 100, point -> point.real("b")))
                .hasSize(6)
                .doesNotHaveDuplicates();
        assertThat(run(create(Space.of(real("fixed", 2, 2))), 2, 100, point -> 1))
                .hasSize(1);
        Space nested = Space.of(
                integer("rare", 1, 40).logScale().when("inner", "on"),
                choice("outer", true, false),
                choice("inner", "on", "off").when("outer", true));
        assertThat(run(create(nested), 3, 100, point -> point.has("rare") ? point.real("rare") : 5))
                .hasSize(42)
                .doesNotHaveDuplicates()
                .allMatch(nested::contains);
    }

    @Test
    void anOrderedChoiceIsSearchedAsTheRangeOfItsRanks() {
        List<Long> sizes = List.of(8L, 16L, 32L, 64L, 128L, 1000L);
        List<String> models = List.of("tiny", "small", "base", "large");
        Space ranks = Space.of(integer("size", 0, 5), integer("model", 0, 3), real("x", 0, 1));
        Space listed = Space.of(
                choice("size", sizes).inOrder(), choice("model", models).inOrder(), real("x", 0, 1));
        UnaryOperator<Point> toRanks = point -> new Point(Map.of(
                "size", sizes.indexOf(point.integer("size")),
                "model", models.indexOf(point.text("model")),
                "x", point.get("x")));
        assertThat(run(
                        create(listed),
                        3,
                        30,
                        point -> SearchFixtures.bowl(
                                ranks.normalize(toRanks.apply(point).values()))))
                .map(toRanks)
                .isEqualTo(run(create(ranks), 3, 30, SearchFixtures::bowl));
    }

    @Test
    void everyValueOfAnUnsortedListIsSuggestedAndCanBeWithdrawn() {
        Space space = Space.of(
                choice("a", 64, 0.5, 16, -1).inOrder(),
                choice("b", 3, 1, 2).inOrder().when("a", 64, 0.5));
        Optimizer optimizer = create(space);
        List<Point> all = optimizer.ask(100);
        assertThat(all).hasSize(8).doesNotHaveDuplicates().allMatch(space::contains);
        for (Point point : all) {
            optimizer.withdraw(point);
            assertThat(optimizer.ask(100)).containsExactly(point);
        }
    }

    @Test
    void suggestsOnlyAllowedPointsWhenOneInAHundredIs() {
        assertThat(run(create(CONSTRAINED), 4, 24, SearchFixtures::mixedLoss))
                .hasSize(24)
                .doesNotHaveDuplicates()
                .allMatch(CONSTRAINED::containsAllowed);
    }

    /** The first allows 1 point in 10,000. The second has no volume, so no draw hits it. */
    @Test
    void keepsSuggestingWhereAllowedPointsAreRare() {
        Space four = SearchFixtures.box(4);
        for (Space space : List.of(
                four.where(point -> Math.max(point.real("x0"), point.real("x1")) < 0.01),
                four.where(point -> point.real("x3") == 0.75))) {
            assertThat(run(create(space), 2, 9, SearchFixtures::bowl))
                    .hasSize(9)
                    .doesNotHaveDuplicates()
                    .allMatch(space::containsAllowed);
        }
    }

    @Test
    void findsEveryAllowedPointOfAFiniteSpaceAndThenEnds() {
        Space space = Space.of(integer("width", 1, 100).logScale(), integer("heads", 30, 49))
                .where(point -> point.integer("width") % point.integer("heads") == 0);
        Optimizer optimizer = create(space);
        // Four numbers of heads have three multiples up to 100, and sixteen have two.
        assertThat(run(optimizer, 3, 1000, SearchFixtures::bowl))
                .hasSize(44)
                .doesNotHaveDuplicates()
                .allMatch(space::containsAllowed);
        assertThat(optimizer.ask()).isEmpty();
    }

    @Test
    void endsWhereAConstraintLeavesFewPointsOrNone() {
        assertThat(create(SIX.where(point -> false)).ask()).isEmpty();
        Space space = Space.of(
                        choice("a", "x", "y"),
                        integer("n", 1, 3),
                        real("rate", 0, 1).when("a", "y"))
                .where(point -> !point.has("rate"));
        Optimizer optimizer = create(space);
        List<Point> all = optimizer.ask(100);
        assertThat(all).hasSize(3).doesNotHaveDuplicates().allMatch(space::containsAllowed);
        optimizer.withdraw(all.get(1));
        assertThat(optimizer.ask()).contains(all.get(1));
    }

    /** The constraint would throw at a point that lacks its parameter, or has a text there. */
    @Test
    void takesEarlierResultsThatTheConstraintsRefuseOrCannotJudge() {
        Space space = SearchFixtures.box(3).where(point -> point.real("x0") > 0.7);
        Optimizer optimizer = create(space);
        Optimizers.sobol(SearchFixtures.box(3), 1)
                .ask(16)
                .forEach(point -> optimizer.tell(point, SearchFixtures.bowl(point)));
        optimizer.observe(new Point(Map.of("x1", 0.5)), 0.5);
        optimizer.tell(new Point(Map.of("x0", "auto", "x1", 0.5, "x2", 0.5)), 0.5);
        Point refused = new Point(Map.of("x0", 0.0, "x1", 0.0, "x2", 0.0));
        List<Point> points = new ArrayList<>(optimizer.ask(2));
        optimizer.start(refused);
        optimizer.withdraw(refused);
        points.addAll(run(optimizer, 2, 8, SearchFixtures::bowl));
        assertThat(points).hasSize(10).doesNotHaveDuplicates().allMatch(space::containsAllowed);
    }

    @Test
    void aWithdrawnPointIsSuggestedAgain() {
        Optimizer optimizer = create(SIX);
        List<Point> all = optimizer.ask(100);
        optimizer.withdraw(all.get(2));
        assertThat(optimizer.ask(100)).containsExactly(all.get(2));
    }

    @Test
    void aPointThatRunsTwiceStaysTakenUntilBothTrialsAreWithdrawn() {
        Optimizer optimizer = create(SIX);
        Point twice = optimizer.ask(100).get(2);
        optimizer.start(twice);
        optimizer.withdraw(twice);
        assertThat(optimizer.ask()).isEmpty();
        optimizer.withdraw(twice);
        optimizer.withdraw(twice);
        assertThat(optimizer.ask(100)).containsExactly(twice);
    }

    @Test
    void aToldPointStaysTakenWhenItsRepeatIsWithdrawn() {
        Optimizer optimizer = create(SIX);
        List<Point> all = optimizer.ask(100);
        optimizer.tell(all.get(0), 1);
        optimizer.start(all.get(0));
        optimizer.withdraw(all.get(0));
        optimizer.start(all.get(1));
        optimizer.withdraw(all.get(1));
        optimizer.tellPruned(all.get(1), Reports.of(1, 1));
        optimizer.withdraw(all.get(1));
        assertThat(optimizer.ask()).isEmpty();
    }

    @Test
    void manyResultsAtOnePointDoNotStopTheSearch() {
        double[][] cycles = {{0.5}, {0.1, 0.9}, {0.2, Double.NaN}, {1, 1 + 1e-15}};
        for (double[] cycle : cycles) {
            Optimizer optimizer = create(SearchFixtures.box(2));
            List<Point> points = run(optimizer, 1, 12, SearchFixtures::bowl);
            for (int repeat = 0; repeat < 210; repeat++) {
                optimizer.start(points.get(3));
                optimizer.start(points.get(3));
                optimizer.tell(points.get(3), cycle[repeat % cycle.length]);
                if (repeat % 50 == 0) {
                    points.addAll(run(optimizer, 2, 2, SearchFixtures::bowl));
                }
            }
            assertThat(points).hasSize(22).doesNotHaveDuplicates().allMatch(SearchFixtures.box(2)::contains);
        }
    }

    @Test
    void aRebuiltOptimizerAgreesWithALiveOneWhenPointsRepeat() {
        resumed(MIXED).assertResumesExactlyWhenPointsRepeat();
    }

    @Test
    void neverRepeatsInHugeRangesAndChoices() {
        for (Parameter huge : List.of(
                integer("n", 1, 1L << 53).logScale(),
                integer("n", -(1L << 53), 1L << 53),
                real("n", 1, 1e6).withStep(1e-5).logScale(),
                choice("n", IntStream.range(0, 100_000).boxed().toList()))) {
            Space space = Space.of(huge);
            Optimizer optimizer = create(space);
            List<Point> points = new ArrayList<>(optimizer.ask(300));
            points.addAll(run(optimizer, 3, 15, point -> Math.abs(Math.log(Math.abs(point.real("n")) + 1) - 10)));
            assertThat(points).hasSize(315).doesNotHaveDuplicates().allMatch(space::contains);
        }
    }

    @Test
    void aResultWithARemovedParameterOrValueTakesNoPoint() {
        Space space = Space.of(choice("a", "x", "y"), choice("b", 1, 2).when("a", "y"));
        Optimizer optimizer = create(space);
        optimizer.tell(new Point(Map.of("a", "y", "b", 1, "removed", 5)), 1);
        optimizer.tell(new Point(Map.of("a", "x", "b", 3)), 1);
        assertThat(optimizer.ask(100)).hasSize(3);
    }

    @Test
    void startedAndToldPointsAreTakenButObservedOnesAreNot() {
        List<Point> all = create(SIX).ask(6);
        Optimizer optimizer = create(SIX);
        optimizer.start(all.get(0));
        optimizer.tell(all.get(1), 1);
        optimizer.tellPruned(all.get(2), Reports.of(1, 1));
        optimizer.observe(all.get(3), 2);
        assertThat(optimizer.ask(100)).containsExactlyInAnyOrderElementsOf(all.subList(3, 6));
    }

    @Test
    void keepsSuggestingAfterExtremeValues() {
        double max = Double.MAX_VALUE;
        double[][] cycles = {
            {Double.NaN},
            {7},
            {1, 2, Double.NaN, 3, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY},
            {0.1, 0.2, 1e300, 0.3},
            {max, -max, 0},
            {max, max, 1},
            {0, Double.MIN_VALUE, 1e-310},
            {0, 0, 0, 0, 0, 1}
        };
        for (double[] cycle : cycles) {
            int[] told = {0};
            assertThat(run(create(MIXED), 2, 24, point -> cycle[told[0]++ % cycle.length]))
                    .hasSize(24)
                    .doesNotHaveDuplicates()
                    .allMatch(MIXED::contains);
        }
    }

    @Test
    void takesPointsAndStatesFromAnotherSpace() {
        Space old = Space.of(
                real("lr", -0.1, 1),
                choice("solver", "sgd", "lion"),
                integer("gone", 0, 9),
                choice("layers", 3, "many"));
        Optimizer earlier = create(old);
        Optimizer optimizer = create(MIXED);
        for (Point point : run(earlier, 1, 20, point -> -point.real("lr"))) {
            optimizer.start(point);
            optimizer.tell(point, -point.real("lr"));
        }
        optimizer.observe(new Point(Map.of()), 0);
        optimizer.restore(earlier.state());
        optimizer.restore(new OptimizerState("other", Map.of("values", List.of(1.0))));
        assertThat(run(optimizer, 2, 15, SearchFixtures::mixedLoss)).hasSize(15).allMatch(MIXED::contains);
    }

    @Test
    void resumesExactlyAtEveryCut() {
        assertResumesExactly(MIXED, 1, 45, cut -> true);
        assertResumesExactly(MIXED, 5, 45, cut -> cut % 3 == 0);
    }

    @Test
    void resumesExactlyWithConstraints() {
        assertResumesExactly(CONSTRAINED, 3, 22, cut -> cut % 7 == 0);
        Space finite = Space.of(integer("a", 1, 12), integer("b", 1, 12))
                .where(point -> point.integer("a") % point.integer("b") == 0);
        assertResumesExactly(finite, 3, 35, cut -> cut % 4 == 0);
    }

    /** Some are at an end of their range, one is inactive at the others, and some parameters have none. */
    @Test
    void resumesExactlyWithDefaults() {
        Space space = MIXED.withDefaults(Map.of("lr", 0.2, "width", 1, "solver", "adam", "momentum", 0.9));
        assertResumesExactly(space, 3, 24, cut -> cut % 2 == 0);
    }

    @Test
    void defaultsHideNoPointAndBreakNoConstraint() {
        Space space = SIX.withDefaults(Map.of("a", "y", "b", 3));
        assertThat(run(create(space), 2, 100, point -> point.real("b")))
                .hasSize(6)
                .doesNotHaveDuplicates();
        Space refusingDefaults = space.where(point -> point.integer("b") < 3);
        assertThat(run(create(refusingDefaults), 2, 100, point -> point.real("b")))
                .hasSize(4)
                .doesNotHaveDuplicates()
                .allMatch(refusingDefaults::containsAllowed);
    }

    @Test
    void onlyTheSearchesThatLearnUseDefaults() {
        List<Point> points = create(MIXED.withDefaults(Map.of("dropout", 0.1))).ask(12);
        boolean learns = type.equals("bayesian") || type.equals("genetic");
        assertThat(points.equals(create(MIXED).ask(12))).isEqualTo(!learns);
        assertThat(points.get(0).real("dropout") == 0.1).isEqualTo(learns);
    }

    /** The Bayesian search bounds its points from 192 results, and refits there only every 32. */
    @Test
    void resumesExactlyInALongSearch() {
        Space space = Space.of(real("x0", 0, 1), real("x1", 0, 1), integer("x2", 0, 40));
        assertResumesExactly(space, 1, 340, cut -> cut % 37 == 0 || cut == 288 || cut == 289);
    }

    private void assertResumesExactly(Space space, int blocks, int trials, IntPredicate isCut) {
        resumed(space).assertResumesExactly(blocks, trials, isCut);
    }

    private ResumedSearch resumed(Space space) {
        boolean mixed = space.names().equals(MIXED.names());
        return new ResumedSearch(
                () -> create(space),
                point -> Evaluation.of(mixed ? SearchFixtures.mixedLoss(point) : SearchFixtures.bowl(point)));
    }

    @Test
    void resumesExactlyWithSeveralObjectivesAndAConstraint() {
        Space space = MIXED.withDefaults(Map.of("dropout", 0.1));
        new ResumedSearch(() -> create(space, TRADE), SearchFixtures::mixedTrade)
                .assertResumesExactly(3, 26, cut -> cut % 5 == 0);
    }

    /** The results are more than the Bayesian search holds. */
    @Test
    void resumesExactlyAfterManyResultsOfSeveralObjectives() {
        Space space = SearchFixtures.box(2);
        List<Point> earlier = Optimizers.sobol(space, 3).ask(221);
        Supplier<Optimizer> warm = () -> {
            Optimizer optimizer = create(space, TRADE);
            earlier.forEach(point -> optimizer.observe(point, SearchFixtures.boxTrade(point)));
            return optimizer;
        };
        new ResumedSearch(warm, SearchFixtures::boxTrade).assertResumesExactly(1, 6, cut -> cut == 2 || cut == 5);
    }

    @Test
    void findsEveryPointWhateverTheObjectivesAndConstraintsAre() {
        double max = Double.MAX_VALUE;
        double infinity = Double.POSITIVE_INFINITY;
        double[][] values = {
            {7}, {0.1, 0.2, 1e300, 0.3}, {max, -max, 0}, {0, Double.MIN_VALUE, 1e-310}, {3, 1, 4, 1, 5, Double.NaN}
        };
        double[][] amounts = {
            {0}, {1}, {1, -1}, {0, 0, 2}, {infinity, -infinity, -1}, {max, -max, Double.MIN_VALUE}, {1, 2, 3}
        };
        Space space = Space.of(integer("a", 1, 4), choice("b", "x", "y", "z"));
        for (int round = 0; round < 2 * amounts.length; round++) {
            int first = round;
            int goals = 1 + round % Objectives.MAX_GOALS;
            int[] told = {0};
            Optimizer optimizer = create(space, new Objectives(Collections.nCopies(goals, Goal.MINIMIZE), 1));
            assertThat(SearchFixtures.evaluate(optimizer, 2, 100, point -> {
                        int trial = told[0]++;
                        return Evaluation.of(IntStream.range(first, first + goals)
                                        .mapToDouble(j ->
                                                values[j % values.length][trial % values[j % values.length].length])
                                        .toArray())
                                .withConstraints(amounts[first / 2][trial % amounts[first / 2].length]);
                    }))
                    .hasSize(12)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aLoneNanIsAFailureAndOnlyASearchThatLearnsRefusesAWrongLength() {
        Optimizer optimizer = create(SIX, TRADE);
        List<Point> points = optimizer.ask(3);
        optimizer.tell(points.get(0), Double.NaN);
        optimizer.tellPruned(points.get(1), Evaluation.of(Double.NaN, 2), Reports.of(1, 1));
        Point last = points.get(2);
        List<ThrowingCallable> wrong = List.of(
                () -> optimizer.tell(last, 1),
                () -> optimizer.tell(last, Evaluation.of()),
                () -> optimizer.observe(last, Evaluation.of(1, 2)),
                () -> optimizer.tellPruned(last, Evaluation.of(1, 2, 3), Reports.NONE));
        if (type.equals("bayesian") || type.equals("genetic")) {
            wrong.forEach(call -> assertThatIllegalArgumentException()
                    .isThrownBy(call)
                    .withMessageContaining("2 objective(s) and 1 constraint(s)"));
        } else {
            wrong.forEach(call -> assertThatCode(call).doesNotThrowAnyException());
        }
        assertThat(optimizer.ask(100)).hasSize(3);
    }
}
