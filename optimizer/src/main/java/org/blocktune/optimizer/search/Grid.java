package org.blocktune.optimizer.search;

import java.math.BigInteger;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** Every combination of the {@link GridAxis} values of a space's active parameters. It is never listed in memory. */
public record Grid(Space space, int points) {
    /** The most values that a grid takes of one real. */
    public static final int MAX_POINTS = 100_000_000;

    public Grid {
        if (points < 2 || points > MAX_POINTS) {
            throw new IllegalArgumentException("points is " + points + ". Give 2 or more, up to " + MAX_POINTS + ".");
        }
    }

    GridAxis axis(Parameter parameter) {
        return new GridAxis(parameter, points);
    }

    public BigInteger size() {
        return new GridCounter(this).count();
    }

    public boolean contains(Point point) {
        return space.contains(point)
                && point.values().entrySet().stream()
                        .allMatch(entry -> axis(space.parameter(entry.getKey())).contains(entry.getValue()));
    }
}
