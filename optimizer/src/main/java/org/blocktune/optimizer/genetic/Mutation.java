package org.blocktune.optimizer.genetic;

import java.util.List;
import java.util.SplittableRandom;
import org.blocktune.optimizer.search.UnitCube;

/**
 * Mutates a child by steps that scale with the population's spread. Jenetics' mutators take steps of one size, so they
 * cannot refine a good point. On the search benchmark's 16 classic and tuning problems at ten times their budgets,
 * {@code GaussianMutator} in place of this class gave 5.7 times the regret (1.4 times with its deviation narrowed to
 * 0.1), and in place of the jump alone 1.2 times. {@code Mutator} as the jump gave 1.6 times.
 *
 * @param population best first
 */
record Mutation(UnitCube cube, List<double[]> population, SplittableRandom random) {
    /** The mean step along the gap between two members, as a share of it. */
    private static final double DIFFERENCE = 0.3;

    /** The mean share of the way to the best member. */
    private static final double PULL = 0.5;

    /** The share of children in which one gene ignores the spread, so that a collapsed population can still move. */
    private static final double JUMPS = 0.5;

    /** On a front, the mean step along the gap between two members, and the share of genes that most children move by it. */
    private static final double FRONT_DIFFERENCE = 0.5;

    private static final double FRONT_GENES = 0.25;

    /** Changes {@code child} in place. With {@code jump} set, a gene is sure to make a step of any size. */
    double[] apply(double[] child, boolean jump) {
        // The gap between two members has the population's size and shape, and so follows a slanted valley too.
        double[] a = member();
        double[] b = member();
        double[] best = population.get(0);
        double scale = DIFFERENCE * random.nextDouble(0, 2);
        double pull = PULL * random.nextDouble(0, 2);
        for (int j = 0; j < child.length; j++) {
            double step = scale * (a[j] - b[j]) + pull * (best[j] - child[j]);
            if (!cube.isUnordered(j) && !Double.isNaN(step)) {
                child[j] += step;
            }
        }
        return jump(child, jump);
    }

    /**
     * The same for a front, which has no best member to move towards. Its members lie far apart, so a step in {@code allGenes}
     * seldom stays on it. Yet only such a step follows a slanted front.
     */
    double[] applyOnFront(double[] child, boolean allGenes, boolean jump) {
        double[] a = member();
        double[] b = member();
        double scale = FRONT_DIFFERENCE * random.nextDouble(0, 2);
        for (int j = 0; j < child.length; j++) {
            double step = scale * (a[j] - b[j]);
            if (!cube.isUnordered(j) && !Double.isNaN(step) && (allGenes || random.nextDouble() < FRONT_GENES)) {
                child[j] += step;
            }
        }
        return jump(child, jump);
    }

    private double[] jump(double[] child, boolean always) {
        if (always || random.nextDouble() < JUMPS) {
            int j = random.nextInt(child.length);
            child[j] = cube.isUnordered(j)
                    ? cube.draw(j, random)
                    : child[j] + Math.pow(10, random.nextDouble(-1.5, -0.3)) * random.nextGaussian();
        }
        return child;
    }

    private double[] member() {
        return population.get(random.nextInt(population.size()));
    }
}
