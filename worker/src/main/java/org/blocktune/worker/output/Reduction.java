package org.blocktune.worker.output;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.blocktune.model.attempt.Split;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;

/** Of the third stage, the result: chooses a curve, and reduces it to one value. */
final class Reduction {
    sealed interface Result {}

    /** One point, whose value may be unreadable. {@code curve} is the one that the point is, or sums up. */
    record Single(CurvePoint point, Curve curve) implements Result {}

    record Mean(double value, List<CurvePoint> folds, Curve curve) implements Result {}

    /** The steps start again, and the output does not show whether the passes are folds or phases. */
    record Undecided(Curve curve) implements Result {}

    private final ReadingRules rules;
    private final boolean maximize;

    Reduction(ReadingRules rules, boolean maximize) {
        this.rules = rules;
        this.maximize = maximize;
    }

    Optional<Result> of(List<Curve> curves) {
        Comparator<Curve> order = Comparator.comparing(Curve::hasDigits)
                .thenComparingInt(curve -> curve.source().rank());
        return curves.stream().max(order).map(highest -> {
            Curve leading = barAfter(highest, curves).orElse(highest);
            Optional<Curve> summary = curves.stream()
                    .filter(other -> sumsUp(other, leading))
                    .max(Comparator.comparingInt(curve -> curve.source().rank()));
            boolean wanted = !rules.reduceBest() || leading.passes() > 1;
            return summary.isPresent() && wanted ? new Single(summary.get().last(), leading) : reduce(leading);
        });
    }

    /** One line before a bar starts gives the value before training, and the bar then goes on from it. */
    private static Optional<Curve> barAfter(Curve printed, List<Curve> curves) {
        Source bar = new Source(printed.source().form(), printed.source().split(), true);
        return curves.stream()
                .filter(other -> other.source().equals(bar)
                        && printed.numbers() == 1
                        && other.varies()
                        && other.firstLine() > printed.last().reading().line().number())
                .findFirst();
    }

    /** Whether {@code other} ends in a line with no label and no step that is printed once, after all of {@code leading}. */
    private static boolean sumsUp(Curve other, Curve leading) {
        Source source = other.source();
        boolean aboveFolds = leading.passes() > 1 && !source.bar();
        return !other.equals(leading)
                && !source.bar()
                && (source.form() == leading.source().form() || aboveFolds)
                && source.form() != Source.Form.ASIDE
                && (source.split() == Split.UNSTATED
                        || source.split() == leading.source().split())
                && other.timesPrinted() == 1
                && other.last().reading().line().number()
                        > leading.last().reading().line().number();
    }

    private Result reduce(Curve curve) {
        List<Curve.Part> parts = curve.parts();
        List<CurvePoint> points = parts.stream()
                .map(part -> rules.reduceBest()
                        ? part.pass().best(curve.counted(part.pass()))
                        : part.pass().last())
                .toList();
        if (parts.size() == 1) {
            return new Single(points.get(0), curve);
        }
        if (endsInSummary(curve)) {
            return new Single(curve.last(), curve);
        }
        Restarts restarts = rules.restarts() == Restarts.AUTO ? shownBy(curve) : rules.restarts();
        if (restarts == Restarts.LAST) {
            return new Single(
                    points.stream()
                            .reduce((earlier, later) ->
                                    rules.reduceBest() ? CurvePoint.better(earlier, later, maximize) : later)
                            .orElseThrow(),
                    curve);
        }
        return restarts == Restarts.MEAN && curve.passes() <= Curve.MOST_PASSES
                ? mean(points, curve)
                : new Undecided(curve);
    }

    /** A line with no step that is printed once, or once more than there are passes; or one look back at a step. */
    private static boolean endsInSummary(Curve curve) {
        List<Curve.Part> parts = curve.parts();
        boolean oneStep = length(curve, parts.size() - 1) == 1 && length(curve, parts.size() - 2) > 1;
        return curve.timesPrinted() == 1
                || curve.timesPrinted() == curve.passes() + 1
                || (oneStep && parts.size() == 2 && !namesFolds(curve));
    }

    private Restarts shownBy(Curve curve) {
        List<Curve.Part> parts = curve.parts();
        if (namesFolds(curve)) {
            return Restarts.MEAN;
        }
        boolean anyFold = parts.stream()
                        .map(part -> part.pass().last().reading().fold())
                        .distinct()
                        .count()
                > 1;
        // Folds have one length, and are seldom two.
        boolean twoUnlike = parts.size() == 2
                && !rules.reduceBest()
                && (length(curve, 0) != length(curve, 1) || length(curve, 0) <= 1);
        boolean phases = twoUnlike || parts.stream().skip(1).allMatch(Curve.Part::phase);
        return phases && !anyFold ? Restarts.LAST : Restarts.AUTO;
    }

    private static boolean namesFolds(Curve curve) {
        List<Integer> folds = curve.parts().stream()
                .map(part -> part.pass().last().reading().fold())
                .toList();
        return !folds.contains(-1)
                && IntStream.range(1, folds.size()).allMatch(i -> !folds.get(i).equals(folds.get(i - 1)));
    }

    private static long length(Curve curve, int pass) {
        return curve.counted(curve.parts().get(pass).pass()).size();
    }

    /** In decimal, so that the mean of 0.1 and 0.2 is 0.15. */
    private static Result mean(List<CurvePoint> folds, Curve curve) {
        BigDecimal sum = BigDecimal.ZERO;
        for (CurvePoint fold : folds) {
            if (!Double.isFinite(fold.number())) {
                return new Single(fold, curve);
            }
            sum = sum.add(BigDecimal.valueOf(fold.number()));
        }
        return new Mean(
                sum.divide(BigDecimal.valueOf(folds.size()), MathContext.DECIMAL64)
                        .doubleValue(),
                folds,
                curve);
    }
}
