package org.blocktune.optimizer.search;

import java.util.Comparator;

/**
 * What became of one trial.
 *
 * @param x its place in the {@link Cube}
 * @param inside whether that is a valid point of this space, which one from an earlier search may not be
 * @param loss lower is better; infinite where there is no finite value
 * @param step where a pruned trial stopped; 0 for the others
 */
public record Observation(double[] x, boolean inside, Kind kind, double loss, double step) {
    /** Complete trials by loss; then pruned ones, those that came further first; then failed ones. */
    public static final Comparator<Observation> BEST_FIRST = Comparator.comparing(Observation::kind)
            .thenComparingDouble(result -> -result.step())
            .thenComparingDouble(Observation::loss);

    /** How a trial ended. */
    public enum Kind {
        COMPLETE,
        PRUNED,
        FAILED
    }

    public boolean failed() {
        return kind == Kind.FAILED;
    }
}
