package org.blocktune.benchmarks.simulation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.blocktune.coordinator.core.Decision;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.SavedResult;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.transport.message.Message;
import org.jspecify.annotations.Nullable;

/** Keeps its own account of what trials produced and what the user was told, and holds the coordinator to the promise. */
final class Auditor {
    /** A broken promise. */
    static final class Violation extends RuntimeException {
        private static final long serialVersionUID = 1;

        Violation(String message) {
            super(message);
        }
    }

    private final int budget;
    private final Map<Integer, Map<String, Object>> params = new HashMap<>();
    private final Map<Integer, Set<Double>> produced = new HashMap<>();
    private final Map<Integer, SavedResult> saved = new HashMap<>();
    /** Trials that had a saved result when they were taken from their block. */
    private final Set<Integer> recoverable = new HashSet<>();

    private final Map<Integer, TrialRecord> announced = new HashMap<>();
    private final Map<Integer, Integer> mishaps = new HashMap<>();
    private final Set<Integer> failed = new HashSet<>();
    private final Set<Integer> told = new HashSet<>();

    Auditor(int budget) {
        this.budget = budget;
    }

    static void require(boolean condition, String broken, int trial) {
        if (!condition) {
            throw new Violation(broken + (trial < 0 ? "" : ": trial " + trial));
        }
    }

    void produced(int trial, double value) {
        produced.computeIfAbsent(trial, key -> new HashSet<>()).add(value);
    }

    void failed(int trial) {
        failed.add(trial);
    }

    void save(int trial, SavedResult result) {
        saved.put(trial, result);
    }

    @Nullable
    SavedResult saved(int trial) {
        return saved.get(trial);
    }

    void launched(SweepState durable) {
        recoverable.addAll(saved.keySet());
        checkNothingLost(durable);
    }

    /** A decision is being carried out; {@code durable} is the state on disk. */
    void carriedOut(Decision decision, SweepState durable) {
        if (decision instanceof Decision.Journal journal && journal.event() instanceof Event.Interrupted interrupted) {
            if (interrupted.cause() == Event.Cause.REFUNDED) {
                told.remove(interrupted.trial()); // The launch ends here, and its optimizer with it.
            }
            mishaps.merge(interrupted.trial(), interrupted.cause() == Event.Cause.RANK_LOST ? 1 : 0, Integer::sum);
            if (saved.containsKey(interrupted.trial()) && interrupted.cause() == Event.Cause.RANK_LOST) {
                recoverable.add(interrupted.trial());
            }
        } else if (decision instanceof Decision.Send send && send.message() instanceof Message.Start start) {
            started(start.attempt(), durable);
        } else if (decision instanceof Decision.Announce announce
                && announce.trial().state() != TrialState.FAILED) {
            int id = announce.trial().id();
            require(durable.trial(id).equals(announce.trial()), "a result was printed before it was on disk", id);
            require(announced.put(id, announce.trial()) == null, "a result was counted twice", id);
        } else if (decision instanceof Decision.Rebuild rebuild) {
            told.clear();
            rebuild.told().forEach(trial -> require(told.add(trial.id()), "the optimizer was told twice", trial.id()));
        } else if (decision instanceof Decision.Tell tell) {
            require(
                    told.add(tell.trial().id()),
                    "the optimizer was told twice",
                    tell.trial().id());
        }
    }

    /** After each step that wrote something. */
    void stepped(SweepState live, SweepState durable) {
        require(live.snapshot().equals(durable.snapshot()), "a replay of the journal differs from the live state", -1);
        int finished = 0;
        int running = 0;
        for (TrialRecord trial : live.trials()) {
            finished += trial.state().finished() ? 1 : 0;
            running += trial.state() == TrialState.RUNNING ? 1 : 0;
            require(
                    trial.state().finished() == told.contains(trial.id()),
                    "the optimizer knows other results than the journal",
                    trial.id());
        }
        require(finished + running <= budget, "the budget is overshot", -1);
        checkNothingLost(durable);
    }

    void ended(SweepState durable) {
        require(
                durable.trials().size() == budget
                        && durable.trials().stream()
                                .allMatch(trial -> trial.state().finished()),
                "the budget is not met exactly",
                -1);
        for (TrialRecord trial : durable.trials()) {
            if (trial.state() == TrialState.COMPLETE) {
                require(
                        produced.getOrDefault(trial.id(), Set.of()).contains(trial.value()),
                        "a value that no attempt produced",
                        trial.id());
            } else if (trial.state() == TrialState.FAILED) {
                require(
                        failed.contains(trial.id()) || trial.attempts() >= 3,
                        "the machine's fault was blamed on the parameters",
                        trial.id());
            }
        }
    }

    private void started(Attempt attempt, SweepState durable) {
        int id = attempt.trial();
        require(
                id < durable.trials().size() && durable.trial(id).attempts() == attempt.number(),
                "a trial was sent before it was on disk",
                id);
        require(!announced.containsKey(id), "a printed result ran again", id);
        require(!recoverable.contains(id), "a saved result ran again", id);
        require(mishaps.getOrDefault(id, 0) < 3, "it ran again after taking down three ranks", id);
        require(params.containsKey(id) || !params.containsValue(attempt.params()), "a point was repeated", id);
        require(
                params.computeIfAbsent(id, key -> attempt.params()).equals(attempt.params()),
                "it ran again with other parameters",
                id);
    }

    private void checkNothingLost(SweepState durable) {
        announced.forEach((id, trial) -> require(
                id < durable.trials().size()
                        && durable.trial(id).state() == trial.state()
                        && Objects.equals(durable.trial(id).value(), trial.value()),
                "a printed result was lost or changed",
                id));
    }
}
