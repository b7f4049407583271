package org.blocktune.model.sweep;

import java.util.Map;
import java.util.Objects;
import org.blocktune.model.OmittedIfEmpty;
import org.blocktune.optimizer.space.Point;

/** A result from an earlier sweep, given by {@code warm_start}. {@code metrics} has those that the sweep's {@link Criteria} need. */
public record WarmStartResult(
        Map<String, Object> params,
        double value,
        @OmittedIfEmpty Map<String, Double> metrics) {
    public WarmStartResult {
        metrics = Objects.requireNonNullElse(metrics, Map.of());
    }

    public WarmStartResult(Map<String, Object> params, double value) {
        this(params, value, Map.of());
    }

    public Point point() {
        return new Point(params);
    }
}
