package org.blocktune.worker.metricfile.format;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Finds the rows in a JSON value: each object in a list, each index of the lists of numbers that have one length, and
 * last the object itself, with dots in its nested names.
 */
final class JsonRows {
    private final Row own;
    private final Consumer<Row> rows;
    /** By their length. */
    private final Map<Integer, Map<String, List<JsonNode>>> columns = new LinkedHashMap<>();

    private JsonRows(String table, long line, Consumer<Row> rows) {
        own = Row.empty(table, line);
        this.rows = rows;
    }

    static void of(JsonNode value, long line, Consumer<Row> rows) {
        of(value, "", line, rows);
    }

    private static void of(JsonNode value, String table, long line, Consumer<Row> rows) {
        if (value.isArray()) {
            value.forEach(item -> of(item, table, line, rows));
            return;
        }
        JsonRows found = new JsonRows(table, line, rows);
        value.properties().forEach(entry -> found.add(entry.getKey(), entry.getValue()));
        found.columns.forEach((length, named) -> {
            for (int i = 0; i < length; i++) {
                Row row = Row.empty(table, line);
                for (Map.Entry<String, List<JsonNode>> column : named.entrySet()) {
                    put(row, column.getKey(), column.getValue().get(i));
                }
                rows.accept(row);
            }
        });
        if (!found.own.isEmpty()) {
            rows.accept(found.own);
        }
    }

    private void add(String name, JsonNode value) {
        if (value.isValueNode()) {
            put(own, name, value);
        } else if (isColumn(value)) {
            columns.computeIfAbsent(value.size(), length -> new LinkedHashMap<>())
                    .put(name, value.valueStream().toList());
        } else if (value.isArray()) {
            of(value, own.table().isEmpty() ? name : own.table() + "." + name, own.line(), rows);
        } else {
            value.properties().forEach(entry -> add(name + "." + entry.getKey(), entry.getValue()));
        }
    }

    /** A list of plain values, or an object of them with the keys 0, 1, 2 and so on, as pandas writes a column. */
    private static boolean isColumn(JsonNode value) {
        return value.valueStream().allMatch(JsonNode::isValueNode)
                && (value.isArray() || IntStream.range(0, value.size()).allMatch(i -> value.has(Integer.toString(i))));
    }

    private static void put(Row row, String name, JsonNode value) {
        if (value.isNumber()) {
            row.numbers().put(name, value.doubleValue());
        } else {
            row.put(name, value.asText());
        }
    }
}
