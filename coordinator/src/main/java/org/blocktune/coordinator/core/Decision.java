package org.blocktune.coordinator.core;

import java.util.ArrayList;
import java.util.List;
import org.blocktune.model.state.Event;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.optimizer.OptimizerState;
import org.blocktune.optimizer.space.Point;
import org.blocktune.transport.message.Message;
import org.jspecify.annotations.Nullable;

/** Something to do. All of a step's {@link Journal} decisions must be on disk before any other is carried out. */
public sealed interface Decision {
    /** What these decisions put in the journal, in order. */
    static List<Event> events(List<Decision> decisions) {
        List<Event> events = new ArrayList<>();
        for (Decision decision : decisions) {
            if (decision instanceof Journal journal) {
                events.add(journal.event());
            }
        }
        return events;
    }

    record Journal(Event event) implements Decision {}

    record Send(int to, Message message) implements Decision {}

    /** Read the result that a trial's leader may have saved, and answer with {@link Input.Found}. */
    record Look(int trial) implements Decision {}

    /** Tell the user of a finished trial. */
    record Announce(TrialRecord trial, @Nullable String line) implements Decision {}

    record Warn(String message) implements Decision {}

    /** The last decision; {@code orderly} is for {@link Message.Exit}. */
    record End(StopReason reason, boolean orderly) implements Decision {}

    /** The decisions for the optimizer, which must take them in order. */
    sealed interface OptimizerCommand extends Decision {}

    /** Start a new optimizer from these: at a launch, and to unlearn failures that were not the parameters' fault. */
    record Rebuild(
            List<TrialRecord> told,
            List<Point> running,
            @Nullable OptimizerState state) implements OptimizerCommand {}

    record Running(Point point) implements OptimizerCommand {}

    record Tell(TrialRecord trial) implements OptimizerCommand {}

    record Withdraw(List<Point> points) implements OptimizerCommand {}

    /** Answer with {@link Input.Suggested}. Only one is open at a time. */
    record Ask(int count) implements OptimizerCommand {}
}
