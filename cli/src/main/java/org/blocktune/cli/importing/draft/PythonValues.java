package org.blocktune.cli.importing.draft;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.blocktune.cli.writing.ParameterLine;
import org.blocktune.model.Json;
import org.blocktune.optimizer.space.NullValue;

/** Writes the values of a Python tool so that a command gets them in Python's spelling: True, False and None. */
public final class PythonValues {
    /** Written without quotes, and so a boolean. A command gets it as it is spelled in the space. */
    private record PythonBoolean(boolean value) {
        @Override
        public String toString() {
            return value ? "True" : "False";
        }
    }

    private PythonValues() {}

    public static ParameterLine choice(String name, List<Object> values) {
        return withNone(
                ParameterLine.choice(
                        name, values.stream().map(PythonValues::spelled).toList()),
                values);
    }

    public static ParameterLine constant(String name, Object value) {
        return withNone(ParameterLine.constant(name, spelled(value)), List.of(value));
    }

    /** Whether a parameter can have this value. It cannot have a map, an infinity, or an integer past 64 bits. */
    public static boolean fitsSpace(Object value) {
        if (value instanceof List<?> items) {
            return items.stream().allMatch(PythonValues::fitsSpace);
        }
        return !(value instanceof Map<?, ?> || value instanceof BigInteger)
                && !(value instanceof Double real && !Double.isFinite(real));
    }

    /** As Python's {@code json} module reads it, with {@code Infinity} and {@code NaN}. */
    public static String json(Object value) {
        try {
            return Json.MAPPER
                    .writer()
                    .without(JsonWriteFeature.WRITE_NAN_AS_STRINGS)
                    .writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The first of each value, where 1 and 1.0 are the same, as they are in a choice. */
    public static List<Object> distinct(List<Object> values) {
        Set<Object> seen = new HashSet<>();
        return values.stream().filter(value -> seen.add(identity(value))).toList();
    }

    private static Object identity(Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(PythonValues::identity).toList();
        }
        return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
    }

    private static Object spelled(Object value) {
        return value instanceof Boolean truth ? new PythonBoolean(truth) : value;
    }

    private static ParameterLine withNone(ParameterLine line, List<Object> values) {
        return values.contains(NullValue.NULL) ? line.with("spelling", Map.of(NullValue.NULL, "None")) : line;
    }
}
