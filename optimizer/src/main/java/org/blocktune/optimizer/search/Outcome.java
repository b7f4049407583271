package org.blocktune.optimizer.search;

import java.util.Arrays;

/**
 * All that a trial measured, in a search with several objectives or with constraints on results. What a pruned trial did
 * not measure is NaN.
 *
 * @param losses one for each objective; lower is better
 * @param constraints by how much each is broken, so 0 or less where it is met
 */
public record Outcome(double[] losses, double[] constraints) {
    /** That of a failed trial, and of every trial in a search with one objective and no constraints on results. */
    public static final Outcome NONE = new Outcome(new double[0], new double[0]);

    public boolean isEmpty() {
        return losses.length == 0;
    }

    /** How many constraints are known to be broken. */
    public int broken() {
        return (int) Arrays.stream(constraints).filter(amount -> amount > 0).count();
    }

    /** Whether this is better in some objective, and worse in none. Constraints play no part. */
    public boolean dominates(Outcome other) {
        boolean better = false;
        for (int j = 0; j < losses.length; j++) {
            if (losses[j] > other.losses[j]) {
                return false;
            }
            better |= losses[j] < other.losses[j];
        }
        return better;
    }
}
