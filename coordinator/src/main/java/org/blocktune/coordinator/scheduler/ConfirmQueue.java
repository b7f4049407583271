package org.blocktune.coordinator.scheduler;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.Confirmation;
import org.blocktune.model.sweep.Repeat;
import org.jspecify.annotations.Nullable;

/** The runs of {@code confirm} that can start, once the search is over. */
final class ConfirmQueue {
    private final SweepState state;
    /** Null where a result has come since they were worked out. */
    private @Nullable Deque<Repeat> due;

    ConfirmQueue(SweepState state) {
        this.state = state;
    }

    void resultsChanged() {
        due = null;
    }

    boolean isEmpty() {
        return due().isEmpty();
    }

    @Nullable
    Repeat take() {
        return due().poll();
    }

    private Deque<Repeat> due() {
        if (due == null) {
            due = new ArrayDeque<>(Confirmation.of(state.trials(), state.launches(), state.ranking())
                    .map(Confirmation::due)
                    .orElse(List.of()));
        }
        return due;
    }
}
