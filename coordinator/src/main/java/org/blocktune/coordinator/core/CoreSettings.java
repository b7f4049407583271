package org.blocktune.coordinator.core;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.Pruner;
import org.blocktune.optimizer.space.Point;
import org.blocktune.transport.message.BlockPlan;
import org.jspecify.annotations.Nullable;

/**
 * What the core needs to know of a launch.
 *
 * @param deadline {@code Long.MAX_VALUE} for none
 * @param fits whether a point lies in the space as it is now
 * @param pruner makes one that has seen no report; null for no pruning
 * @param loaded the snapshot that the launch goes on from
 * @param evidence the warm start's results, where they differ from the last launch's
 */
public record CoreSettings(
        SweepSettings definition,
        List<BlockPlan> blocks,
        int budget,
        @Nullable Double target,
        long deadline,
        long heartbeatTimeout,
        Prefetch prefetch,
        List<Point> first,
        Predicate<Point> fits,
        @Nullable Supplier<Pruner> pruner,
        @Nullable String loaded,
        @Nullable List<WarmStartResult> evidence) {
    /** Whether suggestions are made before a block needs them. */
    public enum Prefetch {
        OFF,
        /** For an optimizer whose suggestions are cheap, and depend little on the latest results. */
        AHEAD,
        /** For a model: suggestions that newer results have made stale are replaced. */
        FRESH
    }
}
