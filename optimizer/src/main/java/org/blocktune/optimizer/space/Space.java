package org.blocktune.optimizer.space;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a search, in order. Immutable.
 *
 * <pre>{@code
 * Space space = Space.of(
 *         Parameter.real("lr", 1e-5, 1e-1).logScale(),
 *         Parameter.integer("layers", 2, 12).withStep(2),
 *         Parameter.choice("solver", "adam", "sgd"),
 *         Parameter.real("momentum", 0, 0.99).when("solver", "sgd"));
 * }</pre>
 */
public final class Space {
    /** The most parameters that a space may have. */
    public static final int MAX_PARAMETERS = 1000;

    private final Map<String, Parameter> byName = new LinkedHashMap<>();
    private final Map<String, Parameter> parentsFirst = new LinkedHashMap<>();
    private final List<Parameter> parameters;
    private final @Nullable Predicate<Point> constraint;
    private final Map<String, Object> defaults;

    private Space(List<? extends Parameter> declared, @Nullable Predicate<Point> constraint, Map<String, ?> defaults) {
        if (declared.isEmpty()) {
            throw new SpaceException("", "", "the space has no parameters. Add at least one.");
        }
        if (declared.size() > MAX_PARAMETERS) {
            throw new SpaceException(
                    "", "", "the space has " + declared.size() + " parameters. Keep to " + MAX_PARAMETERS + ".");
        }
        for (Parameter parameter : declared) {
            if (byName.put(parameter.name(), parameter) != null) {
                throw new SpaceException(parameter.name(), "", "it is declared twice. Rename or remove one.");
            }
        }
        declared.forEach(parameter -> resolve(parameter, new ArrayList<>()));
        byName.putAll(parentsFirst);
        parameters = List.copyOf(byName.values());
        this.constraint = constraint;
        Map<String, Object> normalized = new LinkedHashMap<>();
        defaults.forEach((name, value) -> normalized.put(name, parameter(name).normalize(value)));
        this.defaults = Collections.unmodifiableMap(normalized);
    }

    /** The space of these parameters; throws {@link SpaceException} if they do not fit together. */
    public static Space of(Parameter... parameters) {
        return of(List.of(parameters));
    }

    /** The space of these parameters; throws {@link SpaceException} if they do not fit together. */
    public static Space of(List<? extends Parameter> parameters) {
        return new Space(parameters, null, Map.of());
    }

    /**
     * This space, of which optimizers suggest only the points that pass {@code allowed}. The test must be thread-safe,
     * and give the same answer for the same point.
     */
    public Space where(Predicate<Point> allowed) {
        return new Space(parameters, constraint == null ? allowed : constraint.and(allowed), defaults);
    }

    /**
     * This space, with a guess at a good value for some of its parameters. Searches look near those first.
     *
     * @throws SpaceException for an unknown name, or a value that its parameter cannot take
     */
    public Space withDefaults(Map<String, ?> values) {
        return new Space(parameters, constraint, values);
    }

    /** By parameter, for those that have one. */
    public Map<String, Object> defaults() {
        return defaults;
    }

    /** Whether {@link #where} has been called. */
    public boolean isConstrained() {
        return constraint != null;
    }

    /** Whether a point of this space passes the tests of {@link #where}. */
    public boolean allows(Point point) {
        return constraint == null || constraint.test(point);
    }

    /** Whether a trial may run at a point, which may be from another space. */
    public boolean containsAllowed(Point point) {
        return contains(point) && allows(point);
    }

