package org.blocktune.model.sweep;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.blocktune.optimizer.Goal;
import org.jspecify.annotations.Nullable;

/**
 * A whole sweep, over all its launches.
 *
 * @param trials in order of id
 * @param batches the ids of the complete trials, in the groups and the order in which the optimizer was told
 * @param sweep the latest launch's sweep file, as {@code Sweep.document}; null for a file that has only {@code tell}
 * @param folder that file's folder; null likewise
 * @param loaded the snapshot that the latest launch went on from
 */
public record History(
        String label,
        String metric,
        Goal goal,
        List<String> parameters,
        @Nullable StopReason stopReason,
        List<TrialRecord> trials,
        List<List<Integer>> batches,
        List<Launch> launches,
        Usage usage,
        @Nullable ObjectNode sweep,
        @Nullable String folder,
        @Nullable String loaded) {
    /** The best complete trial; of equals, the first. */
    public Optional<TrialRecord> best() {
        return trials.stream()
                .filter(trial -> trial.state() == TrialState.COMPLETE)
                .min(bestFirst(goal));
    }

    /** Orders complete trials from the best; of equals, the one with the lower id comes first. */
    public static Comparator<TrialRecord> bestFirst(Goal goal) {
        return Comparator.<TrialRecord>comparingDouble(trial -> goal.loss(Objects.requireNonNull(trial.value())))
                .thenComparingInt(TrialRecord::id);
    }

    /** Why the sweep has stopped for output that can be read in two ways, if it has. */
    public Optional<TrialRecord> ambiguousTrial() {
        return trials.stream()
                .filter(trial -> stopReason == StopReason.AMBIGUOUS_OUTPUT
                        && trial.state() == TrialState.INTERRUPTED
                        && trial.started() >= launches.get(launches.size() - 1).started()
                        && !TrialRecord.JOB_STOPPED.equals(trial.error()))
                .max(Comparator.comparingDouble(trial -> trial.started() + 1e3 * trial.seconds()));
    }

    public int count(TrialState state) {
        return (int) trials.stream().filter(trial -> trial.state() == state).count();
    }

    /** How much of the budget is used. */
    public int finished() {
        return (int) trials.stream().filter(trial -> trial.state().finished()).count();
    }
}
