package org.blocktune.worker.output;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last few values of a curve, for {@code mean_of_last}. */
final class RecentValues {
    /** A point's line is kept only where an error may have to quote it. */
    record Value(double number, long line, @Nullable CurvePoint notFinite) {}

    private final int capacity;
    private final Deque<Value> values = new ArrayDeque<>();

    RecentValues(int capacity) {
        this.capacity = capacity;
    }

    /** With {@code replaces}, the point takes the place of the latest one. */
    void add(CurvePoint point, boolean replaces) {
        if (capacity == 0) {
            return;
        } else if (replaces) {
            values.removeLast();
        } else if (values.size() == capacity) {
            values.removeFirst();
        }
        double number = point.number();
        values.add(new Value(number, point.reading().line().number(), Double.isFinite(number) ? null : point));
    }

    List<Value> values() {
        return List.copyOf(values);
    }
}
