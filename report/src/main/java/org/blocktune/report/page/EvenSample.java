package org.blocktune.report.page;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Thins a list that is too long to draw. */
final class EvenSample {
    private EvenSample() {}

    /** At most {@code count} items, evenly spread, with the first and the last. */
    static <T> Stream<T> of(List<T> items, int count) {
        return items.size() <= count
                ? items.stream()
                : IntStream.range(0, count).mapToObj(i -> items.get((int) (i * (items.size() - 1L) / (count - 1))));
    }
}
