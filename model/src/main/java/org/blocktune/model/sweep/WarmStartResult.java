package org.blocktune.model.sweep;

import java.util.Map;
import org.blocktune.optimizer.space.Point;

/** A result from an earlier sweep, given by {@code warm_start}. */
public record WarmStartResult(Map<String, Object> params, double value) {
    public Point point() {
        return new Point(params);
    }
}
