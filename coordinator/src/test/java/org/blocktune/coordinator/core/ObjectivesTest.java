package org.blocktune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.model.expression.SpaceRules;
import org.blocktune.model.sweep.Feasibility;
import org.blocktune.model.sweep.SearchPlan;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Pruners;
import org.junit.jupiter.api.Test;

/** Sweeps of one block, whose trials give a loss and a size. */
class ObjectivesTest {
    private final CoreHarness sweep = new CoreHarness();

    private void sizeIsAnObjective() {
        sweep.otherObjectives = Map.of("size", Goal.MINIMIZE);
    }

    private void require(String constraint, String metric) {
        sweep.rules = new SpaceRules(Map.of(), Map.of(), Map.of(), List.of(constraint), List.of(metric));
    }

    /** Completes a trial for each pair of a loss and a size. */
    private void results(double... pairs) {
        for (int i = 0; i < pairs.length; i += 2) {
            sweep.end(0, Outcome.of(pairs[i], Map.of("size", pairs[i + 1]), null));
        }
    }

    /** Reports the loss at steps 1 to 3, and completes the trial unless that prunes it. */
    private TrialState train(double loss, double size, double growth) {
        int id = sweep.trialOn(0);
        for (int step = 1; step <= 3; step++) {
            sweep.report(
                    0,
                    new StepReport(Step.of(step, loss), StepReport.Kind.ONLY, 0, Map.of("size", size + step * growth)));
            if (sweep.state.trial(id).state() == TrialState.PRUNED) {
                sweep.end(0, Outcome.stopped());
                return TrialState.PRUNED;
            }
        }
        results(loss, size + 3 * growth);
        return sweep.state.trial(id).state();
    }

    private int best() {
        return sweep.history().best().orElseThrow().id();
    }

    private List<Integer> front() {
        return sweep.history().front().stream().map(TrialRecord::id).toList();
    }

    @Test
    void theFrontHasTheFeasibleTrialsThatNoneDominatesAndTheBestIsItsEnd() {
        sizeIsAnObjective();
        require("size <= 50", "size");
        sweep.launch(1, 7);
        results(1, 51, 2, 50, 2, 40, 5, 10, 6, 10, 5, 10, 3, 45);

        assertThat(sweep.states()).containsOnly(TrialState.COMPLETE);
        assertThat(front()).containsExactly(2, 3, 5);
        assertThat(best()).isEqualTo(2);
        assertThat(sweep.state.best().id()).isEqualTo(2);
        assertThat(sweep.history().where("size < 20").best().orElseThrow().id()).isEqualTo(3);
    }

    @Test
    void aChangedConstraintRanksTheStoredTrialsAgainAndRunsNone() {
        require("size < 10", "size");
        sweep.launch(1, 3);
        results(1, 90, 2, 10, 3, 40);
        assertThat(sweep.reason).isEqualTo(StopReason.BUDGET);
        assertThat(sweep.history().best()).isEmpty();
        assertThat(sweep.history().nearestMiss().orElseThrow().id()).isEqualTo(1);

        require("size < 100", "size");
        sweep.launch(1, 3);
        assertThat(best()).isEqualTo(0);
        require("size < 5", "size");
        sweep.launch(1, 3);

        assertThat(sweep.reason).isEqualTo(StopReason.BUDGET);
        assertThat(sweep.states()).hasSize(3);
        assertThat(sweep.warnings).isEmpty();
    }

    @Test
    void trialsThatNeverGaveANewlyConstrainedMetricAreNotRanked() {
        sweep.launch(1, 2);
        results(2, 1, 1, 1);
        require("latency < 5", "latency");
        sweep.launch(1, 2);

        assertThat(sweep.history().best()).isEmpty();
        assertThat(sweep.warnings)
                .anyMatch(warning -> warning.contains("2 complete trials so far did not record latency"));
        assertThat(sweep.state.trial(2).params()).isEqualTo(sweep.state.trial(1).params());
    }

    @Test
    void onlyAFeasibleTrialMeetsTheTarget() {
        require("size <= 50", "size");
        sweep.target = 1.0;
        sweep.launch(1, 10);
        results(0, 51);
        assertThat(sweep.reason).isNull();
        results(1, 50);
        assertThat(sweep.reason).isEqualTo(StopReason.TARGET);
    }

