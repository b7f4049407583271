package org.blocktune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.blocktune.coordinator.scheduler.OptimizerCommand;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.sweep.Estimate;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.SearchPlan;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Pruners;
import org.blocktune.optimizer.space.Point;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepeatsTest {
    private static final ToDoubleFunction<Attempt> NOISY =
            attempt -> x(attempt) + new SplittableRandom(attempt.seed() + Double.hashCode(x(attempt))).nextGaussian();

    private final CoreHarness sweep = new CoreHarness();

    @Test
    void everyPointRunsOnTheSameSeedsAndTheOptimizerLearnsItsMean() {
        sweep.plan = plan(3, null);
        sweep.first = List.of(at(0.25), at(0.5));
        double[][] values = {{0, 5, 7}, {1, 2, 3}};
        play(sweep.launch(2, 8), attempt -> values[attempt.trial() / 3][attempt.repeat()]);

        assertThat(sweep.reason).isEqualTo(StopReason.BUDGET);
        List<TrialRecord> trials = sweep.state.trials();
        assertThat(trials).extracting(TrialRecord::pointId).containsExactly(0, 0, 0, 3, 3, 3);
        assertThat(seeds(trials.subList(0, 3))).doesNotHaveDuplicates().isEqualTo(seeds(trials.subList(3, 6)));
        assertThat(told()).containsExactly(4.0, 2.0);
        assertThat(sweep.history().best()).map(TrialRecord::id).hasValue(3);
        assertThat(sweep.history().estimate()).hasValue(new Estimate(2, Math.sqrt(1.0 / 3), 3, false));
    }

    @Test
    void aFailedRepeatFailsItsPointWhoseOtherRunsDoNotStart() {
        sweep.plan = plan(3, null);
        play(sweep.launch(1, 6), attempt -> attempt.trial() == 1 ? Double.NaN : attempt.trial());
        assertThat(sweep.state.trials()).extracting(TrialRecord::pointId).containsExactly(0, 0, 2, 2, 2);
        assertThat(told()).containsExactly(null, 3.0);
        assertThat(sweep.history().best()).map(TrialRecord::id).hasValue(2);
    }

    @Test
    void pruningJudgesAPointsFirstRunAloneAndTheOthersWaitForIt() {
        sweep.plan = plan(2, null);
        sweep.pruner = () -> Pruners.asha(Goal.MINIMIZE, 1, 2);
        sweep.launch(2, 4).report(0, StepReport.only(1, 0.1));
        assertThat(sweep.state.trials()).extracting(TrialRecord::pointId).containsExactly(0, 1);
        sweep.report(1, StepReport.only(1, 0.9))
                .report(0, StepReport.only(2, 0.1))
                .complete(0, 0.1);
        assertThat(sweep.state.trial(2).pointId()).isZero();
        sweep.report(0, StepReport.only(1, 99)).complete(0, 0.3);
        assertThat(sweep.states()).containsExactly(TrialState.COMPLETE, TrialState.PRUNED, TrialState.COMPLETE);
        assertThat(sweep.history().best()).map(TrialRecord::value).hasValue(0.2);
    }

    @Test
    void resultsOfAnotherNumberOfRepeatsAreNotRankedAndTheBestRunsAgain() {
        play(sweep.launch(1, 2), NOISY);
        Map<String, Object> best = sweep.state.best().params();
        sweep.plan = plan(2, null);
        play(sweep.launch(1, 2), NOISY);
        assertThat(sweep.state.trials().subList(2, 4))
                .extracting(TrialRecord::params)
                .containsExactly(best, best);
        assertThat(sweep.history().best()).map(TrialRecord::id).hasValue(2);
        assertThat(sweep.history().unranked()).hasSize(2);
    }

    @Test
    void theWinnerIsChosenAndGivenByFreshSeedsAloneOnTopOfTheBudget() {
        sweep.plan = plan(1, new SearchPlan.Confirm(3, 3));
        sweep.first = List.of(at(0.1), at(0.2), at(0.3), at(0.4));
        Map<Double, double[]> fresh =
                Map.of(0.1, new double[] {1, 4, 4}, 0.2, new double[] {1, 2, 3}, 0.3, new double[] {11, 12, 13});
        play(sweep.launch(2, 4), attempt -> attempt.trial() < 4 ? x(attempt) : fresh.get(x(attempt))[attempt.repeat()]);

        History history = sweep.history();
        assertThat(sweep.reason).isEqualTo(StopReason.BUDGET);
        assertThat(history.finished()).isEqualTo(4);
        assertThat(told()).hasSize(4);
        assertThat(Set.copyOf(seeds(history.trials().subList(4, 13))))
                .hasSize(3)
                .doesNotContainAnyElementsOf(seeds(history.trials().subList(0, 4)));
        assertThat(history.best().orElseThrow())
                .extracting(TrialRecord::id, TrialRecord::value)
                .containsExactly(1, 2.0);
        assertThat(history.estimate().orElseThrow().stderr())
                .isCloseTo(Math.sqrt((3 + 1 + 1) / 3.0 / 3), within(1e-12));
        assertThat(history.finalists().orElseThrow().closeToWinner())
                .extracting(rival -> rival.searched().id())
                .containsExactly(0);
    }

    @Test
    void pointsThatTieAreRacedSoThatNoIdPicksTheWinner() {
        sweep.plan = plan(1, new SearchPlan.Confirm(2, 2));
        sweep.first = IntStream.range(0, 9).mapToObj(i -> at(i / 10.0)).toList();
        play(sweep.launch(3, 9), attempt -> attempt.trial() < 9 ? 1 : -x(attempt) + attempt.seed() * 1e-12);
        assertThat(sweep.history().finalists().orElseThrow().ranked())
                .extracting(finalist -> finalist.searched().id())
                .containsExactly(8, 7);
        assertThat(sweep.state.trials()).hasSize(9 + 9 + 5 + 3 + 2 * 2);
    }

    @Test
    void aRaceThatSeparatesNothingEnds() {
        sweep.plan = plan(1, new SearchPlan.Confirm(1, 2));
        play(sweep.launch(3, 6), attempt -> 1);
        assertThat(sweep.state.trials()).hasSize(6 + 2 * 6 + 2);
        assertThat(sweep.history().estimate()).hasValue(new Estimate(1, 0, 2, true));
    }

    @Test
    void aFinalistWhoseRunFailsCannotWinAndTheTargetLeadsToConfirmationToo() {
        sweep.plan = plan(1, new SearchPlan.Confirm(2, 3));
        sweep.first = List.of(at(0.5), at(0.1));
        sweep.target = 0.2;
        play(
                sweep.launch(1, 50),
                attempt -> attempt.trial() < 2 ? x(attempt) : x(attempt) == 0.1 ? Double.NaN : attempt.repeat());
        assertThat(sweep.reason).isEqualTo(StopReason.TARGET);
        assertThat(sweep.state.trials()).extracting(TrialRecord::pointId).containsExactly(0, 1, 1, 0, 0, 0);
        assertThat(sweep.history().best()).map(TrialRecord::id).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void stopsAndKillsAtAnyMomentChangeNoResult(int repeats) {
        SearchPlan plan = plan(repeats, new SearchPlan.Confirm(2, 3));
        ToDoubleFunction<Attempt> coarse = attempt -> Math.rint(NOISY.applyAsDouble(attempt));
        sweep.plan = plan;
        sweep.first = IntStream.range(0, 8).mapToObj(i -> at(i / 8.0)).toList();
        play(sweep.launch(3, 8 * repeats), coarse);
        for (int seed = 0; seed < 30; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            CoreHarness disturbed = new CoreHarness();
            disturbed.plan = plan;
            disturbed.first = sweep.first;
            do {
                disturbed.launch(1 + random.nextInt(4), 8 * repeats);
                for (int ends = random.nextInt(4); ends > 0 && disturbed.reason == null; ends--) {
                    int block = List.copyOf(disturbed.running.keySet()).get(random.nextInt(disturbed.running.size()));
                    disturbed.complete(
                            block,
                            coarse.applyAsDouble(disturbed.running.get(block).attempt()));
                }
                if (disturbed.reason == null && random.nextBoolean()) {
                    disturbed.halt();
                }
            } while (disturbed.reason != StopReason.BUDGET);
            assertThat(outcomes(disturbed)).containsExactlyInAnyOrderElementsOf(outcomes(sweep));
            assertThat(disturbed.history().best().orElseThrow().params())
                    .isEqualTo(sweep.history().best().orElseThrow().params());
            assertThat(disturbed.history().estimate()).isEqualTo(sweep.history().estimate());
        }
    }

    @Test
    void aLongerSearchConfirmsOnlyItsNewFinalists() {
        sweep.plan = plan(1, new SearchPlan.Confirm(2, 2));
        sweep.first = List.of(at(0.2), at(0.3), at(0.1));
        ToDoubleFunction<Attempt> objective = attempt -> x(attempt) + attempt.seed() * 1e-12;
        play(sweep.launch(1, 2), objective);
        play(sweep.launch(1, 3), objective);
        assertThat(sweep.state.trials()).extracting(TrialRecord::pointId).containsExactly(0, 1, 0, 1, 0, 1, 6, 6, 6);
        assertThat(sweep.history().best()).map(TrialRecord::id).hasValue(6);
    }

    @Test
    void equalRunsOfACommandWithNoSeedStopTheSweepUntilItGetsOne() {
        sweep.plan = plan(1, new SearchPlan.Confirm(2, 3));
        sweep.command = ObjectiveSpec.Command.of(List.of("train", "{x}"), "/", null, Map.of());
        play(sweep.launch(1, 3), RepeatsTest::x);
        assertThat(sweep.reason).isEqualTo(StopReason.EQUAL_RUNS);
        assertThat(sweep.state.trials()).hasSize(5);

        sweep.command = ObjectiveSpec.Command.of(List.of("train", "{x}", "{seed}"), "/", null, Map.of());
        play(sweep.launch(1, 3), NOISY);
        assertThat(sweep.reason).isEqualTo(StopReason.BUDGET);
        assertThat(sweep.state.trials())
                .as("the equal runs are not among the fresh ones")
                .hasSize(5 + 6);
    }

    @Test
    void aCommandWithNoSeedIsFineWhereItsRunsDiffer() {
        sweep.plan = plan(2, null);
        sweep.command = ObjectiveSpec.Command.of(List.of("train", "{x}"), "/", null, Map.of());
        play(sweep.launch(1, 8), attempt -> attempt.trial() < 4 ? 2.3 : NOISY.applyAsDouble(attempt));
        assertThat(sweep.reason).isEqualTo(StopReason.BUDGET);
        assertThat(sweep.warnings).isEmpty();
    }

    @Test
    void gpuHoursCountTheTimeInTrialsOverAllLaunchesAndBlocksDoNotEachOverrunThem() {
        sweep.plan = new SearchPlan(1, null, 2 * 9.5 * 4 / 3600, null, 2);
        sweep.launch(4, 1000).pass(2000).halt();
        sweep.launch(4, 1000).pass(2000);
        while (sweep.reason == null) {
            List.copyOf(sweep.running.keySet()).forEach(block -> sweep.complete(block, sweep.trialOn(block)));
            if (sweep.reason == null) {
                sweep.pass(4000);
            }
        }
        assertThat(sweep.reason).isEqualTo(StopReason.GPU_HOURS);
        assertThat(sweep.state.finished()).isEqualTo(10);
        assertThat(sweep.state.gpuHours()).isCloseTo(2 * 10 * 4 / 3600.0, within(1e-9));
        assertThat(sweep.launch(4, 1000).reason).isEqualTo(StopReason.GPU_HOURS);
    }

    @Test
    void theSearchStopsAfterSoManyTrialsWithNoGainAndATieIsNone() {
        sweep.plan = new SearchPlan(1, null, null, 3, 1);
        double[] values = {5, 6, 6, 4, 4, Double.NaN, 7, 3, 9, 9, 9, 9};
        play(sweep.launch(1, 100), attempt -> values[attempt.trial()]);
        assertThat(sweep.reason).isEqualTo(StopReason.NO_GAIN);
        assertThat(sweep.state.finished()).isEqualTo(7);
        assertThat(sweep.launch(1, 100).reason).isEqualTo(StopReason.NO_GAIN);

        sweep.plan = new SearchPlan(1, null, null, 4, 1);
        play(sweep.launch(1, 100), attempt -> values[attempt.trial()]);
        assertThat(sweep.state.finished()).isEqualTo(12);
    }

    private static void play(CoreHarness sweep, ToDoubleFunction<Attempt> objective) {
        while (sweep.reason == null) {
            int block = Collections.min(sweep.running.keySet(), Comparator.comparing(sweep::trialOn));
            sweep.end(
                    block,
                    Outcome.of(objective.applyAsDouble(sweep.running.get(block).attempt()), Map.of(), null));
        }
    }

    private List<Double> told() {
        return sweep.commands.stream()
                .filter(OptimizerCommand.Tell.class::isInstance)
                .map(tell -> ((OptimizerCommand.Tell) tell).trial().value())
                .toList();
    }

    private static List<String> outcomes(CoreHarness sweep) {
        return sweep.state.trials().stream()
                .map(trial -> trial.params() + " " + trial.seed() + " " + trial.value())
                .toList();
    }

    private static List<Long> seeds(List<TrialRecord> trials) {
        return trials.stream().map(TrialRecord::seed).toList();
    }

    private static SearchPlan plan(int repeats, SearchPlan.Confirm confirm) {
        return new SearchPlan(repeats, confirm, null, null, 1);
    }

    private static double x(Attempt attempt) {
        return (Double) attempt.params().get("x");
    }

    private static Point at(double x) {
        return new Point(Map.of("x", x));
    }
}
