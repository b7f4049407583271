package org.blocktune.coordinator.core;

import java.util.List;
import org.blocktune.model.attempt.SavedResult;
import org.blocktune.optimizer.OptimizerState;
import org.blocktune.optimizer.space.Point;
import org.blocktune.transport.message.Message;
import org.jspecify.annotations.Nullable;

/** Something that happened outside the core. */
public sealed interface Input {
    record Received(int from, Message message) implements Input {}

    /** The answer to {@link Decision.Ask}, with the optimizer's state after it, and its working time since the last answer. */
    record Suggested(List<Point> points, OptimizerState state, double seconds) implements Input {}

    /** The answer to {@link Decision.Look}. */
    record Found(int trial, @Nullable SavedResult saved) implements Input {}

    /** Start nothing new, and let the running trials finish. */
    record Drain() implements Input {}

    /** Stop at once. */
    record Halt() implements Input {}
}
