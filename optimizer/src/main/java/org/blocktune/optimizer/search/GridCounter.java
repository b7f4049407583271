package org.blocktune.optimizer.search;

import java.math.BigInteger;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.optimizer.space.Parameter;

/**
 * Counts a grid's points without listing them. Groups of parameters that no condition links are counted apart and
 * multiplied. Within a group, the count is a sum over the values of one parent, and values that activate the same
 * children share one term.
 *
 * <p>A {@link BitSet} here holds the indices of the parameters that have no value yet, and that may still be active.
 */
final class GridCounter {
    private final List<Parameter> parameters;
    private final long[] sizes;
    private final BitSet[] parents;
    private final BitSet[] children;
    private final Map<BitSet, BigInteger> counted = new HashMap<>();

    GridCounter(Grid grid) {
        parameters = grid.space().parameters();
        sizes = parameters.stream()
                .mapToLong(parameter -> grid.axis(parameter).size())
                .toArray();
        parents = Stream.generate(BitSet::new).limit(sizes.length).toArray(BitSet[]::new);
        children = Stream.generate(BitSet::new).limit(sizes.length).toArray(BitSet[]::new);
        List<String> names = grid.space().names();
        for (int child = 0; child < sizes.length; child++) {
            for (String parent : parameters.get(child).conditions().keySet()) {
                parents[child].set(names.indexOf(parent));
                children[names.indexOf(parent)].set(child);
            }
        }
    }

    BigInteger count() {
        BitSet all = new BitSet();
        all.set(0, sizes.length);
        return count(all);
    }

    /** Empties {@code open}. */
    private BigInteger count(BitSet open) {
        BigInteger product = BigInteger.ONE;
        while (!open.isEmpty()) {
            BitSet group = new BitSet();
            move(open.nextSetBit(0), open, group, List.of(parents, children));
            BigInteger count = counted.get(group);
            if (count == null) {
                count = countGroup(group);
                counted.put(group, count);
            }
            product = product.multiply(count);
        }
        return product;
    }

    private BigInteger countGroup(BitSet group) {
        // Deciding the parent of most children first splits the group soonest.
        int parent = group.stream()
                .filter(j -> !parents[j].intersects(group))
                .boxed()
                .max(Comparator.comparingInt(j -> children[j].cardinality()))
                .orElseThrow();
        BigInteger sum = BigInteger.ZERO;
        for (Map.Entry<BitSet, Long> term : valuesByActiveChildren(parent).entrySet()) {
            BitSet rest = (BitSet) group.clone();
            rest.clear(parent);
            children[parent].stream()
                    .filter(child -> !term.getKey().get(child))
                    .forEach(child -> move(child, rest, new BitSet(), List.<BitSet[]>of(children)));
            sum = sum.add(count(rest).multiply(BigInteger.valueOf(term.getValue())));
        }
        return sum;
    }

    /** For each set of children, how many of the parent's values meet the conditions of exactly those. */
    private Map<BitSet, Long> valuesByActiveChildren(int parent) {
        String name = parameters.get(parent).name();
        Map<Object, BitSet> active = new HashMap<>();
        children[parent].stream().forEach(child -> {
            for (Object value : parameters.get(child).conditions().getOrDefault(name, List.of())) {
                active.computeIfAbsent(value, unused -> new BitSet()).set(child);
            }
        });
        Map<BitSet, Long> counts = new HashMap<>();
        active.values().forEach(set -> counts.merge(set, 1L, Long::sum));
        if (sizes[parent] > active.size()) {
            counts.put(new BitSet(), sizes[parent] - active.size());
        }
        return counts;
    }

    /** Moves a parameter from one set to the other, with all in the first set that the links lead to from it. */
    private static void move(int j, BitSet from, BitSet to, List<BitSet[]> links) {
        if (!from.get(j)) {
            return;
        }
        from.clear(j);
        to.set(j);
        for (BitSet[] link : links) {
            for (int next = link[j].nextSetBit(0); next >= 0; next = link[j].nextSetBit(next + 1)) {
                move(next, from, to, links);
            }
        }
    }
}
