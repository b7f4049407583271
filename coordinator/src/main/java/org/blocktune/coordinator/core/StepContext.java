package org.blocktune.coordinator.core;

import java.util.ArrayList;
import java.util.List;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.TrialState;

/** The ledger, the time, and the decisions of the step under way. */
final class StepContext {
    private final SweepState sweepState;
    private List<Decision> decisions = new ArrayList<>();
    private long now;
    private int batch;

    StepContext(SweepState sweepState) {
        this.sweepState = sweepState;
    }

    void open(long time) {
        now = time;
        batch = sweepState.batches();
    }

    List<Decision> close() {
        List<Decision> made = decisions;
        decisions = new ArrayList<>();
        return made;
    }

    SweepState state() {
        return sweepState;
    }

    long now() {
        return now;
    }

    void decide(Decision decision) {
        decisions.add(decision);
    }

    void warn(String message) {
        decide(new Decision.Warn(message));
    }

    void journal(Event event) {
        sweepState.apply(event);
        decide(new Decision.Journal(event));
    }

    /** Journals a trial's end, and passes it on to the optimizer and the user. */
    void finish(int trial, TrialState state, Outcome outcome, double seconds) {
        journal(new Event.Finished(
                now,
                trial,
                state,
                outcome.value(),
                outcome.metrics(),
                outcome.error(),
                seconds,
                batch,
                outcome.readout()));
        decide(new Decision.Tell(sweepState.trial(trial)));
        decide(new Decision.Announce(sweepState.trial(trial), outcome.line()));
    }
}
