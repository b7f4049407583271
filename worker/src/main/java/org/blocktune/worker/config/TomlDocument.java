package org.blocktune.worker.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.blocktune.model.BadInputException;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.worker.value.ValueText;
import org.tomlj.MutableTomlArray;
import org.tomlj.MutableTomlTable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseOptions;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlTable;
import org.tomlj.TomlValue;
import org.tomlj.TomlVersion;
import org.tomlj.TomlWriteOptions;

/** A TOML file. TomlJ writes back the text of all that is not edited. TOML has no null, so null removes the key. */
final class TomlDocument implements Document {
    private final String text;
    private final Node root;

    private record Node(Object value) implements KeyTree {
        @Override
        public Shape shape() {
            return value instanceof TomlTable ? Shape.MAP : value instanceof TomlArray ? Shape.LIST : Shape.SCALAR;
        }

        @Override
        public Map<String, Node> children() {
            Map<String, Node> children = new LinkedHashMap<>();
            if (value instanceof TomlTable table) {
                table.entrySet().forEach(entry -> children.put(entry.getKey(), new Node(entry.getValue())));
            } else if (value instanceof TomlArray array) {
                for (int i = 0; i < array.size(); i++) {
                    children.put(Integer.toString(i), new Node(array.get(i)));
                }
            }
            return children;
        }

        @Override
        public String text() {
            return shape() == Shape.SCALAR ? value.toString() : "";
        }
    }

    TomlDocument(String text) {
        this.text = text;
        root = new Node(parse());
    }

    @Override
    public KeyTree root() {
        return root;
    }

    @Override
    public String with(Map<List<String>, Object> values) {
        TomlParseResult copy = parse();
        values.forEach((path, value) -> set(copy, path, value));
        return copy.toToml(TomlWriteOptions.defaults().withLineSeparator("\n"));
    }

    private TomlParseResult parse() {
        TomlParseResult parsed =
                Toml.parse(text, TomlParseOptions.defaults().withMaxNestingDepth(ConfigFile.MAX_DEPTH));
        if (parsed.hasErrors()) {
            TomlParseError error = parsed.errors().get(0);
            throw new SyntaxException(
                    error.position().line(),
                    "this is not valid TOML (" + error.getMessage()
                            + "). Write each key once, as key = value, with quotes around text");
        }
        return parsed;
    }

    private static void set(MutableTomlTable file, List<String> path, Object value) {
        Object parent = file;
        for (String key : path.subList(0, path.size() - 1)) {
            if (parent instanceof MutableTomlTable table) {
                parent = table.contains(List.of(key))
                        ? Objects.requireNonNull(table.get(List.of(key)))
                        : table.getOrCreateTable(List.of(key));
            } else {
                parent = ((TomlArray) parent).get(Integer.parseInt(key));
            }
        }
        String key = path.get(path.size() - 1);
        if (value instanceof NullValue && parent instanceof MutableTomlTable table) {
            table.remove(List.of(key));
            return;
        }
        if (ValueText.scalars(value).anyMatch(NullValue.class::isInstance)) {
            throw new BadInputException(String.join(".", path)
                    + " would put null in a list, and TOML has no null. Choose another value, or a YAML or JSON file");
        }
        TomlValue written = TomlValue.parse(ValueText.yaml(value), TomlVersion.V1_0_0);
        if (parent instanceof MutableTomlTable table) {
            table.set(List.of(key), written);
        } else {
            ((MutableTomlArray) parent).set(Integer.parseInt(key), written);
        }
    }
}
