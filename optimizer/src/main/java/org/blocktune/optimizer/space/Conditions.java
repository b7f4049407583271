package org.blocktune.optimizer.space;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks and copies what every kind of parameter has: a name and its conditions. */
final class Conditions {
    private Conditions() {}

    static Map<String, List<Object>> checked(String name, Map<String, List<Object>> conditions) {
        if (name.isBlank()) {
            throw new SpaceException(name, "", "a parameter needs a name.");
        }
        Map<String, List<Object>> copy = new LinkedHashMap<>();
        conditions.forEach((parent, values) -> {
            if (values.isEmpty()) {
                throw new SpaceException(
                        name, "when", "its condition on '" + parent + "' lists no values. List one, or remove it.");
            }
            copy.put(parent, canonical(name, "when", values));
        });
        return Collections.unmodifiableMap(copy);
    }

    /** A second condition on one parent replaces the first. */
    static Map<String, List<Object>> with(Map<String, List<Object>> conditions, String parent, List<?> values) {
        Map<String, List<Object>> more = new LinkedHashMap<>(conditions);
        more.put(parent, List.copyOf(values));
        return more;
    }

    static List<Object> canonical(String name, String key, List<Object> values) {
        try {
            return values instanceof ValueList
                    ? values
                    : new ValueList(values.stream().map(Point::canonical).toList());
        } catch (IllegalArgumentException e) {
            throw new SpaceException(name, key, e.getMessage() + ". Write it as a text.");
        }
    }
}
