package org.blocktune.cli.sweepfile;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.blocktune.model.objective.ObjectiveSpec.Config;
import org.blocktune.model.objective.ObjectiveSpec.ConfigLoader;
import org.jspecify.annotations.Nullable;

/** Reads {@code objective.config}: a file's path, or a map with that and more. */
final class ConfigSection {
    private static final String EXAMPLE = "{file: base.yaml, add: [optim.momentum]}";

    private ConfigSection() {}

    /** {@code inputs} are the names that a {@code when} or an expression uses. */
    static @Nullable Config read(Section objective, Set<String> inputs) {
        KeyedNode field = objective.find("config").orElse(null);
        if (field == null) {
            return null;
        }
        List<String> sorted = List.copyOf(new TreeSet<>(inputs));
        if (field.node() instanceof YamlNode.Scalar) {
            return new Config(objective.keep("config", path(field)), List.of(), ConfigLoader.AUTO, sorted);
        }
        if (field.node() instanceof YamlNode.Sequence) {
            throw field.expected("one file, as in config: base.yaml");
        }
        Section section = new Section(field, EXAMPLE).allow(List.of("file", "add", "loader"));
        String file = section.required("file", ConfigSection::path, "base.yaml");
        List<String> add = section.unlessDefault(
                "add", names -> names.items().stream().map(KeyedNode::name).toList(), List.<String>of());
        String loader =
                section.unlessDefault("loader", word -> word.keyword("auto", "omegaconf hydra", "plain"), "auto");
        objective.keep("config", section.canonical().size() == 1 ? file : section.canonical());
        return new Config(file, add, ConfigLoader.valueOf(loader.toUpperCase(Locale.ROOT)), sorted);
    }

    private static String path(KeyedNode field) {
        String path = field.name();
        if (path.replace("{folder}", "").matches("(?s).*\\{[\\w.-]+}.*")) {
            throw field.problem("all trials copy the same file, so its path takes no placeholder. Name one file.");
        }
        return path;
    }
}
