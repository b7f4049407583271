package org.blocktune.examples.byzantine;

import java.util.Locale;
import org.blocktune.worker.Trial;

/** Splits a rank's time among the phases of a step. */
final class PhaseTimer {
    enum Phase {
        GRADIENT,
        /** Broadcasting and gathering, with the wait for the slowest rank. */
        EXCHANGE,
        AGGREGATION
    }

    private final double[] seconds = new double[Phase.values().length];
    private long last = System.nanoTime();

    /** Leaves the time since the last lap uncounted. */
    void restart() {
        last = System.nanoTime();
    }

    /** Adds the time since the last lap to a phase. */
    @SuppressWarnings("EnumOrdinal") // A flat array is what a checkpoint holds.
    void lap(Phase phase) {
        long now = System.nanoTime();
        seconds[phase.ordinal()] += (now - last) / 1e9;
        last = now;
    }

    /** The live totals, for a checkpoint. */
    double[] state() {
        return seconds;
    }

    void record(Trial trial) {
        Phase[] phases = Phase.values();
        for (int i = 0; i < phases.length; i++) {
            trial.record(phases[i].name().toLowerCase(Locale.ROOT) + "_seconds", seconds[i]);
        }
    }
}
