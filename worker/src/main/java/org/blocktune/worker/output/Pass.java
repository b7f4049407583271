package org.blocktune.worker.output;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One run through the steps: the whole training, or one of its folds or phases. */
final class Pass {
    /** Both counters are followed, since only a later line may show that the epoch is the one that counts. */
    final StepSequence steps;

    final StepSequence epochs;

    private final boolean maximize;
    private CurvePoint last;
    private @Nullable CurvePoint bestPrinted;
    private @Nullable CurvePoint bestRedrawn;
    private @Nullable CurvePoint unreadable;

    Pass(Reading first, boolean maximize) {
        this.maximize = maximize;
        steps = new StepSequence(maximize);
        epochs = new StepSequence(maximize);
        last = new CurvePoint(null, first);
    }

    void add(CurvePoint point) {
        last = point;
        Value.Kind kind = point.reading().value().kind();
        if (kind == Value.Kind.NUMBER && point.reading().line().isTransient()) {
            bestRedrawn = CurvePoint.better(bestRedrawn, point, maximize);
        } else if (kind == Value.Kind.NUMBER) {
            bestPrinted = CurvePoint.better(bestPrinted, point, maximize);
        } else if (kind == Value.Kind.MALFORMED || kind == Value.Kind.GAVE_UP) {
            unreadable = point;
        }
    }

    CurvePoint last() {
        return last;
    }

    /**
     * The best of the steps' last values and of a line after the last step, so that one lucky batch cannot count. A
     * number that could not be read might have been the best, and so takes its place.
     */
    CurvePoint best(StepSequence counted) {
        CurvePoint best = counted.best();
        if (unreadable != null) {
            return unreadable;
        } else if (best != null) {
            return last.step() == null ? CurvePoint.better(best, last, maximize) : best;
        }
        return bestPrinted != null ? bestPrinted : Objects.requireNonNullElse(bestRedrawn, last);
    }
}
