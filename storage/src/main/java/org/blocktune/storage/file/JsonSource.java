package org.blocktune.storage.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.blocktune.model.Json;

/**
 * A JSON document that can be parsed any number of times, so that its large arrays can be read an element at a time.
 * A pointer is a path of keys, such as {@code /event/snapshot/trials}.
 */
@FunctionalInterface
public interface JsonSource {
    /** A new parser at the document's start. The caller closes it before it asks for another. */
    JsonParser parser() throws IOException;

    /** Binds the whole document, without a tree. */
    default <T> T bind(ObjectMapper mapper, Class<T> type) throws IOException {
        try (JsonParser parser = parser()) {
            return mapper.readValue(parser, type);
        }
    }

    /** The document as a tree, in which the arrays at these pointers are empty. */
    default JsonNode tree(String... pointers) throws IOException {
        try (JsonParser parser = parser()) {
            parser.nextToken();
            return subtree(parser, "", List.of(pointers));
        }
    }

    /** Binds each element of the array at {@code pointer}; throws {@link IllegalArgumentException} if there is no array. */
    default <T> void forEach(String pointer, ObjectReader reader, Consumer<T> action) throws IOException {
        try (JsonParser parser = parser()) {
            parser.nextToken();
            for (String key : pointer.substring(1).split("/", -1)) {
                moveTo(parser, key);
            }
            if (!parser.isExpectedStartArrayToken()) {
                throw new IllegalArgumentException("`" + pointer.substring(1) + "` is not a list");
            }
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                action.accept(Objects.requireNonNull(reader.<T>readValue(parser)));
            }
        }
    }

    /** Moves from an object's start to the value of its {@code key}, or to the object's end if it has no such key. */
    private static void moveTo(JsonParser parser, String key) throws IOException {
        while (parser.nextFieldName() != null) {
            boolean found = parser.currentName().equals(key);
            parser.nextToken();
            if (found) {
                return;
            }
            parser.skipChildren();
        }
    }

    private static JsonNode subtree(JsonParser parser, String at, List<String> pointers) throws IOException {
        if (parser.isExpectedStartArrayToken() && pointers.contains(at)) {
            parser.skipChildren();
            return Json.MAPPER.createArrayNode();
        } else if (!parser.isExpectedStartObjectToken()
                || pointers.stream().noneMatch(pointer -> pointer.startsWith(at))) {
            return Json.MAPPER.readTree(parser);
        }
        ObjectNode object = Json.MAPPER.createObjectNode();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            parser.nextToken();
            object.set(key, subtree(parser, at + "/" + key, pointers));
        }
        return object;
    }
}
