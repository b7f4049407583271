package org.blocktune.coordinator.scheduler;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.Repeat;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.jspecify.annotations.Nullable;

/** The runs that the points under way are still owed. A point that has failed or been pruned is owed none. */
final class RepeatQueue {
    private final SweepState state;
    private final int repeats;
    /** With pruning, a point's other runs wait for its first, so that a poor point costs one short trial. */
    private final boolean waitForFirst;

    private final Map<Integer, Integer> owedByPoint = new HashMap<>();
    private final NavigableSet<Integer> ready = new TreeSet<>();
    private int owed;

    RepeatQueue(SweepState state, int repeats, boolean waitForFirst) {
        this.state = state;
        this.repeats = repeats;
        this.waitForFirst = waitForFirst;
    }

    /** What a new point's first trial is; null where a point runs once. */
    @Nullable
    Repeat first(int id) {
        return repeats == 1 ? null : new Repeat(id, Repeat.Purpose.SEARCH, 0, repeats);
    }

    /** Null if no run can start. */
    @Nullable
    Repeat next() {
        return ready.isEmpty()
                ? null
                : new Repeat(
                        ready.first(),
                        Repeat.Purpose.SEARCH,
                        state.runsOfPoint(ready.first()).size(),
                        repeats);
    }

    /** Call it whenever a trial starts, finishes or is taken back. */
    void update(TrialRecord trial) {
        if (repeats == 1 || trial.confirms() || trial.repeatsOfPoint() != repeats) {
            return;
        }
        int point = trial.pointId();
        int missing = state.resultOfPoint(point) == null
                ? repeats - state.runsOfPoint(point).size()
                : 0;
        owed += missing - Objects.requireNonNullElse(owedByPoint.remove(point), 0);
        ready.remove(point);
        if (missing > 0) {
            owedByPoint.put(point, missing);
            if (!waitForFirst || state.trial(point).state() == TrialState.COMPLETE) {
                ready.add(point);
            }
        }
    }

    int owed() {
        return owed;
    }

    boolean isOwed(int point) {
        return owedByPoint.containsKey(point);
    }
}