    @Test
    void aNewPointOfTheFrontIsAGain() {
        sizeIsAnObjective();
        sweep.plan = new SearchPlan(1, null, null, 2, 1);
        sweep.launch(1, 10);
        results(1, 9, 2, 9, 3, 8, 3, 8);
        assertThat(sweep.reason).isNull();
        results(4, 8);
        assertThat(sweep.reason).isEqualTo(StopReason.NO_GAIN);
    }

    @Test
    void repeatsAreFeasibleByTheirMean() {
        require("size <= 50", "size");
        sweep.plan = new SearchPlan(2, null, null, null, 1);
        sweep.launch(1, 4);
        results(1, 40, 1, 70, 2, 55, 2, 45);

        assertThat(sweep.history().trials())
                .map(new Feasibility(sweep.history())::canWin)
                .containsExactly(false, false, true, true);
        assertThat(best()).isEqualTo(2);
    }

    @Test
    void aFinalistThatBreaksAConstraintOnFreshSeedsIsNeitherTheBestNorOnTheFront() {
        sizeIsAnObjective();
        require("size <= 50", "size");
        sweep.plan = new SearchPlan(1, new SearchPlan.Confirm(1, 2), null, null, 1);
        sweep.launch(1, 3);
        results(1, 50, 2, 50, 3, 10);
        assertThat(sweep.state.trial(3).pointId()).isEqualTo(0);
        results(1, 52, 1, 51);

        assertThat(sweep.reason).isEqualTo(StopReason.BUDGET);
        assertThat(best()).isEqualTo(1);
        assertThat(front()).containsExactly(1, 2);
    }

    @Test
    void theConfirmedWinnerLeadsTheFrontAndStaysTheBestUnderACondition() {
        require("size <= 50", "size");
        sweep.plan = new SearchPlan(1, new SearchPlan.Confirm(3, 2), null, null, 1);
        sweep.launch(1, 4);
        results(1, 10, 2, 20, 3, 30, 4, 40);
        results(1, 99, 5, 20, 3, 30, 1, 99, 5, 20, 3, 30);

        assertThat(best()).isEqualTo(2);
        assertThat(front()).containsExactly(2);
        assertThat(sweep.history().where("size != 20").best().orElseThrow().id())
                .isEqualTo(2);
        assertThat(sweep.history().where("size < 25").best().orElseThrow().value())
                .isEqualTo(5);
    }

    @Test
    void aTrialIsPrunedOnlyForTrialsThatAreNoLarger() {
        sizeIsAnObjective();
        sweep.pruner = () -> Pruners.median(Goal.MINIMIZE, 1, 2);
        sweep.launch(1, 20);
        IntStream.range(0, 5).forEach(i -> train(1, 100, 0));

        assertThat(train(5, 100, 0)).as("a poor, large trial").isEqualTo(TrialState.PRUNED);
        assertThat(train(5, 100, 1)).as("one whose size is not known yet").isEqualTo(TrialState.COMPLETE);
        assertThat(train(6, 10, 0)).as("the smallest so far").isEqualTo(TrialState.COMPLETE);
        assertThat(train(7, 10, 0)).as("one with a single rival").isEqualTo(TrialState.COMPLETE);
        assertThat(train(8, 10, 0)).as("the worst of the small").isEqualTo(TrialState.PRUNED);
        assertThat(train(5.5, 10, 0)).as("the best of the small").isEqualTo(TrialState.COMPLETE);
    }

    @Test
    void infeasibleLeadersPruneNoTrial() {
        require("size <= 50", "size");
        sweep.pruner = () -> Pruners.median(Goal.MINIMIZE, 1, 2);
        sweep.launch(1, 20);
        IntStream.range(0, 5).forEach(i -> train(1, 100, 0));

        assertThat(List.of(train(5, 10, 0), train(6, 10, 0), train(7, 10, 0), train(4, 10, 0)))
                .containsExactly(TrialState.COMPLETE, TrialState.COMPLETE, TrialState.PRUNED, TrialState.COMPLETE);
    }
}
