package org.blocktune.optimizer.search;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.blocktune.optimizer.space.SpaceException;

/**
 * Every allowed combination of the {@link GridAxis} values of a space's active parameters. It is never listed in
 * memory.
 */
public record Grid(Space space, int points) {
    /** The most values that a grid takes of one real. */
    public static final int MAX_POINTS = 100_000_000;

    /** The most combinations of a grid with constraints, each of which has to be tested. */
    public static final int MAX_CONSTRAINED = 1_000_000;

    /** Each divides a range at round fractions, where an equality is likeliest to hold, and has all that follow. */
    private static final List<Integer> ROUND_POINTS = List.of(10_001, 1001, 101, 21, 5, 3);

    private static final BigInteger MAX_ROUND_COMBINATIONS = BigInteger.valueOf(50_000);

    public Grid {
        if (points < 2 || points > MAX_POINTS) {
            throw new IllegalArgumentException("points is " + points + ". Give 2 or more, up to " + MAX_POINTS + ".");
        }
    }

    /**
     * A grid that has every value of each parameter with steps, and a few of each other real. It is empty if that
     * takes more than {@code limit} combinations.
     */
    static Optional<Grid> covering(Space space, long limit) {
        Grid coarsest = new Grid(space, 2);
        if (coarsest.combinations().compareTo(BigInteger.valueOf(limit)) > 0) {
            return Optional.empty();
        }
        return ROUND_POINTS.stream()
                .map(points -> new Grid(space, points))
                .filter(grid -> grid.combinations().compareTo(MAX_ROUND_COMBINATIONS) <= 0)
                .findFirst()
                .or(() -> Optional.of(coarsest));
    }

    /** This grid; throws {@link SpaceException} if it has constraints and too many combinations to test. */
    public Grid checkSize() {
        if (space.isConstrained() && combinations().compareTo(BigInteger.valueOf(MAX_CONSTRAINED)) > 0) {
            throw new SpaceException(String.format(
                    Locale.ROOT,
                    "the grid has %,d combinations to test against the constraints, and the limit is %,d."
                            + " Give its parameters fewer values, or use another optimizer.",
                    combinations(),
                    MAX_CONSTRAINED));
        }
        return this;
    }

    GridAxis axis(Parameter parameter) {
        return new GridAxis(parameter, points);
    }

    /** Whether the grid has all the points of its space. */
    boolean isWholeSpace() {
        return space.parameters().stream().allMatch(parameter -> parameter.size() != Parameter.CONTINUOUS);
    }

    /** The size that the grid would have without constraints. */
    BigInteger combinations() {
        return new GridCounter(this).count();
    }

    public BigInteger size() {
        return space.isConstrained()
                ? BigInteger.valueOf(checkSize().allowedPoints().count())
                : combinations();
    }

    Stream<Point> allowedPoints() {
        return StreamSupport.stream(
                        Spliterators.spliteratorUnknownSize(new GridCursor(this), Spliterator.ORDERED), false)
                .filter(space::allows);
    }

    public boolean contains(Point point) {
        return space.containsAllowed(point)
                && point.values().entrySet().stream()
                        .allMatch(entry -> axis(space.parameter(entry.getKey())).contains(entry.getValue()));
    }
}
