package org.blocktune.worker.metricfile;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.blocktune.model.attempt.Split;
import org.jspecify.annotations.Nullable;

/**
 * One value of a name in a file. A stored format.
 *
 * @param epoch the epoch, or what {@code objective.step} names; NaN for none
 * @param step the global step; NaN for none
 * @param text what stands there, if that is not a number
 * @param fold -1 for none
 * @param line 0 for none
 * @param gap how many rows of its kind had no value, between the last value and this one
 * @param others the other finite values of its step
 */
record FilePoint(
        double epoch,
        double step,
        double value,
        @Nullable String text,
        Split split,
        int fold,
        long line,
        int gap,
        Map<String, Double> others) {

    boolean hasPosition() {
        return !Double.isNaN(epoch) || !Double.isNaN(step);
    }

    /** What trials are compared by. The global step depends on the batch size, so the epoch goes first. */
    double counter() {
        return Double.isNaN(epoch) ? step : epoch;
    }

    /** Compares the places in training, by the counters that both have. */
    int comparePosition(FilePoint other) {
        int byEpoch = compare(epoch, other.epoch);
        return byEpoch != 0 ? byEpoch : compare(step, other.step);
    }

    /** The same at a float's precision, which is all that an event file has. */
    boolean repeats(FilePoint other) {
        return comparePosition(other) == 0 && Float.compare((float) value, (float) other.value) == 0;
    }

    FilePoint withoutOthers() {
        return new FilePoint(epoch, step, value, text, split, fold, line, gap, Map.of());
    }

    /** Whether the shorter list is the start of the longer. */
    static boolean agree(List<FilePoint> some, List<FilePoint> others) {
        return IntStream.range(0, Math.min(some.size(), others.size()))
                .allMatch(i -> some.get(i).repeats(others.get(i)));
    }

    /** The points that stay when training goes on from {@code next}. */
    static List<FilePoint> before(FilePoint next, List<FilePoint> points) {
        int end = points.size();
        while (end > 0 && points.get(end - 1).comparePosition(next) >= 0) {
            end--;
        }
        return points.subList(0, end);
    }

    private static int compare(double one, double other) {
        return one < other ? -1 : one > other ? 1 : 0;
    }
}
