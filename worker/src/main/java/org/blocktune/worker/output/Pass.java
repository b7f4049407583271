package org.blocktune.worker.output;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One run through the steps: the whole training, or one of its folds or phases. */
final class Pass {
    /** Both counters are followed, since only a later line may show that the epoch is the one that counts. */
    final StepSequence steps;

    final StepSequence epochs;

    private final boolean maximize;
    private Point last;
    private @Nullable Point bestPrinted;
    private @Nullable Point bestRedrawn;
    private @Nullable Point unreadable;

    Pass(Reading first, boolean maximize) {
        this.maximize = maximize;
        steps = new StepSequence(maximize);
        epochs = new StepSequence(maximize);
        last = new Point(null, first);
    }

    void add(Point point) {
        last = point;
        Value.Kind kind = point.reading().value().kind();
        if (kind == Value.Kind.NUMBER && point.reading().line().isTransient()) {
            bestRedrawn = Point.better(bestRedrawn, point, maximize);
        } else if (kind == Value.Kind.NUMBER) {
            bestPrinted = Point.better(bestPrinted, point, maximize);
        } else if (kind == Value.Kind.MALFORMED || kind == Value.Kind.GAVE_UP) {
            unreadable = point;
        }
    }

    Point last() {
        return last;
    }

    /**
     * The best of the steps' last values and of a line after the last step, so that one lucky batch cannot count. A
     * number that could not be read might have been the best, and so takes its place.
     */
    Point best(StepSequence counted) {
        Point best = counted.best();
        if (unreadable != null) {
            return unreadable;
        } else if (best != null) {
            return last.step() == null ? Point.better(best, last, maximize) : best;
        }
        return bestPrinted != null ? bestPrinted : Objects.requireNonNullElse(bestRedrawn, last);
    }
}
