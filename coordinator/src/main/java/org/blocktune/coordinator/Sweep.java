package org.blocktune.coordinator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.blocktune.coordinator.core.CoreSettings;
import org.blocktune.model.FileAccess;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Pruner;
import org.blocktune.optimizer.space.Point;
import org.jspecify.annotations.Nullable;

/**
 * A sweep file, checked and with its defaults filled in.
 *
 * @param objective null only for {@code ask-tell}
 * @param optimizer makes a new optimizer for this space, goal and seed
 * @param trials the budget
 * @param blockSize null where neither the file nor a flag gives one
 * @param pruner makes a new pruner; null for no pruning
 * @param gpusPerRank null for the default
 * @param folder the sweep file's folder, absolute
 * @param document the sweep file as JSON, with its overrides applied, in canonical spelling, with {@code label},
 *     {@code metric}, {@code goal}, {@code trials} and {@code seed} filled in, with paths as they were written, and with its
 *     secrets concealed
 */
public record Sweep(
        String label,
        @Nullable ObjectiveSpec objective,
        String metric,
        Goal goal,
        List<String> parameters,
        String optimizerType,
        Supplier<Optimizer> optimizer,
        int trials,
        @Nullable Integer blockSize,
        long seed,
        @Nullable Double target,
        @Nullable Duration timeLimit,
        @Nullable Duration trialTimeout,
        Duration heartbeatTimeout,
        @Nullable Supplier<Pruner> pruner,
        @Nullable Double gpusPerRank,
        boolean prefetch,
        List<Point> first,
        List<Path> warmStart,
        Path folder,
        ObjectNode document,
        Origin origin) {
    /**
     * What goes with a sweep, but is no key of its file.
     *
     * @param file the sweep file's name, where it is known
     * @param access who may read that file
     * @param secrets the values that {@code document} has markers for
     */
    public record Origin(@Nullable String file, FileAccess access, List<String> secrets) {}

    public CoreSettings.Prefetch prefetchMode() {
        if (!prefetch) {
            return CoreSettings.Prefetch.OFF;
        }
        return optimizerType.equals("bayesian") ? CoreSettings.Prefetch.FRESH : CoreSettings.Prefetch.AHEAD;
    }
}
