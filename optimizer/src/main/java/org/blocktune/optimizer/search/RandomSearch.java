package org.blocktune.optimizer.search;

import java.util.Optional;
import java.util.SplittableRandom;
import org.blocktune.optimizer.space.Point;

/** Uniform draws, and the fallback of the other searches. It finds no point only when all are taken. */
public final class RandomSearch implements Strategy {
    /** After this many draws in a row are taken, few points are left, and a grid finds them. */
    private static final int DRAWS = 64;

    private final Observations observations;
    private final GridSearch exhaustive;

    /** The random search that suits the space, which may have constraints. */
    public static Strategy of(Observations observations) {
        return observations.cube().space().isConstrained()
                ? new ConstrainedRandomSearch(observations)
                : new RandomSearch(observations);
    }

    private RandomSearch(Observations observations) {
        this.observations = observations;
        exhaustive = new GridSearch(observations, new Grid(observations.cube().space(), 1 << 20));
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        for (int draw = 0; draw < DRAWS; draw++) {
            Point point = observations.cube().select(j -> random.nextDouble());
            if (!observations.isTaken(point)) {
                return Optional.of(point);
            }
        }
        return exhaustive.next(random);
    }
}
