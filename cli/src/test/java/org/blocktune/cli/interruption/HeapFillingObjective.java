package org.blocktune.cli.interruption;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Trial;

/** Every second trial fills the heap with small objects, which it keeps where {@code args.keep} says. */
public final class HeapFillingObjective implements Objective {
    private static final Deque<long[]> SHARED = new ConcurrentLinkedDeque<>();

    private final Deque<long[]> own = new ConcurrentLinkedDeque<>();

    @Override
    public double evaluate(Trial trial) {
        Deque<long[]> kept = switch (trial.args().text("keep")) {
            case "static" -> SHARED;
            case "field" -> own;
            default -> new ConcurrentLinkedDeque<>();
        };
        while (trial.id() % 2 == 0) {
            kept.add(new long[4]);
        }
        return trial.id();
    }
}
