package org.blocktune.worker.metricfile;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one attempt wrote to one file. A stored format.
 *
 * @param file its {@link MetricPaths#name}
 * @param rewritten whether the attempt wrote the file anew, in place of what an earlier one had written
 * @param points of the metric and of the recorded names
 * @param lastNames the filled cells in the last row with the metric
 * @param blanks the rows after that one whose cell for the metric is empty
 */
record FileValues(
        String file,
        int attempt,
        boolean rewritten,
        Map<String, List<FilePoint>> points,
        Set<String> lastNames,
        List<BlankRows> blanks) {

    /** Rows with no value for the metric that have the same filled cells. {@code line} is that of the last. */
    record BlankRows(Set<String> names, int count, long line) {}

    List<FilePoint> of(String name) {
        return points.getOrDefault(name, List.of());
    }

    boolean holdsNothing() {
        return blanks.isEmpty() && points.values().stream().allMatch(List::isEmpty);
    }
}
