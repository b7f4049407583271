package org.blocktune.optimizer.space;

import java.util.AbstractList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** An immutable list of a choice's or a condition's values, which finds a value in constant time. */
final class ValueList extends AbstractList<Object> implements RandomAccess {
    private final List<Object> values;
    private final Map<Object, Integer> indices = new HashMap<>();

    ValueList(List<Object> values) {
        this.values = List.copyOf(values);
        for (int i = 0; i < this.values.size(); i++) {
            indices.putIfAbsent(this.values.get(i), i);
        }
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
