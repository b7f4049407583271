package org.blocktune.worker.output;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.worker.output.ResultPlace.BestStep;

/**
 * What output and files share in reading the needed metrics: the mean over folds, the errors, and their place in a trial's
 * outcome. An error is the second half of a sentence about the command.
 */
public final class NeededResults {
    private static final int MOST_NAMES = 60;

    private NeededResults() {}

    /**
     * Puts the needed metrics into the first metric's complete outcome, in place of what {@code record} would keep.
     *
     * @param read gives a needed metric's own outcome
     * @param seen gives the names that had a number anywhere
     */
    public static Outcome addTo(
            Outcome first, WantedMetrics wanted, Function<String, Outcome> read, Supplier<Collection<String>> seen) {
        Map<String, Double> metrics = new LinkedHashMap<>(first.metrics());
        List<Outcome> problems = new ArrayList<>();
        for (String name : wanted.needed()) {
            Outcome own = read.apply(name);
            metrics.compute(name, (any, loose) -> own.value());
            if (own.value() == null) {
                problems.add(own);
            }
        }
        if (problems.isEmpty() || wanted.mayBeReturned()) {
            return first.withMetrics(metrics);
        }
        for (Outcome problem : problems) {
            if (problem.kind() == Outcome.Kind.AMBIGUOUS) {
                return problem.withMetrics(metrics);
            }
        }
        Set<String> names = new LinkedHashSet<>(List.of(wanted.metric()));
        names.addAll(metrics.keySet());
        names.addAll(seen.get());
        List<String> errors =
                problems.stream().map(Outcome::error).filter(Objects::nonNull).toList();
        return Outcome.failed(String.join("; and ", errors) + ". `metrics` or `constraints` needs "
                        + (errors.size() == 1 ? "it" : "them") + ". Saw "
                        + String.join(", ", names.stream().limit(MOST_NAMES).toList())
                        + (names.size() > MOST_NAMES ? " and " + (names.size() - MOST_NAMES) + " more" : ""))
                .withMetrics(metrics);
    }

    public static Outcome of(double value) {
        return Outcome.of(value, Map.of(), null);
    }

    /** The mean of the values, or the first outcome that has none. */
    public static Outcome mean(List<Outcome> outcomes) {
        List<Double> values = new ArrayList<>();
        for (Outcome outcome : outcomes) {
            if (outcome.value() == null) {
                return outcome;
            }
            values.add(outcome.value());
        }
        return of(DecimalMean.of(values));
    }

    public static Outcome notInEachFold(String name, long given, int folds) {
        return Outcome.failed("gave " + name + " for " + given + " of its " + folds
                + " folds. Give it for each fold, or once for all");
    }

    public static Outcome notAtBestStep(String name, BestStep best) {
        double step = Double.isNaN(best.step()) ? best.epoch() : best.step();
        String which = Double.isNaN(step)
                ? ""
                : ", " + BigDecimal.valueOf(step).stripTrailingZeros().toPlainString();
        return Outcome.failed("its " + name + " changes from step to step, and no value is known to be of the best step"
                + which + ". Give it beside the result at each step, or only once");
    }
}
