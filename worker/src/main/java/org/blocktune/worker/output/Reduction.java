package org.blocktune.worker.output;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.blocktune.model.attempt.Split;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;

/** The third stage for the result: chooses a curve, and reduces it to one value. */
final class Reduction {
    sealed interface Reduced {
        MetricCurve curve();
    }

    /** One pass's value, which may be unreadable. {@code curve} is the one that its point is on, or sums up. */
    record Single(PassValue value, MetricCurve curve) implements Reduced {
        Single(CurvePoint point, MetricCurve curve) {
            this(PassValue.of(point), curve);
        }
    }

    record Mean(double value, List<CurvePoint> folds, MetricCurve curve) implements Reduced {}

    /** The steps start again, and the output does not show whether the passes are folds or phases. */
    record Undecided(MetricCurve curve) implements Reduced {}

    private final ReadingRules rules;
    private final boolean maximize;

    Reduction(ReadingRules rules, boolean maximize) {
        this.rules = rules;
        this.maximize = maximize;
    }

    Optional<Reduced> of(List<MetricCurve> curves) {
        Comparator<MetricCurve> order = Comparator.comparing(MetricCurve::hasDigits)
                .thenComparingInt(curve -> curve.source().rank());
        return curves.stream().max(order).map(highest -> {
            MetricCurve leading = barAfter(highest, curves).orElse(highest);
            Optional<MetricCurve> summary = curves.stream()
                    .filter(other -> sumsUp(other, leading))
                    .max(Comparator.comparingInt(curve -> curve.source().rank()));
            boolean wanted = (!rules.reduceBest() && rules.meanOfLast() == 0) || leading.passes() > 1;
            return summary.isPresent() && wanted ? new Single(summary.get().last(), leading) : reduce(leading);
        });
    }

    /** One line before a bar starts gives the value before training, and the bar then goes on from it. */
    private static Optional<MetricCurve> barAfter(MetricCurve printed, List<MetricCurve> curves) {
        ValueSource bar =
                new ValueSource(printed.source().form(), printed.source().split(), true);
        return curves.stream()
                .filter(other -> other.source().equals(bar)
                        && printed.numbers() == 1
                        && other.varies()
                        && other.firstLine() > printed.last().reading().line().number())
                .findFirst();
    }

    /**
     * Whether {@code other} ends in a line with no label and no step that is printed once, after all of {@code
     * leading}.
     */
    private static boolean sumsUp(MetricCurve other, MetricCurve leading) {
        ValueSource source = other.source();
        boolean aboveFolds = leading.passes() > 1 && !source.bar();
        return !other.equals(leading)
                && !source.bar()
                && (source.form() == leading.source().form() || aboveFolds)
                && source.form() != ValueSource.Form.ASIDE
                && (source.split() == Split.UNSTATED
                        || source.split() == leading.source().split())
                && other.timesPrinted() == 1
                && other.last().reading().line().number()
                        > leading.last().reading().line().number();
    }

    private Reduced reduce(MetricCurve curve) {
        List<CurvePass> passes = curve.keptPasses();
        List<PassValue> values =
                passes.stream().map(pass -> valueOf(pass, curve)).toList();
        if (passes.size() == 1) {
            return new Single(values.get(0), curve);
        }
        if (endsInSummary(curve)) {
            return new Single(curve.last(), curve);
        }
        Restarts restarts = restartsOf(curve);
        if (restarts == Restarts.LAST && rules.reduceBest()) {
            return new Single(
                    values.stream()
                            .map(PassValue::point)
                            .reduce((earlier, later) -> CurvePoint.better(earlier, later, maximize))
                            .orElseThrow(),
                    curve);
        } else if (restarts == Restarts.LAST) {
            return new Single(values.get(values.size() - 1), curve);
        }
        return restarts == Restarts.MEAN && curve.passes() <= MetricCurve.MOST_PASSES
                ? mean(values, curve)
                : new Undecided(curve);
    }

    /** Whether the curve's passes are folds, even if a line sums them up. */
    boolean hasFolds(MetricCurve curve) {
        return curve.passes() > 1 && curve.passes() <= MetricCurve.MOST_PASSES && restartsOf(curve) == Restarts.MEAN;
    }

    private Restarts restartsOf(MetricCurve curve) {
        return rules.restarts() == Restarts.AUTO ? shownBy(curve) : rules.restarts();
    }

    private PassValue valueOf(CurvePass pass, MetricCurve curve) {
        if (rules.meanOfLast() > 0) {
            return pass.meanOfLast(curve.counted(pass), curve.passes() == 1 && curve.timesPrinted() == 1);
        }
        return PassValue.of(rules.reduceBest() ? pass.best(curve.counted(pass)) : pass.last());
    }

    /** A line with no step that is printed once, or once more than there are passes; or one look back at a step. */
    private static boolean endsInSummary(MetricCurve curve) {
        List<CurvePass> passes = curve.keptPasses();
        boolean oneStep = length(curve, passes.size() - 1) == 1 && length(curve, passes.size() - 2) > 1;
        return curve.timesPrinted() == 1
                || curve.timesPrinted() == curve.passes() + 1
                || (oneStep && passes.size() == 2 && !namesFolds(curve));
    }

    private Restarts shownBy(MetricCurve curve) {
        List<CurvePass> passes = curve.keptPasses();
        if (namesFolds(curve)) {
            return Restarts.MEAN;
        }
        boolean anyFold = passes.stream()
                        .map(pass -> pass.last().reading().fold())
                        .distinct()
                        .count()
                > 1;
        // Folds have one length, and are seldom two.
        boolean twoUnlike = passes.size() == 2
                && !rules.reduceBest()
                && (length(curve, 0) != length(curve, 1) || length(curve, 0) <= 1);
        boolean phases = twoUnlike || passes.stream().skip(1).allMatch(pass -> pass.isPhase);
        return phases && !anyFold ? Restarts.LAST : Restarts.AUTO;
    }

    private static boolean namesFolds(MetricCurve curve) {
        List<Integer> folds = curve.keptPasses().stream()
                .map(pass -> pass.last().reading().fold())
                .toList();
        return !folds.contains(-1)
                && IntStream.range(1, folds.size()).allMatch(i -> !folds.get(i).equals(folds.get(i - 1)));
    }

    private static long length(MetricCurve curve, int pass) {
        return curve.counted(curve.keptPasses().get(pass)).size();
    }

    private static Reduced mean(List<PassValue> folds, MetricCurve curve) {
        for (PassValue fold : folds) {
            if (!Double.isFinite(fold.value())) {
                return new Single(fold, curve);
            }
        }
        return new Mean(
                DecimalMean.of(folds.stream().map(PassValue::value).toList()),
                folds.stream().map(PassValue::point).toList(),
                curve);
    }
}
