package org.blocktune.benchmarks.simulation;

import java.util.Locale;

/** The kinds of fault that a schedule injects. */
enum Fault {
    CRASH_BEFORE_WRITE,
    TORN_WRITE,
    CRASH_AFTER_WRITE,
    LATE_MESSAGES,
    REPEATED_MESSAGE,
    DEAD_RANK,
    FROZEN_RANK,
    FAILING_BLOCK,
    STUCK_TRIAL,
    FOREIGN_SIGNAL,
    RANK_KILLING_TRIAL,
    HALT,
    DRAIN,
    TIME_LIMIT,
    OTHER_BLOCK_COUNT,
    BLOCK_JOINS,
    BLOCK_LEAVES,
    /** It wakes, and goes on. */
    FROZEN_COORDINATOR,
    /** It freezes just before a write, and makes that write once another coordinator has taken over. */
    REPLACED_COORDINATOR_WRITES;

    String words() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
