package org.blocktune.model.sweep;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.blocktune.model.attempt.Readout;
import org.jspecify.annotations.Nullable;

/**
 * What a trial gave.
 *
 * @param metric the name of the metric that the trial was run for, and that its steps are values of
 * @param metrics every finite value that it gave, by name; a pruned trial has those of the step at which it was pruned
 * @param error why it failed or was interrupted: the cause on the first line, and details below
 */
public record TrialResult(
        String metric,
        Map<String, Double> metrics,
        Readout readout,
        @Nullable String error) {
    public TrialResult {
        Stream.of(metric, readout).forEach(Objects::requireNonNull);
        metrics.values().forEach(Objects::requireNonNull);
    }

    /** Of a trial that has not finished. */
    public static TrialResult none(String metric, @Nullable String error) {
        return new TrialResult(metric, Map.of(), Readout.UNKNOWN, error);
    }

    /** One map of a value and the other metrics that came with it. */
    public static Map<String, Double> merge(String metric, @Nullable Double value, Map<String, Double> others) {
        Map<String, Double> all = new LinkedHashMap<>(others);
        all.compute(metric, (name, recorded) -> value);
        return all;
    }
}
