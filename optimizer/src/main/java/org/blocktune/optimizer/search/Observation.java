package org.blocktune.optimizer.search;

import java.util.Comparator;
import java.util.List;

/**
 * The result of one trial.
 *
 * @param x its coordinates in the {@link UnitCube}
 * @param inside whether {@code x} is a valid point of this space; a result of an earlier search may not be
 * @param allowed whether the constraints allow {@code x}, or the valid point nearest to it; they may be newer than it
 * @param loss lower is better; infinite where there is no finite value
 * @param step where a pruned trial stopped; 0 for the others
 * @param curve what the trial reported on the way
 * @param outcome all its objectives and constraints, of which {@code loss} is the first
 */
public record Observation(
        double[] x,
        boolean inside,
        boolean allowed,
        Kind kind,
        double loss,
        double step,
        LearningCurve curve,
        Outcome outcome) {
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

    /** With one objective, and no constraints on results. */
    public Observation(
            double[] x, boolean inside, boolean allowed, Kind kind, double loss, double step, LearningCurve curve) {
        this(x, inside, allowed, kind, loss, step, curve, Outcome.NONE);
    }

    /** The results in the order of {@link #BEST_FIRST}. */
    public static List<Observation> bestFirst(List<Observation> results) {
        return results.stream().sorted(BEST_FIRST).toList();
    }

    /** Whether this is the better result. Of two on one front, neither is. */
    public boolean beats(Observation other) {
        if (outcome.isEmpty() || kind != Kind.COMPLETE || other.kind != Kind.COMPLETE) {
            return BEST_FIRST.compare(this, other) < 0;
        }
        int moreBroken = outcome.broken() - other.outcome.broken();
        return moreBroken == 0 ? outcome.dominates(other.outcome) : moreBroken < 0;
    }

    public boolean failed() {
        return kind == Kind.FAILED;
    }
}
