package org.blocktune.optimizer;

import java.math.BigInteger;
import java.util.function.IntPredicate;
import org.blocktune.optimizer.space.Space;

/** Builds pruners. A report costs time at most logarithmic in the number of trials. */
public final class Pruners {
    /** How many other trials must have reported at a step before {@code median} judges there, unless told. */
    public static final int DEFAULT_MIN_TRIALS = 5;

    /** No point runs twice, so in a smaller space a scout could well be the best point, and have no close neighbour. */
    private static final int MIN_POINTS_FOR_SCOUTS = 1000;

    private Pruners() {}

    /**
     * Successive halving that sets its own rungs and shares. It learns a trial's length from those that complete, runs
     * trial 0 to its end, and prunes later where the best completed trial was behind early on. Call {@link
     * Pruner#completed} for each trial that completes.
     *
     * <p>A few trials after the first {@code given} are scouts, which stop at their first rung however good they are.
     * Early in a search many trials beat all before them, and would run to the end only to be beaten in turn.
     *
     * @param trials how many trials there will be; {@link Integer#MAX_VALUE} if that is not known
     * @param given how many of the first trials must not be scouts, such as those that the user chose
     */
    public static Pruner auto(Goal goal, Space space, int trials, int given) {
        BigInteger points = Optimizers.gridSize(Space.of(space.parameters()), MIN_POINTS_FOR_SCOUTS);
        boolean small = points.compareTo(BigInteger.valueOf(MIN_POINTS_FOR_SCOUTS)) < 0;
        return new AutoPruner(goal, trials, small ? Integer.MAX_VALUE : given);
    }

    /**
     * Asynchronous successive halving (Li et al. 2020). Rungs lie at steps minStep × factor^k. A trial is judged at its
     * first report at or past a rung, and goes on if it is in the best 1/factor of the trials that have come that far.
     *
     * @throws IllegalArgumentException unless {@code minStep} is above 0 and {@code factor} is at least 1.1
     */
    public static Pruner asha(Goal goal, double minStep, double factor) {
        return asha(goal, minStep, factor, trial -> false);
    }

    /**
     * As {@link #asha(Goal, double, double)}, but a scout stops at its first rung however good it is. Early in a search
     * many trials beat all before them, and so run to the end only to be beaten in turn. As scouts, they show the
     * optimizer where to look, and set the bar of the first rung, for one rung's cost each.
     *
     * @param isScout is given a trial's number, as in {@code trial -> trial < 20}
     */
    public static Pruner asha(Goal goal, double minStep, double factor, IntPredicate isScout) {
        if (!(minStep > 0 && Double.isFinite(minStep))) {
            throw new IllegalArgumentException("min_step is " + minStep + ". Give a number above 0, such as 1.");
        }
        if (!(factor >= 1.1 && Double.isFinite(factor))) {
            throw new IllegalArgumentException("factor is " + factor + ". Give 1.1 or more, such as 3.");
        }
        return new StagedPruner(goal, new SuccessiveHalving(minStep, factor), isScout);
    }

    /**
     * From {@code minStep} on, stops a trial whose best value so far is worse than the median of the other trials'
     * values at that step, once {@code minTrials} of them have reported there.
     *
     * @throws IllegalArgumentException unless {@code minStep} is at least 0 and {@code minTrials} at least 1
     */
    public static Pruner median(Goal goal, double minStep, int minTrials) {
        if (!(minStep >= 0 && Double.isFinite(minStep))) {
            throw new IllegalArgumentException("min_step is " + minStep + ". Give 0 or more.");
        }
        if (minTrials < 1) {
            throw new IllegalArgumentException("min_trials is " + minTrials + ". Give 1 or more.");
        }
        return new StagedPruner(goal, new MedianRule(minStep, minTrials), trial -> false);
    }
}
