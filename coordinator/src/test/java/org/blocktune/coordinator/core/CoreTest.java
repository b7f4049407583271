package org.blocktune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.coordinator.history.TrialState.COMPLETE;
import static org.blocktune.coordinator.history.TrialState.INTERRUPTED;
import static org.blocktune.coordinator.history.TrialState.PRUNED;
import static org.blocktune.coordinator.history.TrialState.RUNNING;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.coordinator.history.StopReason;
import org.blocktune.coordinator.history.TrialRecord;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.Pruners;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.blocktune.transport.message.Message;
import org.blocktune.transport.message.SavedResult;
import org.blocktune.transport.message.Step;
import org.junit.jupiter.api.Test;

class CoreTest {
    private final Story story = new Story();

    @Test
    void aFreeBlockGetsItsNextTrialWithoutWaitingForTheOthersOrTheOptimizer() {
        story.launch(3, 10);
        story.slowOptimizer = true;
        story.complete(1, 0.5);
        assertThat(story.trialOn(1)).isEqualTo(3);
        assertThat(story.states()).containsExactly(RUNNING, COMPLETE, RUNNING, RUNNING);
    }

    @Test
    void withoutPrefetchAndWithOneBlockASuggestionFollowsTheLatestResult() {
        story.prefetch = Settings.Prefetch.OFF;
        Story lone = new Story();
        for (Story each : List.of(story.launch(2, 10), lone.launch(1, 10))) {
            each.slowOptimizer = true;
            each.complete(0, 0.5);
            assertThat(each.running).doesNotContainKey(0);
            assertThat(each.decisions.get(each.decisions.size() - 1)).isEqualTo(new Decision.Ask(1));
        }
    }

    @Test
    void aStaleSuggestionServesUntilItsReplacementComes() {
        story.prefetch = Settings.Prefetch.FRESH;
        story.launch(4, 20);
        story.slowOptimizer = true;
        story.complete(0, 0.5);
        Point stale = story.decided(Decision.Withdraw.class).get(0).points().get(0);
        story.complete(1, 0.4);
        assertThat(story.running.get(1).attempt().params()).isEqualTo(stale.values());
        story.slowOptimizer = false;
        story.tell(story.thinking.get(0)).playOut((block, point) -> 1.0);
        assertThat(story.ledger.trials())
                .hasSize(20)
                .extracting(TrialRecord::params)
                .doesNotHaveDuplicates();
    }

    @Test
    void aBurstOfFreeBlocksSharesOneRequest() {
        story.prefetch = Settings.Prefetch.FRESH;
        assertThat(story.launch(32, 100).decided(Decision.Ask.class).get(0).count())
                .isEqualTo(32);
    }

    @Test
    void aModelThatCannotKeepUpIsMentionedOnce() {
        story.prefetch = Settings.Prefetch.FRESH;
        story.launch(2, 100).pass(30_000);
        assertThat(story.decided(Decision.Warn.class)).isEmpty();
        story.slowOptimizer = true;
        story.complete(0, 1).complete(0, 1).complete(0, 1).pass(120_000);
        assertThat(story.decided(Decision.Warn.class))
                .singleElement()
                .asString()
                .contains("optimizer: genetic");
    }

    @Test
    void aTargetOfZeroStopsNewTrialsAndWaitsForRunningOnes() {
        story.target = 0.0;
        story.launch(2, 10).complete(0, 0.1).complete(0, 0.0);
        assertThat(story.reason).isNull();
        assertThat(story.complete(1, 0.7).reason).isEqualTo(StopReason.TARGET);
        assertThat(story.states()).containsExactly(COMPLETE, COMPLETE, COMPLETE);
        assertThat(story.launch(2, 10).reason).isEqualTo(StopReason.TARGET);
    }

    @Test
    void aTargetFollowsTheGoal() {
        story.target = 0.9;
        story.goal = Goal.MAXIMIZE;
        assertThat(story.launch(1, 10).complete(0, 0.1).reason).isNull();
        assertThat(story.complete(0, 0.95).reason).isEqualTo(StopReason.TARGET);
    }

    @Test
    void aGridLosesNoPrefetchedPointAtARestartAndThenRunsOut() {
        story.space = Space.of(Parameter.integer("x", 1, 20));
        story.optimizer = () -> Optimizers.grid(story.space, 5);
        story.launch(3, 100).complete(0, 1).complete(1, 1).tell(new Input.Halt());
        assertThat(story.launch(2, 100).playOut((block, point) -> 1.0).reason).isEqualTo(StopReason.EXHAUSTED);
        assertThat(story.ledger.trials())
                .hasSize(20)
                .extracting(TrialRecord::params)
                .doesNotHaveDuplicates();
    }

    @Test
    void firstPointsGoFirstAndOnlyOnce() {
        story.first =
                Stream.of(0.1, 0.2, 0.3).map(x -> new Point(Map.of("x", x))).toList();
        story.launch(1, 2).playOut((block, point) -> 1.0).launch(2, 5).playOut((block, point) -> 1.0);
        assertThat(story.ledger.trials().stream().map(trial -> new Point(trial.params())))
                .hasSize(5)
                .startsWith(story.first.toArray(Point[]::new))
                .doesNotHaveDuplicates();
    }

