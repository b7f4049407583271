package org.blocktune.cli.advice;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.cli.progress.Formats;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a part of the trials that fails far more often than the rest.
 *
 * <p>A part's score is the log of the likelihood ratio of two failure rates, inside and outside, to one. Chance gives a
 * score of s with a probability of about exp(-s) at most, so the best of n parts must score over log(n / 0.01).
 */
final class FailurePatterns {
    private static final double FALSE_ALARMS = 0.01;
    private static final int FEWEST_FAILURES = 4;

    private final List<TrialRecord> trials;
    private final List<TrialRecord> failures;
    private final Count all;
    private int tried;
    private @Nullable Part best;

    /** The parameters that bound a failing region, and what to say of it. */
    record Region(List<String> parameters, Advice advice) {}

    private record Count(int failed, int total) {
        static Count of(List<TrialRecord> trials) {
            return new Count(
                    (int) trials.stream().filter(FailurePatterns::failed).count(), trials.size());
        }

        Count minus(Count other) {
            return new Count(failed - other.failed, total - other.total);
        }

        double rate() {
            return (double) failed / total;
        }

        double logLikelihood() {
            return failed == 0 || failed == total
                    ? 0
                    : failed * Math.log(rate()) + (total - failed) * Math.log(1 - rate());
        }
    }

    /** Trials whose {@code name} stands in {@code relation} to {@code value}. */
    private record Part(String name, String relation, Object value, Predicate<TrialRecord> holds, double score) {
        String words() {
            return name + " " + relation + " "
                    + (value instanceof Double x && x == Math.rint(x) ? Formats.exact(x) : Formats.brief(value));
        }
    }

    private FailurePatterns(List<TrialRecord> trials) {
        this.trials = trials;
        this.failures = trials.stream().filter(FailurePatterns::failed).toList();
        this.all = new Count(failures.size(), trials.size());
    }

    static Optional<Advice> host(SweepAnalysis evidence) {
        FailurePatterns search = new FailurePatterns(finished(evidence));
        search.tryEach("host", TrialRecord::hosts);
        return search.found()
                .flatMap(part -> search.contrast(part.holds(), "on host " + part.value(), 0.25))
                .map(text ->
                        new Advice(Advice.Kind.FAILING_HOST, text + " Check that host, or leave it out of the job."));
    }

    /** A region is one condition on a parameter, or two, as when memory runs out only for wide and deep networks. */
    static Optional<Region> region(SweepAnalysis evidence) {
        List<String> names = evidence.history().parameters();
        FailurePatterns search = new FailurePatterns(finished(evidence));
        return search.among(names).flatMap(first -> {
            List<TrialRecord> within =
                    search.trials.stream().filter(first.holds()).toList();
            List<Part> parts = Stream.concat(Stream.of(first), new FailurePatterns(within).among(names).stream())
                    .toList();
            String where = parts.stream().map(Part::words).collect(Collectors.joining(" and ", "with ", ""));
            return search.contrast(
                            trial ->
                                    parts.stream().allMatch(part -> part.holds().test(trial)),
                            where,
                            0.4)
                    .map(text -> new Region(
                            parts.stream().map(Part::name).toList(),
                            new Advice(
                                    Advice.Kind.FAILING_REGION,
                                    text + " Mend the cause, or take that region out of the space.")));
        });
    }

    private Optional<Part> among(List<String> names) {
        if (all.failed() >= FEWEST_FAILURES) {
            for (String name : names) {
                double[] numbers = sortedNumbers(trials, name);
                if (numbers.length > 0) {
                    tryThresholds(name, numbers);
                }
                if (numbers.length < trials.size()) {
                    tryEach(
                            name,
                            trial -> Stream.ofNullable(trial.params().get(name))
                                    .filter(value -> !(value instanceof Number))
                                    .toList());
                }
            }
        }
        return found();
    }

    private void tryEach(String name, Function<TrialRecord, List<?>> valuesOf) {
        Map<Object, List<TrialRecord>> groups = new LinkedHashMap<>();
        for (TrialRecord trial : trials) {
            valuesOf.apply(trial)
                    .forEach(value -> groups.computeIfAbsent(value, unused -> new ArrayList<>())
                            .add(trial));
        }
        tried += groups.size();
        groups.forEach((value, group) -> consider(
                name,
                "=",
                value,
                Count.of(group),
                trial -> valuesOf.apply(trial).contains(value)));
    }

    /** Every value counts as tried, but the best threshold is always a failed trial's, so only those are scored. */
    private void tryThresholds(String name, double[] numbers) {
        double[] failing = sortedNumbers(failures, name);
        Count whole = new Count(failing.length, numbers.length);
        for (int i = 0; i < numbers.length; i++) {
            tried += i == 0 || numbers[i] > numbers[i - 1] ? 2 : 0;
        }
        int total = 0;
        for (int failed = 0; failed < failing.length; ) {
            double x = failing[failed];
            while (numbers[total] < x) {
                total++;
            }
            consider(name, ">=", x, whole.minus(new Count(failed, total)), trial -> number(trial, name) >= x);
            failed = past(failing, failed);
            total = past(numbers, total);
            consider(name, "<=", x, new Count(failed, total), trial -> number(trial, name) <= x);
        }
    }

    /** The index after the run of equal numbers that starts at {@code from}. */
    private static int past(double[] sorted, int from) {
        int to = from + 1;
        while (to < sorted.length && sorted[to] == sorted[from]) {
            to++;
        }
        return to;
    }

    private static double[] sortedNumbers(List<TrialRecord> trials, String name) {
        return trials.stream()
                .mapToDouble(trial -> number(trial, name))
                .filter(x -> !Double.isNaN(x))
                .sorted()
                .toArray();
    }

    private void consider(String name, String relation, Object value, Count inside, Predicate<TrialRecord> holds) {
        Count outside = all.minus(inside);
        if (inside.failed() >= FEWEST_FAILURES && outside.total() > 0 && inside.rate() > outside.rate()) {
            double score = inside.logLikelihood() + outside.logLikelihood() - all.logLikelihood();
            if (best == null || score > best.score()) {
                best = new Part(name, relation, value, holds, score);
            }
        }
    }

    private Optional<Part> found() {
        return Optional.ofNullable(best).filter(part -> part.score() > Math.log(tried / FALSE_ALARMS));
    }

    /** With many trials a slight difference is significant too, so it must also be large. */
    private Optional<String> contrast(Predicate<TrialRecord> holds, String where, double leastRate) {
        Count inside = Count.of(trials.stream().filter(holds).toList());
        Count outside = all.minus(inside);
        return inside.rate() >= Math.max(leastRate, 3 * outside.rate())
                ? Optional.of("%d of the %d trials %s failed, against %d of the other %d."
                        .formatted(inside.failed(), inside.total(), where, outside.failed(), outside.total()))
                : Optional.empty();
    }

    private static List<TrialRecord> finished(SweepAnalysis evidence) {
        return evidence.history().trials().stream()
                .filter(trial -> trial.state().finished())
                .toList();
    }

    private static boolean failed(TrialRecord trial) {
        return trial.state() == TrialState.FAILED;
    }

    private static double number(TrialRecord trial, String name) {
        return trial.params().get(name) instanceof Number number ? number.doubleValue() : Double.NaN;
    }
}
