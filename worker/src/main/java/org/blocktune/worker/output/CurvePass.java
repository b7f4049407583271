package org.blocktune.worker.output;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One run through the steps: the whole training, or one of its folds or phases. */
final class CurvePass {
    /** Both counters are followed, since only a later line may show that the epoch is the one that counts. */
    final StepSequence steps;

    final StepSequence epochs;
    /** Whether a line before this pass announced a new phase. */
    final boolean isPhase;

    private final boolean maximize;
    private CurvePoint last;
    private @Nullable CurvePoint bestPrinted;
    private @Nullable CurvePoint bestRedrawn;
    private @Nullable CurvePoint unreadable;

    CurvePass(MetricReading first, boolean maximize, boolean isPhase) {
        this.isPhase = isPhase;
        this.maximize = maximize;
        steps = new StepSequence(maximize);
        epochs = new StepSequence(maximize);
        last = new CurvePoint(null, first);
    }

    void add(CurvePoint point) {
        last = point;
        ParsedValue.Kind kind = point.reading().value().kind();
        if (kind == ParsedValue.Kind.NUMBER && point.reading().line().isTransient()) {
            bestRedrawn = CurvePoint.better(bestRedrawn, point, maximize);
        } else if (kind == ParsedValue.Kind.NUMBER) {
            bestPrinted = CurvePoint.better(bestPrinted, point, maximize);
        } else if (kind == ParsedValue.Kind.MALFORMED || kind == ParsedValue.Kind.GAVE_UP) {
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