    @Test
    void restartsMeetTheBudgetExactlyAndAFinishedSweepGrows() {
        story.launch(4, 10).complete(0, 1).complete(2, 1);
        Set<Map<String, Object>> inFlight = story.running.values().stream()
                .map(start -> start.attempt().params())
                .collect(Collectors.toSet());
        story.launch(4, 10);
        assertThat(story.running.values())
                .allMatch(start -> start.attempt().number() == 2
                        && inFlight.contains(start.attempt().params()))
                .hasSize(4);
        story.complete(1, 1).launch(4, 10).playOut((block, point) -> 1.0);
        assertThat(story.states()).hasSize(10).containsOnly(COMPLETE);
        assertThat(story.launch(3, 15).playOut((block, point) -> 1.0).states())
                .hasSize(15)
                .containsOnly(COMPLETE);
    }

    @Test
    void aSavedResultIsAdoptedOnlyForItsOwnParameters() {
        story.launch(2, 2);
        story.saved.put(
                0,
                new SavedResult(
                        1,
                        story.ledger.trial(0).params(),
                        0.25,
                        Map.of("top", 1.0),
                        List.of(Step.of(1, 0.3)),
                        7,
                        null,
                        null));
        story.saved.put(1, new SavedResult(1, Map.of("x", -1.0), 0.1, Map.of(), List.of(), 7, null, null));
        assertThat(story.launch(2, 2).states()).containsExactly(COMPLETE, RUNNING);
        assertThat(story.ledger.trial(0))
                .extracting(TrialRecord::value, TrialRecord::attempts, TrialRecord::steps)
                .containsExactly(0.25, 1, List.of(Step.of(1, 0.3)));
    }

    @Test
    void anInterruptedTrialOutsideTheNewRangesIsLeft() {
        story.launch(1, 2);
        story.space = Space.of(Parameter.real("x", 5, 6));
        assertThat(story.launch(1, 2).playOut((block, point) -> 1.0).states())
                .containsExactly(INTERRUPTED, COMPLETE, COMPLETE);
        assertThat(story.warnings()).contains("trial 0 lies outside");
    }

    @Test
    void aPrunedTrialIsNeverTheBestAndThePrunerOutlivesARestart() {
        story.pruner = () -> Pruners.asha(Goal.MINIMIZE, 1, 2);
        story.launch(1, 2)
                .report(0, 1, 0.1)
                .report(0, 2, 0.1)
                .complete(0, 9)
                .report(0, 1, 0.05)
                .report(0, 2, 0.05)
                .complete(0, 8);
        story.launch(1, 3).report(0, 1, 0.5);
        assertThat(story.decided(Decision.Send.class))
                .last()
                .extracting(Decision.Send::message)
                .isInstanceOf(Message.Stop.class);
        story.report(0, 2, 0.4).complete(0, 0.01);
        assertThat(story.ledger.trial(2))
                .extracting(TrialRecord::state, TrialRecord::value, TrialRecord::steps)
                .containsExactly(PRUNED, 0.5, List.of(Step.of(1, 0.5)));
        assertThat(story.ledger.best().id()).isEqualTo(1);
    }

    @Test
    void aTrialIsNotPrunedAtTheStepWhereOthersComplete() {
        story.pruner = () -> Pruners.asha(Goal.MINIMIZE, 2, 2);
        story.launch(1, 3).report(0, 2, 0.1).complete(0, 0.1).report(0, 2, 0.5).complete(0, 0.5);
        story.launch(1, 3).report(0, 2, 0.9).complete(0, 0.9);
        assertThat(story.states()).containsExactly(COMPLETE, COMPLETE, COMPLETE);
    }

    @Test
    void aLaterAttemptReplacesTheStepsThatItRepeats() {
        story.launch(1, 1).report(0, 1, 0.9).report(0, 2, 0.8).report(0, 3, 0.7).tell(new Input.Halt());
        story.launch(1, 1).report(0, 2, 0.6).complete(0, 0.6);
        assertThat(story.ledger.trial(0).steps()).containsExactly(Step.of(1, 0.9), Step.of(2, 0.6));
    }

    @Test
    void aDrainLetsRunningTrialsFinish() {
        story.launch(2, 10).tell(new Input.Drain()).complete(0, 1).complete(1, 1);
        assertThat(story.reason).isEqualTo(StopReason.INTERRUPTED);
        assertThat(story.states()).containsExactly(COMPLETE, COMPLETE);
    }

    @Test
    void nearTheDeadlineNoTrialStartsAndAtItTheRestAreInterrupted() {
        story.timeLimit = 100_000;
        story.launch(2, 10).pass(40_000).complete(0, 1).pass(40_000).complete(0, 1);
        assertThat(story.running).containsOnlyKeys(1);
        assertThat(story.pass(19_900).reason).isNull();
        assertThat(story.pass(100).reason).isEqualTo(StopReason.TIME_LIMIT);
        assertThat(story.states()).containsExactly(COMPLETE, INTERRUPTED, COMPLETE);

        story.timeLimit = 5000; // Shorter than a trial, which may still get on by checkpoints.
        assertThat(story.launch(1, 10).trialOn(0)).isEqualTo(1);
    }

    @Test
    void pruningWithoutStepsIsMentionedOnce() {
        story.pruner = () -> Pruners.asha(Goal.MINIMIZE, 1, 2);
        assertThat(story.launch(1, 3).playOut((block, point) -> 1.0).warnings()).containsOnlyOnce("reported no step");

        Story stepping = new Story();
        stepping.pruner = story.pruner;
        assertThat(stepping.launch(1, 1).report(0, 1, 1).complete(0, 1).decided(Decision.Warn.class))
                .isEmpty();
    }
}
