package org.blocktune.cli.sweepfile;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A part of a sweep file. Scalars keep their spelling, since only their key says whether {@code 010} is a number. */
sealed interface YamlNode {
    /** Where it was written, as an error names it: a file and a line, or a flag. */
    String place();

    YamlNode at(String place);

    /** Whether it is YAML's null, which stands for a key that is not given. */
    default boolean isNull() {
        return false;
    }

    /** {@code tight} is for an item that follows its comma with no space, as the second does in {@code [1,024]}. */
    record Scalar(String text, boolean quoted, boolean tight, String place) implements YamlNode {
        private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

        Scalar(String text, boolean quoted, String place) {
            this(text, quoted, false, place);
        }

        @Override
        public YamlNode at(String place) {
            return new Scalar(text, quoted, tight, place);
        }

        @Override
        public boolean isNull() {
            return !quoted && NULLS.contains(text);
        }
    }

    record Sequence(List<YamlNode> items, String place) implements YamlNode {
        @Override
        public YamlNode at(String place) {
            return new Sequence(items, place);
        }
    }

    record Mapping(Map<String, YamlNode> entries, String place) implements YamlNode {
        @Override
        public YamlNode at(String place) {
            return new Mapping(entries, place);
        }
    }

    static YamlNode of(JsonNode json, String place) {
        if (json.isArray()) {
            return new Sequence(json.valueStream().map(item -> of(item, place)).toList(), place);
        }
        if (json.isObject()) {
            Map<String, YamlNode> entries = new LinkedHashMap<>();
            json.forEachEntry((key, value) -> entries.put(key, of(value, place)));
            return new Mapping(entries, place);
        }
        return new Scalar(json.asText(), json.isTextual(), place);
    }
}
