package org.blocktune.coordinator.scheduler;

import java.util.List;
import org.blocktune.optimizer.OptimizerState;
import org.blocktune.optimizer.space.Point;

/**
 * The answer to {@link OptimizerCommand.Ask}.
 *
 * @param state the optimizer's, after it made these points
 * @param seconds its working time since its last answer
 */
public record Suggestions(List<Point> points, OptimizerState state, double seconds) {}
