package org.blocktune.worker.output;

import java.util.List;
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
    private final int meanOfLast;
    /** For a pass with no steps. Each keeps one more than is averaged, as the last may be a summary. */
    private final RecentValues recentPrinted;

    private final RecentValues recentRedrawn;
    private CurvePoint last;
    private @Nullable CurvePoint bestPrinted;
    private @Nullable CurvePoint bestRedrawn;
    private @Nullable CurvePoint unreadable;

    CurvePass(MetricReading first, boolean maximize, int meanOfLast, boolean isPhase) {
        this.meanOfLast = meanOfLast;
        recentPrinted = new RecentValues(meanOfLast == 0 ? 0 : meanOfLast + 1);
        recentRedrawn = new RecentValues(meanOfLast == 0 ? 0 : meanOfLast + 1);
        this.isPhase = isPhase;
        this.maximize = maximize;
        steps = new StepSequence(maximize, meanOfLast);
        epochs = new StepSequence(maximize, meanOfLast);
        last = new CurvePoint(null, first);
    }

    void add(CurvePoint point) {
        last = point;
        ParsedValue.Kind kind = point.reading().value().kind();
        if (kind == ParsedValue.Kind.NUMBER && point.reading().line().isTransient()) {
            bestRedrawn = CurvePoint.better(bestRedrawn, point, maximize);
            recentRedrawn.add(point, false);
        } else if (kind == ParsedValue.Kind.NUMBER) {
            bestPrinted = CurvePoint.better(bestPrinted, point, maximize);
            recentPrinted.add(point, false);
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

    /**
     * The mean of the last steps' values or, with no steps, of the last values. One that is no finite number takes the
     * mean's place.
     *
     * @param endsInSummary whether the last line is of another statement than those before it
     */
    PassValue meanOfLast(StepSequence counted, boolean endsInSummary) {
        List<RecentValues.Value> values = counted.recent.values();
        if (values.isEmpty()) {
            values = (bestPrinted != null ? recentPrinted : recentRedrawn).values();
            int end = values.size() - (endsInSummary && values.size() > 1 ? 1 : 0);
            values = values.subList(Math.max(0, end - meanOfLast), end);
        }
        if (values.isEmpty() || !last.reading().value().isNumber()) {
            return PassValue.of(last);
        } else if (unreadable != null
                && unreadable.reading().line().number() >= values.get(0).line()) {
            return PassValue.of(unreadable);
        }
        for (RecentValues.Value value : values) {
            if (value.notFinite() != null) {
                return PassValue.of(value.notFinite());
            }
        }
        CurvePoint end = counted.latest();
        return new PassValue(
                end != null ? end : last,
                DecimalMean.of(values.stream().map(RecentValues.Value::number).toList()),
                values.size());
    }
}
