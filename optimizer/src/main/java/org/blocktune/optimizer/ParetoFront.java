package org.blocktune.optimizer;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The items so far that no other one dominates. Each has a loss for each objective, where lower is better. Of items with
 * equal losses, the first stays. Not thread-safe.
 */
public final class ParetoFront<T> {
    private final List<T> items = new ArrayList<>();
    private final List<double[]> losses = new ArrayList<>();

    /** Whether {@code one} is no worse than {@code other} in any objective. */
    public static boolean covers(double[] one, double[] other) {
        for (int i = 0; i < one.length; i++) {
            if (one[i] > other[i]) {
                return false;
            }
        }
        return true;
    }

    /** Says whether the item has joined the front. */
    public boolean add(T item, double[] itsLosses) {
        if (losses.stream().anyMatch(member -> covers(member, itsLosses))) {
            return false;
        }
        for (int i = items.size() - 1; i >= 0; i--) {
            if (covers(itsLosses, losses.get(i))) {
                items.remove(i);
                losses.remove(i);
            }
        }
        items.add(item);
        losses.add(itsLosses);
        return true;
    }

    /** A live view, in the order in which they joined. */
    public List<T> items() {
        return Collections.unmodifiableList(items);
    }

    /** Those of the {@link #items}. */
    public List<double[]> losses() {
        return Collections.unmodifiableList(losses);
    }
}
