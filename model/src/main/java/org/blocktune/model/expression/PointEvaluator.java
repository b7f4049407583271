package org.blocktune.model.expression;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Space;
import org.jspecify.annotations.Nullable;

/**
 * Computes a point's derived values, and says whether it meets the constraints. Thread-safe.
 *
 * <p>An expression that comes to an inactive parameter has no value. Such a derived value is inactive too, and such a
 * constraint holds. Each part of {@code a and b} is a constraint of its own, so that their order does not matter.
 */
public final class PointEvaluator {
    /** The most derived values, and the most constraints. */
    public static final int MAX_EXPRESSIONS = 200;

    /** An expression with its key in the sweep file, and its text. */
    private record Entry(String key, String text, Expression expression) {}

    private final Space declared;
    private final SpaceRules rules;
    private final Map<String, Entry> derived = new LinkedHashMap<>();
    private final List<Entry> constraints = new ArrayList<>();
    private final List<ResultConstraint> resultConstraints = new ArrayList<>();
    /** By derived name, the parameters that it depends on, directly or not. */
    private final Map<String, Set<String>> parametersOf = new HashMap<>();

    /** Throws {@link ExpressionException} for an expression that cannot be read, and for a cycle. */
    public PointEvaluator(List<Parameter> parameters, SpaceRules rules) {
        declared = Space.of(parameters).withDefaults(rules.defaults());
        this.rules = rules;
        List<String> names = rules.namesWith(declared.names());
        rules.derived().forEach((name, text) -> derived.put(name, compile("derived." + name, text, names)));
        List<String> withMetrics =
                Stream.concat(names.stream(), rules.metrics().stream()).toList();
        for (int i = 0; i < rules.constraints().size(); i++) {
            Entry whole = compile("constraints[" + i + "]", rules.constraints().get(i), withMetrics);
            for (Expression part : whole.expression().conjuncts()) {
                if (Collections.disjoint(part.names(), rules.metrics())) {
                    constraints.add(new Entry(whole.key(), whole.text(), part));
                } else {
                    resultConstraints.add(new ResultConstraint(whole.key(), whole.text(), part, rules.metrics(), true));
                }
            }
        }
        derived.keySet().forEach(name -> resolve(name, new ArrayList<>()));
    }

    /**
     * The space with its defaults and constraints. A point at which a constraint cannot be computed is allowed, so that
     * its trial fails with the cause.
     */
    public Space space() {
        return constraints.isEmpty()
                ? declared
                : declared.where(point -> brokenConstraint(point.values()).isEmpty());
    }

    /** The index of the first constraint that is false at a point. */
    public OptionalInt brokenConstraint(Map<String, Object> params) {
        Evaluation evaluation = new Evaluation(params);
        for (Entry constraint : constraints) {
            try {
                if (!evaluation.holds(constraint)) {
                    return OptionalInt.of(rules.constraints().indexOf(constraint.text()));
                }
            } catch (ExpressionException e) {
                // A later constraint may be the one that rules this point out. If none does, valuesOf throws this
                // again.
            }
        }
        return OptionalInt.empty();
    }

    /**
     * All that a trial is given: those of {@code params} that are parameters here, the constants, and the derived values.
     *
     * @throws ExpressionException if a derived value or a constraint cannot be computed
     */
    public Map<String, Object> valuesOf(Map<String, Object> params) {
        Evaluation evaluation = new Evaluation(params);
        constraints.forEach(evaluation::holds);
        Map<String, Object> values = new LinkedHashMap<>();
        for (String name : rules.namesWith(declared.names())) {
            Object value = evaluation.valueOf(name);
            if (value != null) {
                values.put(name, value);
            }
        }
        return values;
    }

    /** One of {@link #valuesOf}; null if it is inactive. */
    public @Nullable Object valueOf(String name, Map<String, Object> params) {
        return new Evaluation(params).valueOf(name);
    }

