package org.blocktune.cli.sweepfile;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.worker.command.ReadPaths;
import org.blocktune.worker.output.UserPattern;

/** Reads the keys that say how a trial's metrics are read: those of {@code objective}, and {@code record}. */
final class ReadingSection {
    static final List<String> KEYS = List.of("read", "step", "pattern", "reduce", "restarts");

    private static final String MEAN_OF_LAST = "mean_of_last";
    private static final int LONGEST_MEAN = 10_000;
    private static final int MOST_PATHS = 100;
    private static final int MOST_RECORDED = 100;

    private ReadingSection() {}

    static ObjectiveSpec.ReadingRules rules(Section objective) {
        List<String> files = objective.unlessDefault("read", ReadingSection::paths, List.<String>of());
        String step = objective.optional("step", KeyedNode::name);
        String pattern = objective.optional("pattern", KeyedNode::text);
        if (pattern != null && !files.isEmpty()) {
            throw objective
                    .at("pattern")
                    .problem(
                            "it finds the metric in the output, but with 'read' the metric comes from files. Remove one.");
        } else if (pattern != null) {
            objective.at("pattern").locateErrors(() -> UserPattern.compile(pattern));
        }
        Object reduce = objective.unlessDefault("reduce", ReadingSection::reduce, "last");
        String restarts = objective.unlessDefault("restarts", field -> field.keyword("auto", "mean", "last"), "auto");
        return new ObjectiveSpec.ReadingRules(
                files,
                step,
                pattern,
                reduce.equals("best"),
                reduce instanceof Map<?, ?> map && map.get(MEAN_OF_LAST) instanceof Integer count ? count : 0,
                ObjectiveSpec.Restarts.valueOf(restarts.toUpperCase(Locale.ROOT)));
    }

    static void checkPlaceholders(Section objective, List<String> parameters) {
        eachPath(objective).forEach(path -> path.check(() -> ReadPaths.checkTemplate(path.name(), parameters)));
    }

    static void checkRunnable(Section objective, ObjectiveSpec.Command command, List<String> parameters) {
        eachPath(objective).forEach(path -> path.check(() -> ReadPaths.checkOwn(command, path.name(), parameters)));
    }

    /** Reads {@code record} into the canonical spelling, from which the sweep and its settings give it. */
    static void readRecord(Section root) {
        root.unlessDefault("record", ReadingSection::recorded, List.<String>of());
    }

    static List<String> recordedIn(Section root) {
        return root.find("record").map(ReadingSection::recorded).orElse(List.of());
    }

    private static List<KeyedNode> eachPath(Section objective) {
        return objective.find("read").map(KeyedNode::items).orElse(List.of());
    }

    private static List<String> paths(KeyedNode field) {
        List<KeyedNode> items = field.items();
        if (items.isEmpty() || items.size() > MOST_PATHS) {
            throw field.problem("give from 1 to " + MOST_PATHS + " paths, such as \"{trial_dir}/metrics.csv\".");
        }
        items.forEach(item -> item.scalar("a path, in quotes if it starts with a placeholder"));
        return items.stream().map(KeyedNode::name).distinct().toList();
    }

    private static Object reduce(KeyedNode field) {
        String example = "{" + MEAN_OF_LAST + ": 5}";
        if (!(field.node() instanceof YamlNode.Mapping)) {
            if (field.scalar("last, best or " + example)
                    .toLowerCase(Locale.ROOT)
                    .contains("mean")) {
                throw field.expected("last, best or, with the braces, " + example);
            }
            return field.keyword("last", "best");
        }
        KeyedNode count =
                new Section(field, example).allow(List.of(MEAN_OF_LAST)).require(MEAN_OF_LAST, "5");
        long values = count.whole();
        if (values < 1 || values > LONGEST_MEAN) {
            throw count.expected("a whole number from 1 to " + LONGEST_MEAN);
        }
        return Map.of(MEAN_OF_LAST, (int) values);
    }

    private static List<String> recorded(KeyedNode field) {
        List<KeyedNode> items = field.items();
        if (items.size() > MOST_RECORDED) {
            throw field.problem("it has " + items.size() + " names. Give at most " + MOST_RECORDED + ".");
        }
        for (KeyedNode item : items) {
            if (item.scalar("a list of names, such as [test_acc]").contains(",")
                    && field.node() instanceof YamlNode.Scalar) {
                throw item.expected("a list in brackets, such as [test_acc, test_loss]");
            }
        }
        return items.stream().map(KeyedNode::name).distinct().toList();
    }
}
