package org.blocktune.optimizer.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import org.apache.commons.math3.random.SobolSequenceGenerator;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/**
 * Trial n is point n of a Sobol sequence, or a random point if that one is taken. Commons Math's sequence is not
 * scrambled, so this applies a random linear scramble and a digital shift (Matoušek 1998), which keep its evenness.
 *
 * <p>With constraints, trial n is the sequence's nth allowed point. Finding that takes a test of all before it, again
 * after each resume, so only the start of the sequence is used, and random points follow.
 */
public final class SobolSearch implements Strategy {
    private static final int BITS = 32;

    private final Observations observations;
    private final Function<IntToDoubleFunction, Point> select;
    private final Strategy fallback;
    private final SobolSequenceGenerator sequence;

    /** For each coordinate, the columns of a random triangular bit matrix, and then the shift. */
    private final int[][] scrambles;

    /** With constraints, the indices of the allowed points among the first {@link #tested}. */
    private final List<Integer> allowedIndices = new ArrayList<>();

    private final int maxTested;
    private int tested;

    public SobolSearch(Observations observations) {
        this(observations, observations.cube()::select);
    }

    /** {@code select} turns a uniform number for each coordinate into a point. */
    SobolSearch(Observations observations, Function<IntToDoubleFunction, Point> select) {
        this.select = select;
        this.observations = observations;
        Space space = observations.cube().space();
        maxTested = space.isConstrained() ? AllowedPointFinder.maxDraws(space) : 0;
        fallback = RandomSearch.of(observations);
        int dimensions = observations.cube().dimensions();
        sequence = new SobolSequenceGenerator(dimensions);
        scrambles = new int[dimensions][BITS + 1];
        SplittableRandom random = observations.random(-1);
        for (int[] scramble : scrambles) {
            for (int bit = 0; bit < BITS; bit++) {
                scramble[bit] = (1 << bit) | (random.nextInt() & ((1 << bit) - 1));
            }
            scramble[BITS] = random.nextInt();
        }
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        return allowedPoint(observations.taken())
                .filter(point -> !observations.isTaken(point))
                .or(() -> fallback.next(random));
    }

    private Optional<Point> allowedPoint(int n) {
        Space space = observations.cube().space();
        if (!space.isConstrained()) {
            return Optional.of(pointAt(n));
        }
        for (; allowedIndices.size() <= n && tested < maxTested && n < maxTested; tested++) {
            if (space.allows(pointAt(tested))) {
                allowedIndices.add(tested);
            }
        }
        return n < allowedIndices.size() ? Optional.of(pointAt(allowedIndices.get(n))) : Optional.empty();
    }

    private Point pointAt(int index) {
        double[] plain = sequence.skipTo(index);
        return select.apply(j -> scrambled(plain[j], scrambles[j]));
    }

    private static double scrambled(double plain, int[] scramble) {
        int out = scramble[BITS];
        for (int bits = (int) (long) Math.scalb(plain, BITS); bits != 0; bits &= bits - 1) {
            out ^= scramble[Integer.numberOfTrailingZeros(bits)];
        }
        return Math.scalb(Integer.toUnsignedLong(out) + 0.5, -BITS);
    }
}
