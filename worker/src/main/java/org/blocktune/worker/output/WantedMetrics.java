package org.blocktune.worker.output;

import java.util.List;
import java.util.stream.Stream;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;

/**
 * What is read from a command's output or files, and how.
 *
 * @param recorded the names in {@code record}, and the needed ones
 * @param needed the other objectives and the constrained metrics
 * @param mayBeReturned whether a function may still return a needed metric, so that the reading does not fail without it
 */
public record WantedMetrics(
        String metric,
        boolean maximize,
        ReadingRules rules,
        List<String> recorded,
        List<String> needed,
        boolean mayBeReturned) {
    public WantedMetrics {
        needed = needed.stream().filter(name -> !name.equals(metric)).toList();
        recorded = Stream.concat(needed.stream(), recorded.stream())
                .filter(name -> !name.equals(metric))
                .distinct()
                .toList();
    }

    public WantedMetrics(String metric, boolean maximize, ReadingRules rules, List<String> recorded) {
        this(metric, maximize, rules, recorded, List.of(), false);
    }

    /** For reading a needed metric as if it were the first. The pattern and the best step are the first metric's alone. */
    public WantedMetrics alone(String name) {
        return new WantedMetrics(
                name,
                false,
                new ReadingRules(rules.files(), rules.step(), null, false, rules.meanOfLast(), rules.restarts()),
                List.of());
    }
}
