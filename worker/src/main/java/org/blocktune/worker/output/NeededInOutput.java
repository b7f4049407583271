package org.blocktune.worker.output;

import static org.blocktune.worker.output.ValueMatching.last;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.worker.output.ResultPlace.BestStep;
import org.blocktune.worker.output.ResultPlace.Pass;

/**
 * Reduces a needed metric's printed values to one. Its own reader chooses the split and finds a summary, as for the first
 * metric. The folds and the best step are the first metric's, since a metric that is seldom printed does not show them.
 */
final class NeededInOutput {
    private final MetricReader reader;
    private final String name;
    private final ReadingRules rules;
    private final ResultPlace place;

    NeededInOutput(MetricReader reader, WantedMetrics own, ResultPlace place) {
        this.reader = reader;
        name = own.metric();
        rules = own.rules();
        this.place = place;
    }

    Outcome outcome() {
        Reduction.Reduced last = reduced(0, rules.restarts());
        if (reader.isAmbiguous()) {
            return reader.outcome();
        }
        MetricCurve curve = last.curve();
        if (last instanceof Reduction.Undecided && isConstant(curve)) {
            return NeededResults.of(curve.last().number());
        }
        List<PrintedValue> values = reader.valuesOf(curve).all();
        if (place.averaged() && !isSummary(last)) {
            return overFolds(last, values);
        } else if (place.averaged() || last instanceof Reduction.Mean) {
            return reader.outcome(place.averaged() ? last : reduced(rules.meanOfLast(), Restarts.MEAN));
        }
        Restarts restarts = place.passes().size() > 1 || startedAgain(values) ? Restarts.LAST : rules.restarts();
        Reduction.Reduced own = reduced(0, restarts);
        if (own instanceof Reduction.Undecided || (values.isEmpty() && !curve.varies())) {
            return reader.outcome(own);
        }
        int best = IntStream.range(0, place.passes().size())
                .filter(pass -> place.passes().get(pass).best() != null)
                .findFirst()
                .orElse(-1);
        if (best >= 0) {
            return values.isEmpty() ? tooMany() : inBestPass(best, values, own);
        }
        boolean atSteps = values.isEmpty()
                || place.passes().stream()
                        .anyMatch(pass -> !ValueMatching.atSteps(values, pass).isEmpty());
        return reader.outcome(atSteps ? reduced(rules.meanOfLast(), restarts) : own);
    }

    private Outcome inBestPass(int index, List<PrintedValue> all, Reduction.Reduced own) {
        List<List<PrintedValue>> groups = ValueMatching.byPass(all, place.passes());
        Pass pass = place.passes().get(index);
        List<PrintedValue> values = groups.isEmpty() ? all : groups.get(index);
        if (ValueMatching.atSteps(values, pass).isEmpty()) {
            boolean ofEarlierPhase = !values.isEmpty() && index < groups.size() - 1 && !isSummary(own);
            return ofEarlierPhase ? of(last(values), own) : reader.outcome(own);
        }
        return inPass(values, pass, own);
    }

    private Outcome overFolds(Reduction.Reduced own, List<PrintedValue> values) {
        List<Pass> folds = place.passes();
        if (isConstant(own.curve()) && values.stream().allMatch(value -> value.notFinite() == null)) {
            return NeededResults.of(own.curve().last().number());
        } else if (values.isEmpty()) {
            boolean alike = own.curve().passes() == folds.size() && folds.get(0).best() == null;
            return alike ? reader.outcome(reduced(rules.meanOfLast(), Restarts.MEAN)) : tooMany();
        }
        List<List<PrintedValue>> groups = ValueMatching.byPass(values, folds);
        long given = groups.isEmpty()
                ? own.curve().passes()
                : groups.stream().filter(group -> !group.isEmpty()).count();
        boolean oneForAll = values.size() == 1
                || (given == 1 && !groups.isEmpty() && values.stream().allMatch(PrintedValue::bare));
        if (oneForAll) {
            return reader.outcome(own);
        } else if (groups.isEmpty() || given < folds.size()) {
            return NeededResults.notInEachFold(name, given, folds.size());
        }
        return NeededResults.mean(IntStream.range(0, folds.size())
                .mapToObj(fold -> inPass(groups.get(fold), folds.get(fold), own))
                .toList());
    }

