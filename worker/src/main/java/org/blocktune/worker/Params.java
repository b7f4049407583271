package org.blocktune.worker;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.model.Json;
import org.blocktune.optimizer.space.NullValue;
import org.jspecify.annotations.Nullable;

/**
 * Named values: a trial's parameters, or its objective's arguments. A getter throws {@link IllegalArgumentException} if
 * the value is of another type, or is absent and has no fallback. A parameter that its condition turns off is absent.
 * A null has no fallback, since the trial records it: test for it with {@link #isNull}.
 */
public final class Params {
    private final Map<String, @Nullable Object> values;

    private Params(Map<String, ?> values) {
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        values.forEach((name, value) -> copy.put(name, withJavaNulls(value)));
        this.values = Collections.unmodifiableMap(copy);
    }

    public static Params of(Map<String, ?> values) {
        return new Params(values);
    }

    /** Reads words of the form {@code name=value} or {@code --name=value}, as texts, which every getter converts. */
    public static Params parse(String... words) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (String word : words) {
            String[] halves = word.replaceFirst("^--", "").split("=", 2);
            if (halves.length < 2 || halves[0].isEmpty()) {
                throw new IllegalArgumentException("'" + word + "' is not of the form name=value");
            }
            values.put(halves[0], halves[1]);
        }
        return new Params(values);
    }

    /** These values, and the fallback's where these have none. With {@code params().orElse(args())}, any setting can be tuned or fixed. */
    public Params orElse(Params fallback) {
        Map<String, @Nullable Object> merged = new LinkedHashMap<>(fallback.values);
        merged.putAll(values);
        return new Params(merged);
    }

    /** Throws {@link IllegalArgumentException} if there is a value of any other name, as a misspelt one is. */
    public void allowOnly(String... names) {
        for (String name : values.keySet()) {
            if (!Arrays.asList(names).contains(name)) {
                throw new IllegalArgumentException(
                        "'" + name + "' is unknown; the names are " + Arrays.toString(names));
            }
        }
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    /** Whether the value is there, and is a choice's {@code null}. */
    public boolean isNull(String name) {
        return has(name) && values.get(name) == null;
    }

    public double real(String name) {
        Object value = get(name);
        try {
            return value instanceof Number number ? number.doubleValue() : Double.parseDouble(value.toString());
        } catch (NumberFormatException e) {
            throw wrongType(name, "a number");
        }
    }

    public double real(String name, double fallback) {
        return has(name) ? real(name) : fallback;
    }

    public int integer(String name) {
        double value = real(name);
        if (value != (int) value) {
            throw wrongType(name, "a whole number that fits an int");
        }
        return (int) value;
    }

    public int integer(String name, int fallback) {
        return has(name) ? integer(name) : fallback;
    }

    /** A whole number of at least 1. */
    public int count(String name, int fallback) {
        int value = integer(name, fallback);
        if (value < 1) {
            throw wrongType(name, "at least 1");
        }
        return value;
    }

    /** Any value, as text. A null is "null". */
    public String text(String name) {
        return isNull(name) ? "null" : get(name).toString();
    }

    public String text(String name, String fallback) {
        return has(name) ? text(name) : fallback;
    }

    /** The constant that the value names, in any letter case, and with {@code -} for {@code _}. */
    public <E extends Enum<E>> E choice(String name, Class<E> type) {
        String wanted = text(name).replace('-', '_');
        return Stream.of(type.getEnumConstants())
                .filter(constant -> constant.name().equalsIgnoreCase(wanted))
                .findFirst()
                .orElseThrow(() -> wrongType(
                        name,
                        "one of " + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT)));
    }

    public <E extends Enum<E>> E choice(String name, E fallback) {
        return has(name) ? choice(name, fallback.getDeclaringClass()) : fallback;
    }

    public boolean flag(String name) {
        String value = text(name).toLowerCase(Locale.ROOT);
        if (!value.equals("true") && !value.equals("false")) {
            throw wrongType(name, "true or false");
        }
        return value.equals("true");
    }

    public boolean flag(String name, boolean fallback) {
        return has(name) ? flag(name) : fallback;
    }

    /** A list's items, of the types that {@link #asMap} has. Text such as {@code [64, 32]} is read as JSON. */
    public List<@Nullable Object> list(String name) {
        Object value = get(name);
        if (value instanceof String text && text.startsWith("[")) {
            try {
                value = withJavaNulls(Json.MAPPER.readValue(text, Object.class));
            } catch (JsonProcessingException e) {
                throw wrongType(name, "a list");
            }
        }
        if (value instanceof List<?> list) {
            return Collections.unmodifiableList(list);
        }
        throw wrongType(name, "a list");
    }

    public double[] reals(String name) {
        Params items = items(name);
        return items.values.keySet().stream().mapToDouble(items::real).toArray();
    }

    public int[] integers(String name) {
        Params items = items(name);
        return items.values.keySet().stream().mapToInt(items::integer).toArray();
    }

    public List<String> texts(String name) {
        Params items = items(name);
        return items.values.keySet().stream().map(items::text).toList();
    }

    /** All values, in order: {@code Double}, {@code Long}, {@code String}, {@code Boolean}, null or a list; in arguments, maps too. */
    public Map<String, @Nullable Object> asMap() {
        return values;
    }

    @Override
    public String toString() {
        return values.toString();
    }

    private Object get(String name) {
        Object value = values.get(name);
        if (isNull(name)) {
            throw new IllegalArgumentException("'" + name + "' is null; test for that with isNull");
        }
        if (value == null) {
            throw new IllegalArgumentException("no value named '" + name + "'; there are " + values.keySet());
        }
        return value;
    }

    /** A list's items under names such as {@code units[0]}, which an error then shows. */
    private Params items(String name) {
        Map<String, @Nullable Object> items = new LinkedHashMap<>();
        list(name).forEach(item -> items.put(name + "[" + items.size() + "]", item));
        return new Params(items);
    }

    private static @Nullable Object withJavaNulls(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Params::withJavaNulls).toList();
        }
        return value instanceof NullValue ? null : value;
    }

    private IllegalArgumentException wrongType(String name, String wanted) {
        return new IllegalArgumentException("'" + name + "' is " + get(name) + ", which is not " + wanted);
    }
}
