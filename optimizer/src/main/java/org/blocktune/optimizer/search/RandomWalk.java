package org.blocktune.optimizer.search;

import java.util.random.RandomGenerator;

/**
 * Moves among the allowed points by random steps, and stays put where a step is refused (Metropolis et al. 1953). A
 * long walk forgets its start, so it samples a region that uniform draws would never hit.
 *
 * @param movable the coordinates that a step may change
 */
record RandomWalk(UnitCube cube, int[] movable) {
    /** The shortest step along a real is about one over this. */
    private static final double FINEST = 1e6;

    private static final double REDRAW_SHARE = 0.3;

    /** Where a walk ends. That is allowed, unless it is {@code start} itself, which is not changed. */
    double[] from(double[] start, int steps, RandomGenerator random) {
        double[] x = start;
        for (int step = 0; step < steps; step++) {
            double[] next = x.clone();
            // Where the parameters are tied together, no single one can move alone.
            do {
                int j = movable[random.nextInt(movable.length)];
                next[j] = moved(j, x[j], random);
            } while (random.nextInt(3) == 0);
            if (cube.allows(cube.snap(next, random))) {
                x = next;
            }
        }
        return x;
    }

    /** Steps come in all sizes, down to one value, as the region's width is not known. */
    private double moved(int j, double unit, RandomGenerator random) {
        if (cube.isUnordered(j) || Double.isNaN(unit) || random.nextDouble() < REDRAW_SHARE) {
            return cube.draw(j, random);
        }
        double smallness = random.nextDouble();
        double to = unit
                + Math.pow(Math.min(FINEST, (double) cube.size(j)), -smallness * smallness) * random.nextGaussian();
        // Reflected, since clamping would pile points up at the bounds.
        return Math.abs(Math.IEEEremainder(to, 2));
    }
}
