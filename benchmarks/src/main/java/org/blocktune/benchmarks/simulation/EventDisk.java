package org.blocktune.benchmarks.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;

/** A journal of events that are not encoded, so a torn write keeps a whole number of them. */
final class EventDisk implements Disk {
    private final List<Event> journal = new ArrayList<>();
    private final SweepState replayed = new SweepState();

    @Override
    public SweepState durable() {
        return replayed;
    }

    @Override
    public void append(List<Event> events) {
        journal.addAll(events);
        events.forEach(replayed::apply);
    }

    @Override
    public int tear(List<Event> events, SplittableRandom random) {
        int kept = random.nextInt(events.size());
        append(events.subList(0, kept));
        return kept;
    }

    @Override
    public void appendAsFrozenCoordinator(List<Event> events) {
        throw new UnsupportedOperationException("only a journal of bytes has segments");
    }

    @Override
    public SweepState reopen() {
        SweepState sweepState = new SweepState();
        journal.forEach(sweepState::apply);
        return sweepState;
    }
}
