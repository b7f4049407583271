package org.blocktune.cli.sweepfile;

import static java.util.Map.entry;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.blocktune.model.Spelling;
import org.jspecify.annotations.Nullable;

/** A map whose keys Blocktune defines. It keeps each value that is read, and these together are its canonical spelling. */
final class Section {
    /** What other tuners, and people's first guesses, call these keys. */
    private static final Map<String, String> OTHER_NAMES = Map.ofEntries(
            entry("name", "label"),
            entry("direction", "goal"),
            entry("mode", "goal"),
            entry("parameters", "space"),
            entry("params", "space"),
            entry("param_space", "space"),
            entry("search_space", "space"),
            entry("sampler", "optimizer"),
            entry("method", "optimizer"),
            entry("algorithm", "optimizer"),
            entry("n_trials", "trials"),
            entry("num_trials", "trials"),
            entry("max_trials", "trials"),
            entry("num_samples", "trials"),
            entry("budget", "trials"),
            entry("timeout", "trial_timeout"),
            entry("pruner", "pruning"),
            entry("scheduler", "pruning"),
            entry("gpus", "gpus_per_rank"),
            entry("cmd", "command"),
            entry("program", "command"),
            entry("min", "low"),
            entry("lower", "low"),
            entry("max", "high"),
            entry("upper", "high"),
            entry("scale", "log"),
            entry("choices", "values"),
            entry("options", "values"));

    private static final Map<String, String> HOMES = Map.of(
            "command", "under 'objective'",
            "function", "under 'objective'",
            "class", "under 'objective'",
            "env", "under 'objective'",
            "workdir", "under 'objective'",
            "population", "under 'optimizer', with type: genetic",
            "generations", "under 'optimizer', with type: genetic",
            "blocks", "on the command line, as --blocks",
            "ranks", "on the command line, as --ranks",
            "out", "on the command line, as --out");

    private final KeyedNode whole;
    private final Map<String, KeyedNode> fields = new LinkedHashMap<>();
    private final Map<String, Object> canonical = new LinkedHashMap<>();

    Section(KeyedNode whole, String example) {
        this.whole = whole;
        whole.entries(example).forEach((written, field) -> {
            KeyedNode first = fields.putIfAbsent(Spelling.key(written), field);
            if (first != null) {
                throw new KeyedNode(whole.key(), field.node()).problem(KeyedNode.repeated(written, first.node()));
            }
        });
    }

    /** A section that may be written as its type alone, as in {@code optimizer: genetic}. */
    static Section typed(KeyedNode whole, String example) {
        if (whole.node() instanceof YamlNode.Scalar type) {
            Section section =
                    new Section(new KeyedNode(whole.key(), new YamlNode.Mapping(Map.of(), type.place())), example);
            section.fields.put("type", whole);
            return section;
        }
        return new Section(whole, example);
    }

    /** Refuses any other key. */
    Section allow(List<String> keys) {
        fields.forEach((key, field) -> {
            if (!keys.contains(key)) {
                throw field.problem("unknown key. " + advice(key, keys));
            }
        });
        return this;
    }

    private String advice(String key, List<String> keys) {
        String home = HOMES.get(key);
        if (home != null) {
            return "It belongs " + home + ".";
        }
        if (!whole.key().isEmpty() && RootSection.KEYS.contains(key)) {
            return "It belongs at the top level, with no indentation.";
        }
        if (whole.key().isEmpty() && key.equals("format")) {
            return "If this is a sweep's snapshot, go on with: blocktune resume";
        }
        if (key.contains(":")) {
            return "Put a space after the colon.";
        }
        if (key.matches("[0-9]+")) {
            return "A comma ends a value, so write numbers as 0.5 and 1000.";
        }
        return Optional.ofNullable(OTHER_NAMES.get(key))
                .filter(keys::contains)
                .or(() -> Spelling.nearest(key, keys))
                .map(near -> "Did you mean '" + near + "'?")
                .orElse("The keys here are " + String.join(", ", keys) + ".");
    }

    Optional<KeyedNode> find(String key) {
        return findEvenIfNull(key).filter(field -> !field.node().isNull());
    }

    /** For a key whose value may be null. */
    Optional<KeyedNode> findEvenIfNull(String key) {
        return Optional.ofNullable(fields.get(key));
    }

    /** The node that an error about a key points to: the key's own, or the section's if the key is not given. */
    KeyedNode at(String key) {
        return find(key).orElse(whole);
    }

    KeyedNode require(String key, String example) {
        return find(key)
                .orElseThrow(() -> whole.problem("'" + key + "' is missing. Add it, as in " + key + ": " + example));
    }

    <T> T required(String key, Function<KeyedNode, T> reader, String example) {
        return keep(key, reader.apply(require(key, example)));
    }

    <T> @Nullable T optional(String key, Function<KeyedNode, T> reader) {
        return find(key).map(field -> keep(key, reader.apply(field))).orElse(null);
    }

    /** Reads a key whose default is written into the canonical spelling. */
    <T> T withDefault(String key, Function<KeyedNode, T> reader, T fallback) {
        return keep(key, find(key).map(reader).orElse(fallback));
    }

    /** Reads a key whose default is left out of the canonical spelling. */
    <T> T unlessDefault(String key, Function<KeyedNode, T> reader, T fallback) {
        T value = find(key).map(reader).orElse(fallback);
        return value.equals(fallback) ? value : keep(key, value);
    }

    <T> T keep(String key, T value) {
        canonical.put(key, value);
        return value;
    }

    Map<String, Object> canonical() {
        return canonical;
    }
}
