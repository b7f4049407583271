package org.blocktune.worker.output;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.worker.output.ResultPlace.BestStep;
import org.blocktune.worker.output.ResultPlace.LineRange;
import org.blocktune.worker.output.ResultPlace.Pass;

/** Finds the fold and the step of the first metric that a needed metric's printed values belong to. */
final class ValueMatching {
    private ValueMatching() {}

    /** The values of each of the passes; no lists at all if nothing shows how they are divided. */
    static List<List<PrintedValue>> byPass(List<PrintedValue> values, List<Pass> passes) {
        if (passes.size() == 1) {
            return List.of(values);
        }
        List<List<PrintedValue>> named = passes.stream()
                .map(pass -> where(values, value -> pass.fold() >= 0 && value.fold() == pass.fold()))
                .toList();
        if (named.stream().noneMatch(List::isEmpty)
                && passes.stream().map(Pass::fold).distinct().count() == passes.size()) {
            return named;
        } else if (last(values).pass() + 1 == passes.size()) {
            return IntStream.range(0, passes.size())
                    .mapToObj(pass -> where(values, value -> value.pass() == pass))
                    .toList();
        }
        List<LineRange> ranges =
                passes.stream().map(Pass::lines).filter(Objects::nonNull).toList();
        if (ranges.size() == passes.size()) {
            return byRange(values, ranges);
        }
        return values.size() == passes.size() ? values.stream().map(List::of).toList() : List.of();
    }

    /** The values that are printed step by step, as opposed to once, or before and after training. */
    static List<PrintedValue> atSteps(List<PrintedValue> values, Pass pass) {
        List<PrintedValue> counted = where(values, value -> !value.bare());
        if (counted.size() > 1) {
            return counted;
        }
        LineRange lines = pass.lines();
        Map<Integer, Long> times =
                values.stream().collect(Collectors.groupingBy(PrintedValue::label, Collectors.counting()));
        // With no lines of the first metric to go by, twice may be before and after training, and more often is not.
        Set<Integer> inTraining = values.stream()
                .filter(value -> lines != null
                        ? lines.contains(value.index())
                        : !Double.isNaN(value.counted()) || times.getOrDefault(value.label(), 0L) > 2)
                .map(PrintedValue::label)
                .collect(Collectors.toSet());
        List<PrintedValue> repeated = where(values, value -> inTraining.contains(value.label()));
        return repeated.size() > 1 ? repeated : List.of();
    }

    /** The one of {@code values}, which are {@link #atSteps}, that belongs to the best step. */
    static Optional<PrintedValue> atBest(List<PrintedValue> values, Pass pass, BestStep best) {
        if (best.index() >= 0) {
            long line = pass.steps().get(best.index()).last();
            Optional<PrintedValue> beside = lastOf(where(values, value -> value.index() == line));
            if (beside.isPresent()) {
                return beside;
            }
        }
        List<PrintedValue> byCounters = where(values, value -> best.isAt(value.epoch(), value.step()));
        if (values.stream().noneMatch(PrintedValue::bare)) {
            // A line that comes before its epoch is named has the heading of the epoch before.
            List<PrintedValue> byStep = where(values, value -> value.step() == best.step());
            return lastOf(byCounters.isEmpty() && byStep.size() == 1 ? byStep : byCounters);
        }
        // An epoch may hold several of the first metric's steps, so its heading decides only where there are none.
        boolean underHeadings = Double.isNaN(best.step())
                && !Double.isNaN(best.epoch())
                && values.stream().anyMatch(value -> !Double.isNaN(value.epoch()));
        if (best.index() < 0 || (underHeadings && !comeFirst(values, pass.steps()))) {
            return lastOf(byCounters);
        }
        boolean onBothSides = values.get(0).index() < pass.steps().get(0).first() && !comeFirst(values, pass.steps());
        return onBothSides
                ? Optional.empty()
                : lastOf(byRange(values, pass.steps()).get(best.index()));
    }

    /** A value between two ranges belongs to the earlier one, unless the values {@link #comeFirst}. */
    private static List<List<PrintedValue>> byRange(List<PrintedValue> values, List<LineRange> ranges) {
        boolean comeFirst = comeFirst(values, ranges);
        List<List<PrintedValue>> groups = new ArrayList<>();
        int next = 0;
        while (!comeFirst
                && next < values.size()
                && values.get(next).index() < ranges.get(0).first()) {
            next++;
        }
        for (int i = 0; i < ranges.size(); i++) {
            long end = comeFirst
                    ? ranges.get(i).last()
                    : i + 1 < ranges.size() ? ranges.get(i + 1).first() - 1 : Long.MAX_VALUE;
            int start = next;
            while (next < values.size() && values.get(next).index() <= end) {
                next++;
            }
            groups.add(values.subList(start, next));
        }
        return groups;
    }

    /** Whether the script prints the needed metric before the first metric: there is one at the start, and none at the end. */
    private static boolean comeFirst(List<PrintedValue> values, List<LineRange> ranges) {
        return values.get(0).index() < ranges.get(0).first()
                && last(values).index() <= last(ranges).last();
    }

    private static List<PrintedValue> where(List<PrintedValue> values, Predicate<PrintedValue> test) {
        return values.stream().filter(test).toList();
    }

    private static Optional<PrintedValue> lastOf(List<PrintedValue> values) {
        return values.isEmpty() ? Optional.empty() : Optional.of(last(values));
    }

    static <T> T last(List<T> list) {
        return list.get(list.size() - 1);
    }
}
