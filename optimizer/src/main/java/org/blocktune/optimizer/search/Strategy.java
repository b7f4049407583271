package org.blocktune.optimizer.search;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.blocktune.optimizer.space.Point;

/**
 * Chooses the next point. The choice must depend only on the {@link Observations}, the random numbers and {@link
 * #state}. Anything else that a strategy keeps is a cache, which a resumed search rebuilds bit for bit.
 */
public interface Strategy {
    /** A point that is allowed and not taken; empty if the strategy found none. */
    Optional<Point> next(SplittableRandom random);

    default Map<String, List<Double>> state() {
        return Map.of();
    }

    /** Loads what {@link #state} returned, unless it does not fit. */
    default void restore(Map<String, List<Double>> state) {}
}
