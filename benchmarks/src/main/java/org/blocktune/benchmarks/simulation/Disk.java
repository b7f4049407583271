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

    /** Writes only the start of these events, as a crash in the middle of a write would. */
    void tear(List<Event> events, SplittableRandom random);

    /** Reads the journal as a new coordinator does, cuts off a torn end, and gives a ledger for that coordinator. */
    SweepState reopen();
}
