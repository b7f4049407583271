package org.blocktune.cli.writing;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code space}, as it will be written. Immutable.
 *
 * @param keys the sweep file's own, such as {@code type} and {@code low}, with values that {@link YamlText#value} takes
 * @param comment follows the entry on its line, unless it is empty
 */
public record ParameterLine(String name, Map<String, @Nullable Object> keys, String comment) {
    /** A longer name does not push the other lines' values to the right. */
    private static final int MAX_NAME_WIDTH = 32;

    public static ParameterLine real(String name, Number low, Number high) {
        return ofType(name, "real").with("low", low).with("high", high);
    }

    public static ParameterLine integer(String name, long low, long high) {
        return ofType(name, "int").with("low", low).with("high", high);
    }

    public static ParameterLine choice(String name, List<?> values) {
        return ofType(name, "choice").with("values", values);
    }

    public static ParameterLine flag(String name) {
        return ofType(name, "flag");
    }

    public static ParameterLine constant(String name, @Nullable Object value) {
        return new ParameterLine(name, Map.of(), "").with("value", value);
    }

    private static ParameterLine ofType(String name, String type) {
        return new ParameterLine(name, Map.of("type", type), "");
    }

    /** With one more key, such as {@code log}, {@code step}, {@code default} or {@code when}. */
    public ParameterLine with(String key, @Nullable Object value) {
        Map<String, @Nullable Object> more = new LinkedHashMap<>(keys);
        more.put(key, value);
        return new ParameterLine(name, Collections.unmodifiableMap(more), comment);
    }

    public ParameterLine withComment(String text) {
        return new ParameterLine(name, keys, text);
    }

    /** The lines to put under {@code space:}, indented and aligned, each with its newline. */
    public static String text(Collection<ParameterLine> lines) {
        int width = lines.stream()
                .mapToInt(line -> YamlText.value(line.name).length())
                .filter(length -> length <= MAX_NAME_WIDTH)
                .max()
                .orElse(0);
        return lines.stream().map(line -> line.text(width)).collect(Collectors.joining());
    }

    private String text(int nameWidth) {
        String key = YamlText.value(name);
        return "  " + key + ": " + " ".repeat(Math.max(0, nameWidth - key.length())) + definition()
                + (comment.isEmpty() ? "" : "  # " + YamlText.inComment(comment)) + "\n";
    }

    /** In the short form, where there is one. */
    private String definition() {
        if (keys.keySet().equals(Set.of("type", "values"))) {
            return YamlText.value(keys.get("values"));
        }
        Object value = keys.get("value");
        if (keys.size() == 1 && (value instanceof Number || value instanceof Boolean)) {
            return YamlText.value(value);
        }
        return keys.entrySet().stream()
                .map(entry -> entry.getKey() + ": " + YamlText.value(entry.getValue()))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
