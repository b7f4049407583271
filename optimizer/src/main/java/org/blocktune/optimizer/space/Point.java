package org.blocktune.optimizer.space;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Parameter values by name, in order. A value is a {@code Double}, {@code Long}, {@code String}, {@code Boolean},
 * {@link NullValue}, or a {@code List} of such values. A parameter that its condition turns off is absent.
 */
public record Point(Map<String, Object> values) {
    /** Copies the values, and widens an {@code Integer} or a {@code Float}. */
    public Point {
        Map<String, Object> copy = new LinkedHashMap<>();
        values.forEach((name, value) -> copy.put(name, canonical(value)));
        values = Collections.unmodifiableMap(copy);
    }

    static Object canonical(Object value) {
        if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue() + 0.0; // Adding zero turns -0.0 into 0.0.
        }
        if (value instanceof Long || value instanceof Integer) {
            return ((Number) value).longValue();
        }
        if (value instanceof String || value instanceof Boolean || value instanceof NullValue) {
            return value;
        }
        if (value instanceof List<?> list) {
            return list.stream().map(Point::canonical).toList();
        }
        throw new IllegalArgumentException(value + " is not a number, a text, a boolean or a list");
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    /** The value of a parameter; throws {@link IllegalArgumentException} if it is absent. */
    public Object get(String name) {
        Object value = values.get(name);
        if (value == null) {
            throw new IllegalArgumentException("no parameter '" + name + "' in " + values);
        }
        return value;
    }

    public double real(String name) {
        return ((Number) get(name)).doubleValue();
    }

    public long integer(String name) {
        return (Long) get(name);
    }

    public String text(String name) {
        return get(name).toString();
    }
}
