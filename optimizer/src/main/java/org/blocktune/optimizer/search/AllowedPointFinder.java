package org.blocktune.optimizer.search;

import java.math.BigInteger;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** Looks for one point that a space's constraints allow. The same space always gives the same point. */
public final class AllowedPointFinder {
    /** Where 1 point in 10,000 is allowed, this many draws all miss once in 22,000 times. */
    private static final int MAX_DRAWS = 100_000;

    /** Bounds the draws times the parameters, and so the time. */
    private static final int MAX_VALUES = 2_000_000;

    private static final int DRAWS_PER_POINT = 16;

    private AllowedPointFinder() {}

    /** How many uniform draws are worth making before another way is tried. */
    static int maxDraws(Space space) {
        int draws = Math.min(MAX_DRAWS, MAX_VALUES / space.parameters().size());
        Grid grid = new Grid(space, 2);
        return grid.isWholeSpace()
                ? grid.combinations()
                        .multiply(BigInteger.valueOf(DRAWS_PER_POINT))
                        .min(BigInteger.valueOf(draws))
                        .intValueExact()
                : draws;
    }

    /** Tries some likely points, then uniform draws, then a grid, which is all of a small finite space. */
    public static Optional<Point> find(UnitCube cube) {
        Space space = cube.space();
        SplittableRandom random = new SplittableRandom(0);
        return guesses(cube)
                .filter(space::allows)
                .findFirst()
                .or(() -> Stream.generate(() -> cube.select(j -> random.nextDouble()))
                        .limit(maxDraws(space))
                        .filter(space::allows)
                        .findFirst())
                .or(() -> Grid.covering(space, Grid.MAX_CONSTRAINED)
                        .flatMap(grid -> grid.allowedPoints().findFirst()));
    }

    /**
     * Draws fail at a tight budget on a sum, which a corner meets, and at a long chain such as a &lt; b &lt; c, which
     * rising or falling values meet. Each is tried with the defaults, and then without.
     */
    private static Stream<Point> guesses(UnitCube cube) {
        double d = cube.dimensions();
        IntToDoubleFunction[] patterns = {j -> 0.5, j -> 0, j -> 1, j -> (j + 0.5) / d, j -> 1 - (j + 0.5) / d};
        return IntStream.range(0, 2 * patterns.length)
                .mapToObj(i -> cube.space().point(parameter -> {
                    Object guess = quantile(cube, parameter, patterns[i % patterns.length]);
                    return i < patterns.length ? cube.space().defaults().getOrDefault(parameter.name(), guess) : guess;
                }));
    }

    private static Object quantile(UnitCube cube, Parameter parameter, IntToDoubleFunction pattern) {
        return parameter.quantile(pattern.applyAsDouble(cube.index(parameter.name())));
    }
}
