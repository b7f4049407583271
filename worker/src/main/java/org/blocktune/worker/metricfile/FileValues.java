package org.blocktune.worker.metricfile;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.blocktune.model.OmittedIfEmpty;

/**
 * What one attempt wrote to one file. A stored format.
 *
 * @param file its {@link MetricPaths#name}
 * @param rewritten whether the attempt wrote the file anew, in place of what an earlier one had written
 * @param points of the metric and of the recorded names
 * @param lastNames the filled cells in the last row with the metric
 * @param blanks the rows after that one whose cell for the metric is empty
 * @param endings the same two for each needed metric
 */
record FileValues(
        String file,
        int attempt,
        boolean rewritten,
        Map<String, List<FilePoint>> points,
        Set<String> lastNames,
        List<BlankRows> blanks,
        @OmittedIfEmpty Map<String, Ending> endings) {
    FileValues {
        endings = Objects.requireNonNullElse(endings, Map.of());
    }

    /** How a file ends for one metric. */
    record Ending(Set<String> lastNames, List<BlankRows> blanks) {}

    /** Rows with no value for the metric that have the same filled cells. {@code line} is that of the last. */
    record BlankRows(Set<String> names, int count, long line) {}

    List<FilePoint> of(String name) {
        return points.getOrDefault(name, List.of());
    }

    /** The file as it would be kept if a needed metric were the first. */
    FileValues withEndingOf(String name) {
        Ending ending = endings.getOrDefault(name, new Ending(Set.of(), List.of()));
        return new FileValues(file, attempt, rewritten, points, ending.lastNames(), ending.blanks(), Map.of());
    }

    boolean holdsNothing() {
        return blanks.isEmpty()
                && endings.values().stream().allMatch(ending -> ending.blanks().isEmpty())
                && points.values().stream().allMatch(List::isEmpty);
    }
}
