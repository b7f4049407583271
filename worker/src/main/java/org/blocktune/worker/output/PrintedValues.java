package org.blocktune.worker.output;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.blocktune.worker.output.ResultPlace.BestStep;
import org.blocktune.worker.output.ResultPlace.LineRange;
import org.jspecify.annotations.Nullable;

/** All the points of one curve, up to a limit. Only a sweep with needed metrics keeps them. */
final class PrintedValues {
    static final int MOST = 100_000;

    private final List<PrintedValue> values = new ArrayList<>();
    private boolean tooMany;

    void add(CurvePoint point, long index, long pass) {
        tooMany |= values.size() == MOST;
        if (tooMany) {
            values.clear();
        } else {
            values.add(PrintedValue.of(point, index, (int) pass));
        }
    }

    /** Empty if there were too many. */
    List<PrintedValue> all() {
        return values;
    }

    /** For the first metric's curve: where its result is from. */
    ResultPlace place(Reduction.Reduced result, boolean averaged, boolean reduceBest) {
        MetricCurve curve = result.curve();
        List<CurvePass> kept = curve.keptPasses();
        CurvePoint chosen =
                result instanceof Reduction.Single single ? single.value().point() : null;
        if (reduceBest && !averaged && chosen != null && looksBack(curve)) {
            CurvePoint best = kept.get(0).best(curve.counted(kept.get(0)));
            return new ResultPlace(
                    List.of(pass(0, -1, Objects.equals(best.step(), chosen.step()) ? best : chosen)), false);
        }
        List<ResultPlace.Pass> passes = new ArrayList<>();
        for (int i = 0; i < kept.size(); i++) {
            StepSequence steps = curve.counted(kept.get(i));
            CurvePoint best = kept.get(i).best(steps);
            boolean isSummary = best.step() == null
                    && steps.size() > 0
                    && best.reading().counters().isEmpty();
            boolean counts = reduceBest && (averaged || (best.equals(chosen) && !isSummary));
            passes.add(pass(
                    i + 1 == kept.size() ? (int) curve.passes() - 1 : i,
                    kept.get(i).last().reading().fold(),
                    !counts ? null : isSummary ? steps.best() : best));
        }
        return new ResultPlace(passes, averaged);
    }

    /** Whether the second pass is only a line that prints the first step again, as the best one. */
    private static boolean looksBack(MetricCurve curve) {
        List<CurvePass> kept = curve.keptPasses();
        return kept.size() == 2
                && !kept.get(1).isPhase
                && curve.counted(kept.get(0)).size() > 1
                && curve.counted(kept.get(1)).size() == 1
                && kept.get(1).last().step() != null;
    }

    private ResultPlace.Pass pass(int pass, int fold, @Nullable CurvePoint best) {
        List<PrintedValue> own =
                values.stream().filter(value -> value.pass() == pass).toList();
        boolean hasSteps = own.stream().anyMatch(value -> !Double.isNaN(value.counted()));
        List<LineRange> steps = new ArrayList<>();
        int bestIndex = -1;
        PrintedValue before = null;
        for (PrintedValue value : own) {
            if (hasSteps && Double.isNaN(value.counted())) {
                continue;
            }
            boolean sameStep = before != null && before.counted() == value.counted();
            steps.add(new LineRange(sameStep ? steps.remove(steps.size() - 1).first() : value.index(), value.index()));
            if (best != null
                    && value.line() == best.reading().line().number()
                    && isSame(value, best)
                    && bestIndex < 0) {
                bestIndex = steps.size() - 1;
            }
            before = value;
        }
        return new ResultPlace.Pass(
                fold,
                steps,
                best == null
                        ? null
                        : new BestStep(
                                PrintedValue.epochOf(best),
                                Objects.requireNonNullElse(
                                        best.reading().counters().step(), Double.NaN),
                                bestIndex));
    }

    private static boolean isSame(PrintedValue value, CurvePoint point) {
        return value.number() == point.number()
                && (point.step() == null || point.step() == value.counted() || point.step() == value.epoch());
    }
}
