package org.blocktune.coordinator.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.coordinator.history.TrialState.COMPLETE;
import static org.blocktune.coordinator.history.TrialState.FAILED;
import static org.blocktune.coordinator.history.TrialState.INTERRUPTED;
import static org.blocktune.coordinator.history.TrialState.RUNNING;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.coordinator.history.StopReason;
import org.blocktune.optimizer.space.Point;
import org.blocktune.transport.message.Message;
import org.blocktune.transport.message.Outcome;
import org.blocktune.transport.message.SavedResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlameTest {
    private final Story story = new Story();

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void badBlocksAreSetAsideUseNoBudgetAndTeachNothing(int bad) {
        story.launch(4, 40).playOut((block, point) -> block < bad ? Double.NaN : 1.0);
        assertThat(story.states()).hasSize(40).containsOnly(COMPLETE);
        assertThat(story.warnings()).contains("block " + (bad - 1) + " (host" + (bad - 1) + ") is set aside");
        assertThat(story.decided(Decision.Rebuild.class))
                .last()
                .satisfies(last -> assertThat(last.told()).isNotEmpty().allMatch(trial -> trial.state() == COMPLETE));
    }

    @Test
    void aBlockPausesFromItsThirdFailureInARowAndTwiceAsLongEachTime() {
        story.launch(1, 20).complete(0, 1).fail(0).fail(0);
        for (long pause : new long[] {1000, 2000, 4000}) {
            assertThat(story.fail(0).pass(pause - 1).running).isEmpty();
            assertThat(story.pass(1).running).hasSize(1);
        }
        assertThat(story.complete(0, 1).fail(0).running).hasSize(1);
    }

    @Test
    void badParametersFailForGoodAndSetNoBlockAside() {
        story.launch(4, 80).playOut((block, point) -> point.real("x") > 0.45 ? Double.NaN : 1.0);
        assertThat(story.ledger.trials())
                .hasSize(80)
                .anyMatch(trial -> trial.attempts() > 1)
                .allMatch(trial -> trial.state() == ((double) trial.params().get("x") > 0.45 ? FAILED : COMPLETE));
        assertThat(story.warnings()).doesNotContain("set aside");
    }

    @Test
    void aTypoStopsEachLaunchEarlyAndUsesNoBudget() {
        assertThat(story.launch(2, 8).playOut((block, point) -> Double.NaN).reason)
                .isEqualTo(StopReason.FAILURES);
        assertThat(story.states()).hasSizeBetween(5, 6).containsOnly(INTERRUPTED);
        assertThat(story.launch(2, 8).playOut((block, point) -> Double.NaN).reason)
                .isEqualTo(StopReason.FAILURES);
        assertThat(story.launch(2, 8).playOut((block, point) -> 1.0).states())
                .hasSize(8)
                .containsOnly(COMPLETE);
    }

    @Test
    void oneRunningTrialThatSucceedsSavesTheSweep() {
        story.launch(2, 20).fail(1).fail(0).fail(0).fail(0).pass(1000).fail(0).pass(60_000);
        assertThat(story.running).containsOnlyKeys(1);
        assertThat(story.complete(1, 1).playOut((block, point) -> 1.0).reason).isEqualTo(StopReason.BUDGET);
    }

    @Test
    void fiveBadPointsAtTheStartDoNotStopEveryLaunch() {
        story.first = Stream.of(0.91, 0.92, 0.93, 0.94, 0.95)
                .map(x -> new Point(Map.of("x", x)))
                .toList();
        assertThat(story.launch(1, 20).playOut((block, point) -> point.real("x") > 0.9 ? Double.NaN : 1.0).reason)
                .isEqualTo(StopReason.FAILURES);
        assertThat(story.launch(1, 20).playOut((block, point) -> point.real("x") > 0.9 ? Double.NaN : 1.0).reason)
                .isEqualTo(StopReason.BUDGET);
    }

    @Test
    void aCommandKilledFromElsewhereFailsAfterFiveSecondsUnlessTheJobStops() {
        story.launch(2, 10).end(0, Outcome.signalled("TERM")).pass(4900);
        assertThat(story.states()).containsExactly(RUNNING, RUNNING);
        story.end(1, Outcome.signalled("TERM")).pass(100).tell(new Input.Halt());
        assertThat(story.states()).startsWith(FAILED, INTERRUPTED);
        assertThat(story.decided(Decision.Tell.class)).hasSize(1);
    }

    @Test
    void aFrozenBlocksTrialRunsElsewhereAndItsLateResultIsDropped() {
        story.launch(2, 4).silent.add(0);
        assertThat(story.pass(9000).states()).containsExactly(RUNNING, RUNNING);
        assertThat(story.pass(2000).complete(1, 1).trialOn(1)).isEqualTo(0);
        story.complete(1, 0.5).silent.clear();
        assertThat(story.complete(0, 0.1).ledger.trial(0).value()).isEqualTo(0.5);
        assertThat(story.running).containsOnlyKeys(0, 1);
    }

    @Test
    void aTrialThatTakesDownThreeRanksFails() {
        story.launch(4, 1);
        for (int block = 0; block < 3; block++) {
            assertThat(story.trialOn(block)).isZero();
            story.silent.add(block);
            story.pass(11_000);
        }
        assertThat(story.ledger.trial(0).error()).contains("took down a rank 3 times");
        assertThat(story.states()).containsExactly(FAILED);
    }

    @Test
    void withEveryBlockGoneTheSweepStops() {
        story.launch(2, 4).silent.addAll(List.of(0, 1));
        assertThat(story.pass(21_000).reason).isEqualTo(StopReason.NO_BLOCKS);
        assertThat(story.states()).containsOnly(INTERRUPTED);
    }

    @Test
    void aCoordinatorThatWasFrozenBlamesNoRank() {
        story.launch(2, 4).now += 60_000;
        assertThat(story.tell().states()).containsExactly(RUNNING, RUNNING);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBadBlockUsesNoBudgetThoughTheJobStopsBeforeAnySuccess(boolean killed) {
        story.launch(4, 100);
        failOnBlockZeroFor(600);
        if (!killed) {
            story.tell(new Input.Halt());
        }
        story.now += 1000;
        assertThat(story.launch(4, 100).playOut((block, point) -> 1.0).states())
                .hasSize(100)
                .containsOnly(COMPLETE);
    }

    @Test
    void norThoughTheStopComesWithTheLastResult() {
        story.launch(2, 4).fail(0).fail(0).fail(0);
        Message result = new Message.Result(story.running.get(1).run(), Outcome.of(1, Map.of(), null), 1, null, false);
        story.tell(new Input.Received(2, result), new Input.Halt());
        assertThat(story.reason).isEqualTo(StopReason.INTERRUPTED);
        assertThat(story.states()).containsExactly(INTERRUPTED, COMPLETE, INTERRUPTED, INTERRUPTED);
    }

    @Test
    void aResumeLeavesTheFailuresOfALoneBlockAndThoseConfirmedElsewhere() {
        Story lone = new Story().launch(1, 9).fail(0).fail(0).fail(0);
        lone.now += 1000;
        assertThat(lone.launch(1, 9).ledger.finished()).isEqualTo(3);

        story.launch(2, 9)
                .fail(0)
                .fail(0)
                .fail(0)
                .complete(1, 1)
                .fail(1)
                .fail(1)
                .fail(1)
                .now += 1000;
        assertThat(story.launch(2, 9).states()).startsWith(FAILED, COMPLETE, FAILED, FAILED);
    }

    @Test
    void aBadBlockWaitsWhileFiveOfItsFailuresAreUntriedElsewhere() {
        story.launch(4, 100);
        failOnBlockZeroFor(600);
        assertThat(story.states()).hasSize(3 + 5);
        story.complete(1, 1);
        failOnBlockZeroFor(600);
        assertThat(story.states()).hasSize(3 + 5);
        assertThat(story.fail(1).running).containsKey(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 8})
    void aTypoUsesNoneOfASmallBudget(int blocks) {
        for (int launch = 0; launch < 2; launch++) {
            assertThat(story.launch(blocks, 3).playOut((block, point) -> Double.NaN).reason)
                    .isEqualTo(StopReason.FAILURES);
        }
        assertThat(story.launch(blocks, 3).playOut((block, point) -> 1.0).states())
                .containsExactly(COMPLETE, COMPLETE, COMPLETE);
    }

    @Test
    void aTrialThatRunsAtEveryCrashIsNamedAndNeverFailed() {
        story.launch(2, 20);
        for (int crashes = 1; crashes <= 6; crashes++) {
            assertThat(story.warnings().contains("was running")).isEqualTo(crashes > 2);
            story.complete(1, 1).pass(1000);
            if (crashes % 2 == 0) {
                story.tell(new Input.Halt()); // A plain mpirun sends TERM to the ranks that are left.
            }
            story.now += 1000;
            story.launch(2, 20);
        }
        assertThat(story.warnings()).contains("trial 0 was running", "the last 6 launches", "--ranks");
        assertThat(story.states()).doesNotContain(FAILED);
    }

    @Test
    void aRankHasLongerForItsFirstHeartbeat() {
        story.silent.add(0);
        story.launch(2, 4).now += 3000;
        assertThat(story.pass(16_000).states()).containsExactly(RUNNING, RUNNING);
        assertThat(story.pass(5000).states()).containsExactly(INTERRUPTED, RUNNING);
    }

    @Test
    void theStopIsNamedAfterWhatTookTheLastBlock() {
        Input leaving = new Input.Received(1, new Message.Leaving());
        story.launch(2, 4).tell(leaving).silent.addAll(List.of(0, 1));
        assertThat(story.pass(21_000).reason).isEqualTo(StopReason.NO_BLOCKS);

        Story other = new Story().launch(2, 4);
        other.silent.add(1);
        assertThat(other.pass(21_000).tell(leaving).reason).isEqualTo(StopReason.INTERRUPTED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTrialWaitsForTheResultOfItsWokenBlock(boolean delivered) {
        story.launch(2, 2).silent.add(0);
        story.pass(11_000).silent.clear();
        story.pass(100)
                .saved
                .put(0, new SavedResult(1, story.ledger.trial(0).params(), 0.5, Map.of(), List.of(), 7, null, null));
        assertThat(story.complete(1, 1).running).containsOnlyKeys(0);
        if (delivered) {
            story.complete(0, 0.5);
        } else {
            story.silent.add(0);
            story.pass(11_000);
        }
        assertThat(story.states()).containsExactly(COMPLETE, COMPLETE);
        assertThat(story.ledger.trial(0).attempts()).isOne();
    }

    @Test
    void aBlockThatStopsItsTrialUnaskedPausesInCaseARankIsLeaving() {
        story.launch(1, 2).end(0, Outcome.stopped());
        assertThat(story.pass(1000).running).isEmpty();
        assertThat(story.pass(1000).trialOn(0)).isZero();
    }

    private void failOnBlockZeroFor(int seconds) {
        for (int second = 0; second < seconds; second++) {
            if (story.running.containsKey(0)) {
                story.fail(0);
            }
            story.pass(1000);
        }
    }
}
