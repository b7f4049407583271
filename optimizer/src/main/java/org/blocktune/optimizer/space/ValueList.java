package org.blocktune.optimizer.space;

import java.util.AbstractList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable list of a choice's or a condition's values, which finds a value in constant time. */
final class ValueList extends AbstractList<Object> implements RandomAccess {
    private final List<Object> values;
    private final Map<Object, Integer> indices = new HashMap<>();
    private final boolean allNumbers;
    private final int[] indexAtRank;
    private final int[] rankOfIndex;

    ValueList(List<Object> values) {
        this.values = List.copyOf(values);
        for (int i = 0; i < this.values.size(); i++) {
            indices.putIfAbsent(this.values.get(i), i);
        }
        allNumbers = values.stream().allMatch(Number.class::isInstance);
        Comparator<Integer> order = allNumbers
                ? Comparator.comparingDouble(index -> ((Number) this.values.get(index)).doubleValue())
                : Comparator.naturalOrder();
        indexAtRank = IntStream.range(0, values.size())
                .boxed()
                .sorted(order)
                .mapToInt(Integer::intValue)
                .toArray();
        rankOfIndex = new int[indexAtRank.length];
        for (int rank = 0; rank < indexAtRank.length; rank++) {
            rankOfIndex[indexAtRank[rank]] = rank;
        }
    }

    /** A value's place from the smallest, where all are numbers; otherwise its index. */
    int rankOf(int index) {
        return rankOfIndex[index];
    }

    /** The inverse of {@link #rankOf}. */
    int indexAtRank(int rank) {
        return indexAtRank[rank];
    }

    /**
     * The fractional rank of a number that is not listed, from the two listed ones around it, or nearest to it. Most
     * lists of positive numbers grow by factors, so those are compared by their logs. NaN unless two or more numbers,
     * and nothing else, are listed.
     */
    double interpolatedRank(double x) {
        if (!allNumbers || size() < 2) {
            return Double.NaN;
        }
        int below = 0;
        int above = size() - 1;
        while (above - below > 1) {
            int middle = (below + above) >>> 1;
            if (numberAtRank(middle) <= x) {
                below = middle;
            } else {
                above = middle;
            }
        }
        double low = numberAtRank(below);
        return below + new Scale(low, numberAtRank(above), low > 0 && x > 0).toUnit(x);
    }

    private double numberAtRank(int rank) {
        return ((Number) values.get(indexAtRank[rank])).doubleValue();
    }

    @Override
    public Object get(int index) {
        return values.get(index);
    }

    @Override
    public int size() {
        return values.size();
    }

    @Override
    public int indexOf(@Nullable Object value) {
        return indices.getOrDefault(value, -1);
    }

    @Override
    public boolean contains(@Nullable Object value) {
        return indices.containsKey(value);
    }
}
