package org.blocktune.worker.output;

import java.util.List;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;

/**
 * What is read from a command's output or files, and how.
 *
 * @param recorded the names in {@code record}
 */
public record WantedMetrics(String metric, boolean maximize, ReadingRules rules, List<String> recorded) {
    public WantedMetrics {
        recorded = recorded.stream().filter(name -> !name.equals(metric)).toList();
    }
}
