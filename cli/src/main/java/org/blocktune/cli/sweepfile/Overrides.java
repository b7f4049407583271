package org.blocktune.cli.sweepfile;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.blocktune.model.Spelling;

/** Lays the command line's settings over the file's tree, before anything is checked. */
final class Overrides {
    /** The sections that may be written as their type alone. */
    private static final Set<String> TYPED = Set.of("optimizer", "pruning");

    private Overrides() {}

    static YamlNode apply(YamlNode file, List<Setting> settings) {
        YamlNode root = file;
        for (Setting setting : settings) {
            YamlNode value = YamlReader.read(setting.value(), line -> setting.flag());
            List<String> steps = List.of(setting.key().split("\\.", -1));
            if (steps.contains("") || steps.size() > YamlReader.MAX_DEPTH) {
                throw KeyedNode.problem(
                        setting.flag(), KeyedNode.shown(setting.key()) + " is no key. Write one as space.lr.low");
            }
            root = set(root, List.of(), steps, value);
        }
        return root;
    }

    /** Whether a setting gives this dotted key. */
    static boolean give(List<Setting> settings, String key) {
        return settings.stream().anyMatch(setting -> Spelling.key(setting.key()).equals(key));
    }

    /** A copy of {@code node}, which lies at {@code path}, with the value at {@code steps} below it. */
    private static YamlNode set(YamlNode node, List<String> path, List<String> steps, YamlNode value) {
        if (steps.isEmpty()) {
            return value;
        }
        Map<String, YamlNode> entries = entries(node, path, value);
        boolean builtIn = !hasUserKeys(path);
        int taken = builtIn ? 1 : nameLength(path, steps, entries.keySet());
        String name = String.join(".", steps.subList(0, taken));
        String normalized = builtIn ? Spelling.key(name) : name;
        String key = entries.keySet().stream()
                .filter(written -> builtIn && Spelling.key(written).equals(normalized))
                .findFirst()
                .orElse(name);
        List<String> below = new ArrayList<>(path);
        below.add(normalized);
        YamlNode old = entries.getOrDefault(key, new YamlNode.Scalar("", false, value.place()));
        YamlNode changed = set(old, below, steps.subList(taken, steps.size()), value);
        // A key that Blocktune defines stays, as null, so that a misspelt one is still refused.
        if (changed.isNull() && !builtIn) {
            entries.remove(key);
        } else {
            entries.put(key, changed);
        }
        return new YamlNode.Mapping(entries, node.place());
    }

    private static Map<String, YamlNode> entries(YamlNode node, List<String> path, YamlNode value) {
        Map<String, YamlNode> entries = new LinkedHashMap<>();
        if (node instanceof YamlNode.Mapping map) {
            entries.putAll(map.entries());
        } else if (node instanceof YamlNode.Sequence
                && path.size() == 2
                && path.get(0).equals("space")) {
            entries.put("values", node);
        } else if (!node.isNull() && path.size() == 1 && TYPED.contains(path.get(0))) {
            entries.put("type", node);
        } else if (!node.isNull()) {
            throw KeyedNode.problem(value.place(), String.join(".", path) + " has no keys. Set it whole.");
        }
        return entries;
    }

    /** Whether the keys at a path are names that the user chose. They match exactly, and may have dots in them. */
    private static boolean hasUserKeys(List<String> path) {
        return path.equals(List.of("space"))
                || path.equals(List.of("derived"))
                || (path.size() == 3 && path.get(0).equals("space"))
                || (path.size() >= 2 && path.get(0).equals("objective"));
    }

    /** How many steps make one name, such as the parameter {@code model.lr}. */
    private static int nameLength(List<String> path, List<String> steps, Set<String> known) {
        for (int length = steps.size(); length > 0; length--) {
            if (known.contains(String.join(".", steps.subList(0, length)))) {
                return length;
            }
        }
        if (!path.get(0).equals("space")) {
            return path.get(0).equals("derived") ? steps.size() : 1;
        }
        int length = 1;
        while (length < steps.size() && !ParameterSection.KEYS.contains(steps.get(length))) {
            length++;
        }
        return length;
    }
}
