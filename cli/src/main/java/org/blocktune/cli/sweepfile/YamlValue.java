package org.blocktune.cli.sweepfile;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.blocktune.model.BadInputException;
import org.blocktune.model.secret.Secrets;

/** A part of another tool's YAML or JSON file, read with a sweep file's encodings, limits and error messages. */
public final class YamlValue {
    private final KeyedNode field;

    private YamlValue(KeyedNode field) {
        this.field = field;
    }

    public static YamlValue read(Path file) {
        String text = SweepFileText.read(file);
        try {
            return new YamlValue(new KeyedNode("", YamlReader.read(text, line -> file + ":" + line)));
        } catch (BadInputException e) {
            throw Secrets.redactorOf(text).redact(e);
        }
    }

    /** Dotted, and empty for the whole file. */
    public String key() {
        return field.key();
    }

    public boolean isNull() {
        return field.node().isNull();
    }

    public boolean isMap() {
        return field.node() instanceof YamlNode.Mapping;
    }

    public boolean isList() {
        return field.node() instanceof YamlNode.Sequence;
    }

    public boolean isQuoted() {
        return field.node() instanceof YamlNode.Scalar scalar && scalar.quoted();
    }

    /** A scalar as it was written. */
    public String text() {
        return field.text();
    }

    /** A finite number, in quotes or not. */
    public double real() {
        return field.real();
    }

    public int atLeast(int least) {
        return field.atLeast(least);
    }

    /** One of some words, in any letter case. Each option is a word and then its other spellings, split by spaces. */
    public String keyword(String... options) {
        return field.keyword(options);
    }

    /** The items of a list. One thing alone is a list of one. */
    public List<YamlValue> items() {
        return field.items().stream().map(YamlValue::new).toList();
    }

    /** The entries of a map, in a new map of the caller's own. */
    public Map<String, YamlValue> entries(String example) {
        Map<String, YamlValue> entries = new LinkedHashMap<>();
        field.entries(example).forEach((name, child) -> entries.put(name, new YamlValue(child)));
        return entries;
    }

    /** An error that names the file, the line and the key. */
    public BadInputException problem(String message) {
        return field.problem(message);
    }

    public BadInputException expected(String wanted) {
        return field.expected(wanted);
    }
}
