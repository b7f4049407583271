package org.blocktune.worker.metricfile;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.blocktune.worker.metricfile.FileValues.BlankRows;
import org.blocktune.worker.metricfile.format.Row;

/** Counts the rows of a file whose cell for one metric is empty, since its last value. */
final class BlankCells {
    private static final int MOST_KINDS_OF_ROW = 64;

    private final Map<Set<String>, BlankRows> blanks = new HashMap<>();
    private Set<String> lastNames = Set.of();

    /** Takes a row that has the metric's key. Gives its {@link FilePoint#gap}, or nothing if the cell is empty. */
    OptionalInt add(Row row, String key) {
        Set<String> filled = new HashSet<>(row.numbers().keySet());
        row.texts().forEach((name, text) -> {
            if (!text.isEmpty()) {
                filled.add(name);
            }
        });
        if (!filled.contains(key)) {
            BlankRows before = blanks.get(filled);
            if (before != null || blanks.size() < MOST_KINDS_OF_ROW) {
                blanks.put(filled, new BlankRows(filled, before == null ? 1 : before.count() + 1, row.line()));
            }
            return OptionalInt.empty();
        }
        int gap = blanks.values().stream()
                .filter(rows -> filled.containsAll(rows.names()))
                .mapToInt(BlankRows::count)
                .sum();
        blanks.clear();
        lastNames = filled;
        return OptionalInt.of(gap);
    }

    FileValues.Ending ending() {
        return new FileValues.Ending(lastNames, List.copyOf(blanks.values()));
    }
}
