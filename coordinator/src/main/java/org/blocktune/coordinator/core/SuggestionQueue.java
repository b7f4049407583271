package org.blocktune.coordinator.core;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.blocktune.optimizer.OptimizerState;
import org.blocktune.optimizer.space.Point;
import org.jspecify.annotations.Nullable;

/** The points for new trials: the sweep file's {@code first}, then suggestions, kept ready ahead of need. */
final class SuggestionQueue {
    /** A point, the optimizer's state just after making it, and the number of results that it was made from. */
    record Ready(Point point, @Nullable OptimizerState state, int results) {}

    private final StepContext context;
    private final boolean fresh;
    private final int depth;
    private final int staleAfter;
    private final Set<Point> used = new HashSet<>();
    private final Deque<Point> first = new ArrayDeque<>();
    private final Deque<Ready> ready = new ArrayDeque<>();

    private int asked;
    private int resultsAtAsk;
    /** Whether the open request replaces what is ready. Until the answer comes, the old points still serve. */
    private boolean replacing;

    private int takenSinceAsk;
    private boolean exhausted;

    SuggestionQueue(StepContext context, CoreSettings settings) {
        this.context = context;
        int blocks = settings.blocks().size();
        // A lone block never prefetches: each suggestion then follows from the results alone, so a sweep repeats.
        CoreSettings.Prefetch prefetch = blocks == 1 ? CoreSettings.Prefetch.OFF : settings.prefetch();
        fresh = prefetch == CoreSettings.Prefetch.FRESH;
        depth = switch (prefetch) {
            case OFF -> 0;
            case AHEAD -> Math.max(Math.min(blocks, 16), blocks / 16);
            case FRESH -> Math.max(2, blocks / 16);
        };
        // With many trials running, a few more results change little.
        staleAfter = Math.max(1, blocks / 8);
        context.state().trials().forEach(trial -> used.add(new Point(trial.params())));
        settings.first().stream()
                .distinct()
                .filter(point -> !used.contains(point))
                .forEach(first::add);
    }

    /** The points that no trial has yet, but that the optimizer must count as running. */
    Stream<Point> reserved() {
        return Stream.concat(
                first.stream(), replacing ? Stream.empty() : ready.stream().map(Ready::point));
    }

    @Nullable
    Ready take() {
        boolean suggested = first.isEmpty();
        Ready next = suggested ? ready.poll() : new Ready(first.remove(), null, 0);
        if (next != null) {
            takenSinceAsk += suggested ? 1 : 0;
            used.add(next.point());
            context.decide(new Decision.Running(next.point()));
        }
        return next;
    }

    /** Asks for what {@code waiting} idle blocks need and for a stock, up to the {@code room} left in the budget. */
    void order(int waiting, int room) {
        // A model's suggestions take time, so blocks that already wait do not wait for the stock too.
        int wanted = Math.min(room - first.size(), waiting > 0 && fresh ? waiting : waiting + depth);
        if (asked > 0 || wanted <= 0) {
            return;
        }
        int results = context.state().finished();
        replacing = fresh && !ready.isEmpty() && results - ready.element().results() >= staleAfter;
        if (replacing) {
            context.decide(
                    new Decision.Withdraw(ready.stream().map(Ready::point).toList()));
            asked = wanted;
        } else if (!exhausted && ready.size() <= wanted / 2) {
            asked = wanted - ready.size();
        }
        if (asked > 0) {
            resultsAtAsk = results;
            takenSinceAsk = 0;
            context.decide(new Decision.Ask(asked));
        }
    }

    void receive(Input.Suggested answer) {
        exhausted = answer.points().size() < asked;
        // Old points that were used meanwhile have successors that knew nothing of them, and may lie on top of them.
        int superseded = replacing ? takenSinceAsk : 0;
        if (replacing) {
            ready.clear();
        }
        for (Point point : answer.points()) {
            boolean dropped = superseded-- > 0;
            if (used.contains(point)
                    || ready.stream().anyMatch(other -> other.point().equals(point))) {
                continue;
            }
            if (dropped) {
                context.decide(new Decision.Withdraw(List.of(point)));
                exhausted = false;
            } else {
                ready.add(new Ready(point, answer.state(), resultsAtAsk));
            }
        }
        asked = 0;
        replacing = false;
    }

    boolean isExhausted() {
        return exhausted && asked == 0 && ready.isEmpty() && first.isEmpty();
    }
}
