package org.blocktune.worker.metricfile;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.worker.metricfile.format.Row;
import org.jspecify.annotations.Nullable;

/** The names that are read from the files: the metric, those of {@code record}, and the counters. */
final class WantedNames {
    private static final List<String> EPOCHS = List.of("epoch", "Epoch", "train/epoch", "trainer/epoch");
    private static final List<String> STEPS = List.of(
            "step", "Step", "global_step", "train/global_step", "trainer/global_step", "_step", "iteration", "iter");

    final String metric;
    final boolean maximize;
    /** The metric, and then the recorded names. */
    final List<String> all;

    /** Those of {@link #all} that are read as strictly as the metric. */
    final List<String> needed;

    private final @Nullable String stepName;

    WantedNames(
            String metric, boolean maximize, List<String> recorded, List<String> needed, @Nullable String stepName) {
        this.needed = needed;
        this.metric = metric;
        this.maximize = maximize;
        this.stepName = stepName;
        all = Stream.concat(Stream.of(metric), recorded.stream()).distinct().toList();
    }

    /** Whether a value with no step of its own may be numbered by its place. */
    boolean countsValues() {
        return stepName == null;
    }

    /** Whether a TensorBoard tag gives the step of the tags beside it. */
    boolean isCounter(String tag) {
        return !all.contains(tag) && (stepName == null ? EPOCHS.contains(tag) : tag.equals(stepName));
    }

    /** NaN for none. {@code key} is that of the value in the row. */
    double epoch(Row row, String key) {
        if (stepName == null) {
            return first(row, key, EPOCHS);
        }
        return first(row, key, stepName.toLowerCase(Locale.ROOT).equals("epoch") ? EPOCHS : List.of(stepName));
    }

    double step(Row row, String key) {
        return stepName == null ? first(row, key, STEPS) : Double.NaN;
    }

    /** A nested value, such as {@code history.loss}, may have its counter beside it. */
    private static double first(Row row, String key, List<String> names) {
        Map<String, Double> numbers = row.numbers();
        String parent = key.substring(0, key.lastIndexOf('.') + 1);
        for (String name : names) {
            Double number = parent.isEmpty() ? null : numbers.get(parent + name);
            number = number == null ? numbers.get(name) : number;
            if (number != null && Double.isFinite(number)) {
                return number;
            }
        }
        return Double.NaN;
    }
}
