package org.blocktune.coordinator.core;

import java.util.HashSet;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The interrupted trials that wait to run again. */
final class RetryQueue {
    /** A waiting trial, and the block that it failed on, if that block is under suspicion. */
    record Entry(int trial, @Nullable BlockState suspect) {}

    private final StepContext context;
    private final NavigableMap<Integer, Entry> waiting = new TreeMap<>();
    private final Set<Integer> looking = new HashSet<>();

    RetryQueue(StepContext context) {
        this.context = context;
    }

    /** Adds a trial whose leader may have saved a result without delivering it. */
    void addAfterLooking(int trial) {
        add(trial, null);
        look(trial);
    }

    /** Looks for the trial's saved result, if it is waiting. */
    void look(int trial) {
        if (waiting.containsKey(trial) && looking.add(trial)) {
            context.decide(new Decision.Look(trial));
        }
    }

    void add(int trial, @Nullable BlockState suspect) {
        waiting.put(trial, new Entry(trial, suspect));
    }

    void looked(int trial) {
        looking.remove(trial);
    }

    boolean isLooking() {
        return !looking.isEmpty();
    }

    /** Says whether the trial was waiting. */
    boolean remove(int trial) {
        return waiting.remove(trial) != null;
    }

    int size() {
        return waiting.size();
    }

    /** How many wait to show whether the block is at fault. */
    long failedOn(BlockState block) {
        return waiting.values().stream()
                .filter(entry -> block.equals(entry.suspect()))
                .count();
    }

    /** Takes the oldest entry that passes the test. */
    @Nullable
    Entry take(Predicate<Entry> test) {
        for (Entry entry : waiting.values()) {
            if (test.test(entry)) {
                waiting.remove(entry.trial());
                return entry;
            }
        }
        return null;
    }

    Stream<Integer> trials() {
        return waiting.keySet().stream();
    }
}