    /** Adds a parameter after its parents, with the values of its conditions in the parents' own form. */
    private void resolve(Parameter parameter, List<String> path) {
        String name = parameter.name();
        if (parentsFirst.containsKey(name)) {
            return;
        }
        if (path.contains(name)) {
            String cycle = String.join(" -> ", path.subList(path.indexOf(name), path.size())) + " -> " + name;
            throw new SpaceException(name, "when", "its conditions go in a circle (" + cycle + "). Remove one.");
        }
        path.add(name);
        Parameter resolved = parameter;
        for (Map.Entry<String, List<Object>> condition : parameter.conditions().entrySet()) {
            Parameter parent = byName.get(condition.getKey());
            if (parent == null) {
                throw new SpaceException(
                        name,
                        "when",
                        "its condition is on '" + condition.getKey() + "', which is not a parameter. Name one of "
                                + byName.keySet() + ".");
            }
            resolve(parent, path);
            resolved = resolved.when(parent.name(), allowed(name, parent, condition.getValue()));
        }
        path.remove(path.size() - 1);
        parentsFirst.put(name, resolved);
    }

    private static List<Object> allowed(String name, Parameter parent, List<Object> values) {
        if (parent.size() == Parameter.CONTINUOUS) {
            throw new SpaceException(
                    name,
                    "when",
                    "its condition is on '" + parent.name()
                            + "', a real that would never hit a listed value. Give that a step, or make it a choice.");
        }
        try {
            return values.stream().map(parent::normalize).toList();
        } catch (SpaceException e) {
            throw new SpaceException(name, "when", "its condition does not fit " + e.getMessage());
        }
    }

    /** The parameters, in the order that they were given. */
    public List<Parameter> parameters() {
        return parameters;
    }

    /** The parameters' names, in the order that they were given. */
    public List<String> names() {
        return List.copyOf(byName.keySet());
    }

    /** The parameter of that name; throws {@link SpaceException} if there is none. */
    public Parameter parameter(String name) {
        Parameter parameter = byName.get(name);
        if (parameter == null) {
            throw new SpaceException(name, "", "it is not in the space. Name one of " + byName.keySet() + ".");
        }
        return parameter;
    }

    /** Builds a point. {@code valueOf} is asked for each active parameter, after those that its conditions name. */
    public Point point(Function<Parameter, Object> valueOf) {
        Map<String, Object> chosen = new HashMap<>();
        for (Parameter parameter : parentsFirst.values()) {
            if (isActive(parameter, chosen)) {
                chosen.put(parameter.name(), valueOf.apply(parameter));
            }
        }
        Map<String, Object> ordered = new LinkedHashMap<>();
        for (String name : byName.keySet()) {
            Object value = chosen.get(name);
            if (value != null) {
                ordered.put(name, value);
            }
        }
        return new Point(ordered);
    }

    private static boolean isActive(Parameter parameter, Map<String, Object> chosen) {
        for (Map.Entry<String, List<Object>> condition : parameter.conditions().entrySet()) {
            Object value = chosen.get(condition.getKey());
            if (value == null || !condition.getValue().contains(value)) {
                return false;
            }
        }
        return true;
    }

    /**
     * The point that some values mean, in the space's order and with each value in its parameter's own form.
     *
     * @throws SpaceException for an unknown name, a value that is out of range, an active parameter with no value, or
     *     an inactive one with a value
     */
    public Point normalize(Map<String, ?> values) {
        values.keySet().forEach(this::parameter);
        Point point = point(parameter -> {
            Object value = values.get(parameter.name());
            if (value == null) {
                throw new SpaceException(
                        parameter.name(), "", "it has no value. Give one, such as " + parameter.quantile(0) + ".");
            }
            return parameter.normalize(value);
        });
        values.forEach((name, value) -> {
            if (value != null && !point.has(name)) {
                throw new SpaceException(
                        name,
                        "",
                        "it has a value, but is active only when "
                                + parameter(name).conditions() + ". Remove the value.");
            }
        });
        return point;
    }

    /** Whether a point has exactly the active parameters, each with a value of its own. */
    public boolean contains(Point point) {
        try {
            return normalize(point.values()).equals(point);
        } catch (SpaceException e) {
            return false;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Space space
                && parameters.equals(space.parameters)
                && defaults.equals(space.defaults)
                && Objects.equals(constraint, space.constraint);
    }

    @Override
    public int hashCode() {
        return parameters.hashCode();
    }

    @Override
    public String toString() {
        return parameters.toString();
    }
}
