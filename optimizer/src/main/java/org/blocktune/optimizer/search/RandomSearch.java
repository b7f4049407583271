package org.blocktune.optimizer.search;

import java.util.Optional;
import java.util.SplittableRandom;
import org.blocktune.optimizer.space.Point;

/** Uniform draws. It is what the other searches fall back on, and finds nothing only when the space is used up. */
public final class RandomSearch implements Strategy {
    /** After this many draws in a row are taken, the space is nearly used up, and the rest is found by counting. */
    private static final int DRAWS = 64;

    private final Observations ledger;
    private final GridSearch everything;

    public RandomSearch(Observations ledger) {
        this.ledger = ledger;
        everything = new GridSearch(ledger, 1 << 20);
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        for (int draw = 0; draw < DRAWS; draw++) {
            Point point = ledger.cube().select(j -> random.nextDouble());
            if (!ledger.isTaken(point)) {
                return Optional.of(point);
            }
        }
        return everything.next(random);
    }
}