    /** The constraints that use a metric. They rule out no point. */
    public List<ResultConstraint> resultConstraints() {
        return Collections.unmodifiableList(resultConstraints);
    }

    /** The names that expressions use, but for metrics. */
    public Set<String> inputs() {
        return Stream.concat(
                        Stream.concat(derived.values().stream(), constraints.stream())
                                .flatMap(entry -> entry.expression().names().stream()),
                        resultConstraints.stream().flatMap(ResultConstraint::values))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The parameters that a name's value depends on. */
    public Set<String> parametersOf(String name) {
        return parametersOf.getOrDefault(name, declared.names().contains(name) ? Set.of(name) : Set.of());
    }

    private Entry compile(String key, String text, List<String> names) {
        try {
            Expression expression = Expression.of(text, names);
            expression.comparedTexts().forEach(this::checkTexts);
            return new Entry(key, text, expression);
        } catch (ExpressionException e) {
            throw new ExpressionException(key, String.valueOf(e.getMessage()));
        }
    }

    /** A misspelt choice would make its comparison false at every point. */
    private void checkTexts(String name, List<String> texts) {
        if (!declared.names().contains(name)) {
            return;
        }
        List<Object> values = declared.parameter(name) instanceof ChoiceParameter choice ? choice.values() : List.of();
        for (String text : texts) {
            if (!values.contains(text)) {
                throw new ExpressionException(name + " is never the text '" + text + "'. "
                        + (values.stream().anyMatch(String.class::isInstance)
                                ? "Its values are " + values + "."
                                : "Write the value without quotes."));
            }
        }
    }

    private Set<String> resolve(String name, List<String> path) {
        Entry entry = derived.get(name);
        if (entry == null || parametersOf.containsKey(name)) {
            return parametersOf(name);
        } else if (path.contains(name)) {
            throw new ExpressionException(
                    entry.key(),
                    "it depends on itself (" + String.join(" -> ", path.subList(path.indexOf(name), path.size()))
                            + " -> " + name + "). Compute one of these from parameters and constants alone.");
        }
        path.add(name);
        Set<String> parameters = new LinkedHashSet<>();
        entry.expression().names().forEach(input -> parameters.addAll(resolve(input, path)));
        path.remove(name);
        parametersOf.put(name, parameters);
        return parameters;
    }

    /** The values at one point. Each derived value is computed once, when it is first needed. */
    private final class Evaluation {
        private final Map<String, Object> params;
        private final Map<String, Optional<Object>> computed = new HashMap<>();

        Evaluation(Map<String, Object> params) {
            this.params = params;
        }

        @Nullable
        Object valueOf(String name) {
            Entry entry = derived.get(name);
            if (entry == null) {
                return rules.constants().getOrDefault(name, params.get(name));
            }
            Optional<Object> value = computed.get(name);
            if (value == null) {
                value = Optional.ofNullable(evaluate(entry));
                computed.put(name, value);
            }
            return value.orElse(null);
        }

        boolean holds(Entry constraint) {
            Object value = evaluate(constraint);
            if (value != null && !(value instanceof Boolean)) {
                throw Expression.notACondition(constraint.key(), value);
            }
            return !Boolean.FALSE.equals(value);
        }

        private @Nullable Object evaluate(Entry entry) {
            try {
                return entry.expression().evaluate(this::valueOf);
            } catch (ExpressionException e) {
                if (!e.key().isEmpty()) {
                    throw e;
                }
                String where = entry.expression().names().stream()
                        .flatMap(name -> parametersOf(name).stream())
                        .distinct()
                        .filter(params::containsKey)
                        .map(name -> name + "=" + params.get(name))
                        .collect(Collectors.joining(" "));
                throw new ExpressionException(
                        entry.key(),
                        where.isEmpty()
                                ? String.valueOf(e.getMessage())
                                : "at " + where + ", " + e.getMessage()
                                        + " Change the expression, or rule such points out with a range or a constraint.");
            }
        }
    }
}
