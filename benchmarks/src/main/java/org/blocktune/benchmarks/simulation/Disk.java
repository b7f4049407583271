package org.blocktune.benchmarks.simulation;

import java.util.List;
import java.util.SplittableRandom;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;

/** A journal in memory. */
interface Disk {
    /** A replay of all that is written. */
    SweepState durable();

    void append(List<Event> events);

    /** Writes only the start of these events, as a crash in the middle of a write would, and says how many of them count. */
    int tear(List<Event> events, SplittableRandom random);

    /** Appends as the coordinator before the last {@link #reopen} does when it wakes. None of these events may ever be read. */
    void appendAsFrozenCoordinator(List<Event> events);

    /** Reads the journal as a new coordinator does, and gives the state for that coordinator. */
    SweepState reopen();
}
