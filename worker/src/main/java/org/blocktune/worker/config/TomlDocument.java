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
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;
import org.tomlj.TomlValue;
import org.tomlj.TomlVersion;
import org.tomlj.TomlWriteOptions;

/** A TOML file. TomlJ writes back the text of all that is not edited. TOML has no null, so null removes the key. */
final class TomlDocument implements Document {
    /** Python reads numbers that TomlJ refuses as out of range. While it has the file, they are text with this prefix. */
    private static final String NUMBER_MARK = "blocktune-number-out-of-range:";

    private static final int MOST_PASSES = 100;

    private final String text;
    private final Node root;

    private record Node(Shape shape, Map<String, Node> children, String text) implements KeyTree {
        static Node of(Object value) {
            Map<String, Node> children = new LinkedHashMap<>();
            if (value instanceof TomlTable table) {
                table.entrySet().forEach(entry -> children.put(entry.getKey(), of(entry.getValue())));
                return new Node(Shape.MAP, children, "");
            }
            if (value instanceof TomlArray array) {
                for (int i = 0; i < array.size(); i++) {
                    children.put(Integer.toString(i), of(array.get(i)));
                }
                return new Node(Shape.LIST, children, "");
            }
            return new Node(Shape.SCALAR, children, value.toString());
        }
    }

    TomlDocument(String written) {
        String marked = written;
        TomlParseResult parsed = parse(marked);
        for (int pass = 0; parsed.hasErrors(); pass++) {
            TomlParseError error = parsed.errors().get(0);
            if (pass == MOST_PASSES || !String.valueOf(error.getMessage()).matches("\\w+ is too (large|small)")) {
                throw new SyntaxException(
                        error.position().line(),
                        "this is not valid TOML (" + error.getMessage()
                                + "). Write each key once, as key = value, with quotes around text");
            }
            marked = withMarkedNumber(marked, error.position());
            parsed = parse(marked);
        }
        text = marked;
        root = Node.of(parsed);
    }

    @Override
    public KeyTree root() {
        return root;
    }

    @Override
    public String with(Map<List<String>, Object> values) {
        TomlParseResult copy = parse(text);
        values.forEach((path, value) -> set(copy, path, value));
        return copy.toToml(TomlWriteOptions.defaults().withLineSeparator("\n"))
                .replaceAll("\"" + NUMBER_MARK + "([^\"]*)\"", "$1");
    }

    private static TomlParseResult parse(String text) {
        return Toml.parse(text, TomlParseOptions.defaults().withMaxNestingDepth(ConfigFile.MAX_DEPTH));
    }

    private static String withMarkedNumber(String text, TomlPosition position) {
        int lineStart = text.lines()
                .limit(position.line() - 1L)
                .mapToInt(line -> line.length() + 1)
                .sum();
        int start = text.offsetByCodePoints(lineStart, position.column() - 1);
        return text.substring(0, start) + text.substring(start).replaceFirst("^[-+\\w.]+", "\"" + NUMBER_MARK + "$0\"");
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
