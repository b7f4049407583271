package org.blocktune.optimizer.search;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.blocktune.optimizer.space.Point;

/**
 * Chooses the next point from a {@link Observations}. The choice must depend on nothing but the ledger, the random numbers
 * and {@link #state}: anything else that a strategy keeps is a cache, which a resumed search rebuilds bit for bit.
 */
public interface Strategy {
    /** A point that is not taken; empty if the strategy found none. */
    Optional<Point> next(SplittableRandom random);

    default Map<String, List<Double>> state() {
        return Map.of();
    }

    /** Takes up what {@link #state} gave, and ignores what does not fit. */
    default void restore(Map<String, List<Double>> state) {}
}
