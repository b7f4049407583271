package org.blocktune.coordinator.scheduler;

import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.SearchPlan;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.jspecify.annotations.Nullable;

/** Says how many more points the search may begin, and why it may begin none. Runs of {@code confirm} use none of it. */
final class Budget {
    private final SweepState state;
    private final SweepSettings settings;
    private final SearchPlan plan;
    private final @Nullable Double target;
    private int trials;

    Budget(SweepState state, @Nullable Double target) {
        this.state = state;
        this.target = target;
        settings = state.settings().orElseThrow();
        plan = settings.plan();
        trials = Objects.requireNonNullElse(settings.budget(), Integer.MAX_VALUE);
    }

    /** How many more trials fit, beside those that have finished and {@code unfinished} others. */
    int trialsLeft(int unfinished) {
        return trials - state.finished() - unfinished;
    }

    /** How many more points fit with all their repeats, by the number of trials alone. */
    int pointsLeft(int unfinished) {
        return Math.floorDiv(trialsLeft(unfinished), plan.repeats());
    }

    /** Makes room for one more point beside {@code unfinished} trials, if there is none. */
    void makeRoom(int unfinished) {
        trials = Math.max(trials, state.finished() + unfinished + plan.repeats());
    }

    boolean isTargetMet() {
        TrialRecord best = state.best();
        return target != null && best != null && state.ranking().reaches(best, target);
    }

    /**
     * What keeps a new point from starting, other than the number of trials. Each unfinished trial counts for the mean
     * cost of a finished one at least, so that many blocks do not overrun {@code gpu_hours} by a trial each.
     *
     * @param waiting how many trials are sure to start
     */
    Optional<StopReason> limitReached(Collection<ScheduledTrial> running, int waiting) {
        if (isTargetMet()) {
            return Optional.of(StopReason.TARGET);
        } else if (plan.stopAfterNoGain() != null && state.finishedSinceGain() >= plan.stopAfterNoGain()) {
            return Optional.of(StopReason.NO_GAIN);
        } else if (plan.gpuHours() == null) {
            return Optional.empty();
        }
        double mean = state.finished() == 0 ? 0 : state.gpuHours() / state.finished();
        double committed = state.gpuHours()
                + waiting * mean
                + running.stream()
                        .mapToDouble(trial -> Math.max(mean, settings.gpuHours(trial.seconds())))
                        .sum();
        return committed >= plan.gpuHours() ? Optional.of(StopReason.GPU_HOURS) : Optional.empty();
    }
}
