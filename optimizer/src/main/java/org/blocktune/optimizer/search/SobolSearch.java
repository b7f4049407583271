package org.blocktune.optimizer.search;

import java.util.Optional;
import java.util.SplittableRandom;
import org.apache.commons.math3.random.SobolSequenceGenerator;
import org.blocktune.optimizer.space.Point;

/**
 * Trial n is point n of a Sobol sequence, or a random point if that one is taken. Commons Math's sequence is not
 * scrambled, so this applies a random linear scramble and a digital shift (Matoušek 1998), which keep its evenness.
 */
public final class SobolSearch implements Strategy {
    private static final int BITS = 32;

    private final Observations observations;
    private final RandomSearch fallback;
    private final SobolSequenceGenerator sequence;

    /** For each coordinate, the columns of a random triangular bit matrix, and then the shift. */
    private final int[][] scrambles;

    public SobolSearch(Observations observations) {
        this.observations = observations;
        fallback = new RandomSearch(observations);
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
        double[] plain = sequence.skipTo(observations.taken());
        Point point = observations.cube().select(j -> scrambled(plain[j], scrambles[j]));
        return observations.isTaken(point) ? fallback.next(random) : Optional.of(point);
    }

    private static double scrambled(double plain, int[] scramble) {
        int out = scramble[BITS];
        for (int bits = (int) (long) Math.scalb(plain, BITS); bits != 0; bits &= bits - 1) {
            out ^= scramble[Integer.numberOfTrailingZeros(bits)];
        }
        return Math.scalb(Integer.toUnsignedLong(out) + 0.5, -BITS);
    }
}
