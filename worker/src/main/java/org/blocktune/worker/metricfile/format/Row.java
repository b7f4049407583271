package org.blocktune.worker.metricfile.format;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One record of a file.
 *
 * @param table the dotted name of the JSON list that holds it; empty for any other
 * @param line 0 where the record has no line of its own
 * @param texts the cells that are not numbers; one with no value has the empty text
 */
public record Row(String table, long line, Map<String, Double> numbers, Map<String, String> texts) {
    private static final Pattern NUMBER = Pattern.compile("[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");
    /** What {@code str} and {@code repr} make of a tensor or a NumPy scalar. */
    private static final Pattern WRAPPED = Pattern.compile("(?:tensor|np\\.float\\d+)\\(([^,()]+)(?:, ?\\w+=.*)?\\)");

    private static final Set<String> NO_VALUE = Set.of("na", "n/a", "none", "null", "-");
    private static final int LONGEST_VALUE = 400;

    static Row empty(String table, long line) {
        return new Row(table, line, new LinkedHashMap<>(), new LinkedHashMap<>());
    }

    boolean isEmpty() {
        return numbers.isEmpty() && texts.isEmpty();
    }

    /** Adds a cell as a number if it spells one. */
    void put(String name, String cell) {
        String text = cell.length() > LONGEST_VALUE ? cell.substring(0, LONGEST_VALUE) + "..." : cell.strip();
        Matcher wrapped = text.endsWith(")") ? WRAPPED.matcher(text) : null;
        String bare = wrapped != null && wrapped.matches() ? wrapped.group(1) : text;
        if (!bare.isEmpty() && NUMBER.matcher(bare).matches()) {
            numbers.put(name, Double.parseDouble(bare));
            return;
        }
        String word = bare.toLowerCase(Locale.ROOT);
        switch (word) {
            case "nan", "-nan" -> numbers.put(name, Double.NaN);
            case "inf", "+inf", "infinity" -> numbers.put(name, Double.POSITIVE_INFINITY);
            case "-inf", "-infinity" -> numbers.put(name, Double.NEGATIVE_INFINITY);
            default -> texts.put(name, NO_VALUE.contains(word) ? "" : text);
        }
    }
}
