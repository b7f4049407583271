package org.blocktune.coordinator.core;

import java.util.ArrayList;
import java.util.List;
import org.blocktune.coordinator.history.TrialState;
import org.blocktune.coordinator.ledger.Event;
import org.blocktune.coordinator.ledger.Ledger;
import org.blocktune.transport.message.Outcome;

/** The ledger, the time, and the decisions of the step under way. */
final class Books {
    private final Ledger ledger;
    private List<Decision> decisions = new ArrayList<>();
    private long now;
    private int batch;

    Books(Ledger ledger) {
        this.ledger = ledger;
    }

    void open(long time) {
        now = time;
        batch = ledger.batches();
    }

    List<Decision> close() {
        List<Decision> made = decisions;
        decisions = new ArrayList<>();
        return made;
    }

    Ledger ledger() {
        return ledger;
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
        ledger.apply(event);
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
        decide(new Decision.Tell(ledger.trial(trial)));
        decide(new Decision.Announce(ledger.trial(trial), outcome.line()));
    }
}
