package org.blocktune.optimizer.search;

import java.util.Comparator;

/**
 * The result of one trial.
 *
 * @param x its coordinates in the {@link UnitCube}
 * @param inside whether {@code x} is a valid point of this space; a result of an earlier search may not be
 * @param allowed whether the constraints allow {@code x}, or the valid point nearest to it; they may be newer than it
 * @param loss lower is better; infinite where there is no finite value
 * @param step where a pruned trial stopped; 0 for the others
 * @param curve what the trial reported on the way
 */
public record Observation(
        double[] x, boolean inside, boolean allowed, Kind kind, double loss, double step, LearningCurve curve) {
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
