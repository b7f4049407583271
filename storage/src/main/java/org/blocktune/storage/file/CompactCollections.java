package org.blocktune.storage.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.CollectionType;
import com.fasterxml.jackson.databind.type.MapType;
import java.io.IOException;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.blocktune.model.Json;
import org.jspecify.annotations.Nullable;

/**
 * Reads lists and small maps into immutable ones of their exact size. Jackson's {@code ArrayList} and {@code
 * LinkedHashMap} would be half of the memory that a sweep of many short trials takes.
 */
public final class CompactCollections extends BeanDeserializerModifier {
    public static final ObjectMapper MAPPER =
            Json.MAPPER.copy().registerModule(new SimpleModule().setDeserializerModifier(new CompactCollections()));

    private static final long serialVersionUID = 1L;
    /** A larger map stays a hash map, since {@link ArrayMap} searches its keys one by one. */
    private static final int LARGEST_ARRAY_MAP = 32;

    /** A map with the same entries in the same order. It is the given one if that is large. */
    @SuppressWarnings("unchecked") // An ArrayMap gives back only what it was given.
    public static <K, V> Map<K, V> copyOf(Map<K, V> map) {
        if (map.size() > LARGEST_ARRAY_MAP) {
            return map;
        }
        return map.isEmpty() ? Map.of() : (Map<K, V>) new ArrayMap(map);
    }

    @Override
    public JsonDeserializer<?> modifyCollectionDeserializer(
            DeserializationConfig config,
            CollectionType type,
            BeanDescription description,
            JsonDeserializer<?> standard) {
        return type.hasRawClass(ArrayList.class) || type.hasRawClass(List.class) ? new Copier(standard) : standard;
    }

    @Override
    public JsonDeserializer<?> modifyMapDeserializer(
            DeserializationConfig config, MapType type, BeanDescription description, JsonDeserializer<?> standard) {
        return type.hasRawClass(LinkedHashMap.class) || type.hasRawClass(Map.class) ? new Copier(standard) : standard;
    }

    private static final class Copier extends DelegatingDeserializer {
        private static final long serialVersionUID = 1L;

        Copier(JsonDeserializer<?> standard) {
            super(standard);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> standard) {
            return new Copier(standard);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            Object read = super.deserialize(parser, context);
            if (read instanceof Map<?, ?> map) {
                return copyOf(map);
            }
            return read instanceof List<?> list && !list.contains(null) ? List.copyOf(list) : read;
        }
    }

    /** Keeps the order of its keys, which {@link Map#copyOf} does not. */
    private static final class ArrayMap extends AbstractMap<Object, Object> {
        private final Object[] keysAndValues;

        ArrayMap(Map<?, ?> map) {
            keysAndValues = new Object[2 * map.size()];
            int at = 0;
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                keysAndValues[at++] = entry.getKey();
                keysAndValues[at++] = entry.getValue();
            }
        }

        @Override
        public @Nullable Object get(@Nullable Object key) {
            for (int at = 0; at < keysAndValues.length; at += 2) {
                if (keysAndValues[at].equals(key)) {
                    return keysAndValues[at + 1];
                }
            }
            return null;
        }

        @Override
        public Set<Entry<Object, Object>> entrySet() {
            return new AbstractSet<>() {
                @Override
                public int size() {
                    return keysAndValues.length / 2;
                }

                @Override
                public Iterator<Entry<Object, Object>> iterator() {
                    return new Iterator<>() {
                        private int at;

                        @Override
                        public boolean hasNext() {
                            return at < keysAndValues.length;
                        }

                        @Override
                        public Entry<Object, Object> next() {
                            if (!hasNext()) {
                                throw new NoSuchElementException();
                            }
                            at += 2;
                            return new SimpleImmutableEntry<>(keysAndValues[at - 2], keysAndValues[at - 1]);
                        }
                    };
                }
            };
        }
    }
}
