package org.blocktune.model.expression;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A condition on a trial's metrics, and perhaps on its parameters too. Each part of {@code a and b} is one. Thread-safe. */
public final class ResultConstraint {
    private final String key;
    private final String text;
    private final Expression expression;
    private final List<String> metrics;

    /** A sweep's constraint holds where it needs an inactive parameter. A reader's condition does not. */
    private final boolean holdsWithNoValue;

    /** {@code metrics} are the names that stand for metrics, whether it uses them or not. */
    ResultConstraint(
            String key, String text, Expression expression, Collection<String> metrics, boolean holdsWithNoValue) {
        this.holdsWithNoValue = holdsWithNoValue;
        this.key = key;
        this.text = text;
        this.expression = expression;
        this.metrics = expression.names().stream().filter(metrics::contains).toList();
    }

    /**
     * The parts of an expression over a trial's {@code values} and {@code metrics}. Of two with one name, the value is meant.
     *
     * @throws ExpressionException if it cannot be read
     */
    public static List<ResultConstraint> parse(String text, Collection<String> values, Collection<String> metrics) {
        List<String> others =
                metrics.stream().filter(name -> !values.contains(name)).toList();
        List<String> names = Stream.concat(values.stream(), others.stream()).toList();
        unknownNames(text, names).stream().findFirst().ifPresent(unknown -> {
            throw new ExpressionException(
                    "no trial has a metric or a parameter '" + unknown + "'. " + Translation.advice(unknown, names));
        });
        return Expression.of(text, names).conjuncts().stream()
                .map(part -> new ResultConstraint("", text, part, others, false))
                .toList();
    }

    /**
     * The names in an expression that are not {@code known}, and so can only be metrics.
     *
     * @throws ExpressionException if it cannot be read
     */
    public static Set<String> unknownNames(String text, Collection<String> known) {
        return new Translation(text, known, true).unknownNames;
    }

    /** The whole expression that it is a part of. */
    public String text() {
        return text;
    }

    /** The parameters, constants and derived values that it uses. */
    Stream<String> values() {
        return expression.names().stream().filter(name -> !metrics.contains(name));
    }

    /** The metrics that it uses. */
    public List<String> metrics() {
        return metrics;
    }

    /**
     * By how much it is broken: 0 or less where it holds. It is infinite where it cannot be computed, as for a division by zero.
     *
     * @param valueOf gives each metric and each value; null for an inactive parameter
     */
    public double violation(Function<String, @Nullable Object> valueOf) {
        try {
            return check(valueOf);
        } catch (ExpressionException e) {
            return Double.POSITIVE_INFINITY;
        }
    }

    /** The same, but it throws {@link ExpressionException} where it cannot be computed. */
    public double check(Function<String, @Nullable Object> valueOf) {
        try {
            return expression.violation(valueOf, holdsWithNoValue);
        } catch (ExpressionException e) {
            throw e.key().isEmpty() ? new ExpressionException(key, String.valueOf(e.getMessage())) : e;
        }
    }
}