    private Outcome inPass(List<PrintedValue> values, Pass pass, Reduction.Reduced own) {
        List<PrintedValue> atSteps = ValueMatching.atSteps(values, pass);
        BestStep best = pass.best();
        if (atSteps.isEmpty() || (best == null && rules.meanOfLast() == 0)) {
            return of(last(values), own);
        } else if (best == null) {
            return meanOfLast(atSteps, own);
        }
        Optional<PrintedValue> found = ValueMatching.atBest(atSteps, pass, best);
        if (found.isPresent()) {
            return of(found.get(), own);
        } else if (isSummary(own)) {
            return reader.outcome(own);
        }
        return values.stream().allMatch(value -> value.number() == values.get(0).number())
                ? of(last(values), own)
                : NeededResults.notAtBestStep(name, best);
    }

    private Outcome meanOfLast(List<PrintedValue> values, Reduction.Reduced own) {
        List<Outcome> steps = new ArrayList<>();
        for (int i = values.size() - 1; i >= 0 && steps.size() < rules.meanOfLast(); i--) {
            if (i == values.size() - 1
                    || values.get(i).counted() != values.get(i + 1).counted()) {
                steps.add(of(values.get(i), own));
            }
        }
        return NeededResults.mean(steps);
    }

    /** Whether the last value is on a line with no step that is printed once, or once more than there are folds. */
    private boolean isSummary(Reduction.Reduced own) {
        MetricCurve curve = own.curve();
        if (own instanceof Reduction.Single single
                && !single.value().point().reading().source().equals(curve.source())) {
            return true;
        }
        boolean oneMore = place.averaged()
                && curve.timesPrinted() == place.passes().size() + 1
                && endsInTwoOfLastFold(reader.valuesOf(curve).all());
        return own instanceof Reduction.Single single
                && single.value().point().reading().equals(curve.last().reading())
                && (curve.timesPrinted() == 1 || oneMore);
    }

    /** Otherwise the one value too many is from before the first fold. */
    private boolean endsInTwoOfLastFold(List<PrintedValue> values) {
        if (values.size() < 2) {
            return false;
        }
        List<PrintedValue> two = values.subList(values.size() - 2, values.size());
        Pass fold = last(place.passes());
        ResultPlace.LineRange lines = fold.lines();
        boolean inFold = lines == null
                || two.get(0).index() >= lines.first()
                || (fold.fold() >= 0 && two.get(0).fold() == fold.fold());
        return inFold && ValueMatching.atSteps(two, fold).isEmpty();
    }

    private static boolean isConstant(MetricCurve curve) {
        return !curve.varies() && Double.isFinite(curve.last().number());
    }

    /** Whether its steps began again before the first metric had any, as when an attempt was stopped that early. */
    private boolean startedAgain(List<PrintedValue> values) {
        Pass only = place.passes().get(0);
        return only.steps().size() > 1
                && values.stream()
                        .allMatch(value -> value.pass() == last(values).pass()
                                || value.index() < only.steps().get(0).first());
    }

    private Reduction.Reduced reduced(int meanOfLast, Restarts restarts) {
        return reader.result(new ReadingRules(rules.files(), rules.step(), null, false, meanOfLast, restarts))
                .orElseThrow();
    }

    private Outcome of(PrintedValue value, Reduction.Reduced own) {
        CurvePoint point = value.notFinite();
        return point == null
                ? NeededResults.of(value.number())
                : reader.outcome(new Reduction.Single(point, own.curve()));
    }

    private Outcome tooMany() {
        return Outcome.failed("printed " + name + " more than 100,000 times, which is too often to match its values"
                + " with the result's steps. Print it less often");
    }
}
