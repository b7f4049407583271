package org.blocktune.optimizer;

import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** The trials that have come to one of {@link AutoPruner}'s rungs. A rank is the share of them that are better. */
final class Rung {
    /** A trial is compared with those of the highest numbers, which bounds the cost of a verdict. */
    private static final int PEERS = 256;

    private static final int RECENT_PEERS = 20;

    /** @param forecast the loss at the next rung, if it changes as it has since the last */
    private record Entry(double loss, double forecast, boolean isPeer) {}

    private final NavigableMap<Integer, Entry> entries = new TreeMap<>();

    /** A trial that is no peer has a rank, and does not count in those of the others. */
    void put(int trial, double loss, double lossAtLastRung, boolean isPeer) {
        double forecast = loss + (loss - lossAtLastRung);
        entries.put(trial, new Entry(loss, Double.isFinite(forecast) ? forecast : loss, isPeer));
    }

    boolean has(int trial) {
        return entries.containsKey(trial);
    }

    /** The better of its ranks by loss and by forecast, so that a trial that is catching up goes on. */
    double rank(int trial) {
        return rank(trial, PEERS);
    }

    /** The same among the latest few, plus half a place. */
    double recentRank(int trial) {
        return rank(trial, RECENT_PEERS) + 0.5 / RECENT_PEERS;
    }

    private double rank(int trial, int peers) {
        Entry own = Objects.requireNonNull(entries.get(trial));
        int count = 0;
        int betterNow = 0;
        int betterNext = 0;
        for (Entry other : entries.descendingMap().values()) {
            if (other.isPeer()) {
                betterNow += other.loss() < own.loss() ? 1 : 0;
                betterNext += other.forecast() < own.forecast() ? 1 : 0;
                if (++count == peers) {
                    break;
                }
            }
        }
        return (double) Math.min(betterNow, betterNext) / Math.max(1, count);
    }
}
