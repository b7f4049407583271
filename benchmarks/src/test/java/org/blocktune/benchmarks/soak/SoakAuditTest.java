package org.blocktune.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.sweep.AttemptRecord;
import org.blocktune.model.sweep.CodeVersions;
import org.blocktune.model.sweep.Curve;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialResult;
import org.blocktune.model.sweep.TrialState;
import org.junit.jupiter.api.Test;

/** Each of the audit's checks can fail. A line of the trace is its kind, leader, trial, attempt and number. */
class SoakAuditTest {
    private static final long ORDERED_MILLIS = 100_000;

    @Test
    void aTrialInFlightAtAKillMayRunAgain() {
        assertThat(audit(
                        2, "BEGAN 7 0 1 0", "SIGNALLED 7 0 0 0", "BEGAN 8 0 2 0", "ENDED 8 0 2 0.5", "PRINTED 0 0 0 0"))
                .isEmpty();
    }

    @Test
    void aKillOnAnotherBlockExplainsNoRetry() {
        assertThat(audit(2, "BEGAN 7 0 1 0", "SIGNALLED 8 0 0 0", "BEGAN 9 0 2 0", "ENDED 9 0 2 0.5"))
                .singleElement()
                .asString()
                .contains("in flight at no kill");
    }

    @Test
    void aKillExplainsOnlyTheAttemptThatItsBlockHad() {
        assertThat(audit(3, "BEGAN 7 0 1 0", "BEGAN 7 0 2 0", "SIGNALLED 7 0 0 0", "BEGAN 8 0 3 0", "ENDED 8 0 3 0.5"))
                .containsExactly("attempt 1 of trial 0 was in flight at no kill, yet the trial ran again");
    }

    @Test
    void aPrintedOrSavedResultMustNotRunAgain() {
        assertThat(audit(
                        2,
                        "BEGAN 7 0 1 0",
                        "ENDED 7 0 1 0.5",
                        "PRINTED 0 0 0 0",
                        "SIGNALLED 7 0 0 0",
                        "BEGAN 8 0 2 99"))
                .containsExactly(
                        "attempt 2 of trial 0 began after the trial's result was printed",
                        "attempt 2 of trial 0 was ordered after the trial's result was saved");
    }

    @Test
    void aWokenLeaderMustNotBeginWhatWasOrderedWhileItWasFrozen() {
        String[] trace = {
            "SIGNALLED 7 0 0 0",
            "BEGAN 8 0 2 0",
            "ENDED 8 0 2 0.5",
            "PRINTED 0 0 0 0",
            "WOKEN 7 0 0 99",
            "BEGAN 7 0 1 0"
        };
        assertThat(audit(2, trace)).containsExactly("attempt 1 of trial 0 began after the trial's result was printed");

        trace[4] = "WOKEN 7 0 0 101";
        assertThat(audit(2, trace)).isEmpty();
    }

    @Test
    void aValueMustBeInTheTraceAndEachAttemptInTheHistory() {
        assertThat(audit(1, "BEGAN 7 0 1 0", "ENDED 7 0 1 0.25", "BEGAN 7 1 1 0"))
                .hasSize(2)
                .anyMatch(violation -> violation.contains("none of its attempts gave"))
                .anyMatch(violation -> violation.contains("the history lacks"));
    }

    @Test
    void theBudgetMustBeExact() {
        assertThat(SoakAudit.violations(List.of(), List.of(), 1))
                .containsExactly("the budget is 1, and the history has trials []");
    }

    /** Against a history of one trial, whose value is 0.5. */
    private static List<String> audit(int attempts, String... trace) {
        TrialRecord trial = new TrialRecord(
                0,
                TrialState.COMPLETE,
                Map.of(),
                null,
                null,
                0,
                CodeVersions.UNKNOWN,
                new TrialResult("loss", Map.of("loss", 0.5), Readout.UNKNOWN, null),
                Curve.EMPTY,
                new AttemptRecord(0, List.of(), List.of(), List.of(), ORDERED_MILLIS, 1),
                Collections.nCopies(attempts - 1, new TrialRecord.Span(0, ORDERED_MILLIS, 1)));
        return SoakAudit.violations(
                List.of(trial), Stream.of(trace).map(TraceEntry::parse).toList(), 1);
    }
}
