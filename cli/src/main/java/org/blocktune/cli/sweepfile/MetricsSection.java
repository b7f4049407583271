package org.blocktune.cli.sweepfile;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Objectives;
import org.blocktune.report.format.Formats;
import org.jspecify.annotations.Nullable;

/** Reads what a sweep optimizes: {@code metric} and {@code goal}, or {@code metrics}. */
final class MetricsSection {
    private static final String EXAMPLE = "{val_acc: maximize, latency_ms: minimize}";

    /** By name, the node that names the metric. */
    private final Map<String, KeyedNode> places = new LinkedHashMap<>();

    /** Those that the file gives. */
    private final Map<String, Goal> given = new LinkedHashMap<>();

    private final Section root;
    private final boolean several;

    MetricsSection(Section root) {
        this.root = root;
        several = root.find("metrics").isPresent();
        if (!several) {
            if (root.find("metric")
                    .filter(field -> !(field.node() instanceof YamlNode.Scalar))
                    .isPresent()) {
                throw root.at("metric").expected("one name. For several, write metrics: " + EXAMPLE);
            }
            String metric = root.find("metric").map(KeyedNode::name).orElse("loss");
            add(metric, root.at("metric"), root.find("goal").orElse(null));
            return;
        }
        for (String key : List.of("metric", "goal")) {
            if (root.find(key).isPresent()) {
                throw root.at(key)
                        .problem("`metrics` takes the place of `metric` and `goal`. Remove one or the other.");
            }
        }
        KeyedNode whole = root.at("metrics");
        if (whole.node() instanceof YamlNode.Mapping) {
            whole.entries(EXAMPLE)
                    .forEach((name, goal) -> add(name, goal, goal.node().isNull() ? null : goal));
        } else {
            whole.items()
                    .forEach(item -> add(
                            item.scalar("a metric's name, or a map such as " + EXAMPLE)
                                    .strip(),
                            item,
                            null));
        }
        if (places.isEmpty() || places.size() > Objectives.MAX_GOALS) {
            throw whole.problem("there are " + places.size() + " objectives. Give 1 to " + Objectives.MAX_GOALS
                    + ". A metric that only has to be good enough goes under `constraints`, as in size_mb <= 50.");
        }
    }

    List<String> names() {
        return List.copyOf(places.keySet());
    }

    /**
     * By metric, in order: the goal in the file; else the stored sweep's; else the one that the name implies. It also gives
     * the section its canonical spelling.
     */
    Map<String, Goal> goals(Supplier<Optional<SweepSettings>> earlier, List<String> warnings) {
        Map<String, Goal> goals = new LinkedHashMap<>();
        Map<String, String> words = new LinkedHashMap<>();
        places.forEach((metric, place) -> {
            Optional<Goal> implied = MetricGoals.of(metric);
            String key = several ? metric : "goal";
            Goal goal = Optional.ofNullable(given.get(metric))
                    .or(() -> earlier.get().map(launch -> launch.objectives().get(metric)))
                    .or(() -> implied)
                    .orElseThrow(() -> place.problem("the name " + KeyedNode.shown(metric)
                            + " does not say whether lower or higher is better. Add " + key + ": minimize or " + key
                            + ": maximize"));
            implied.filter(usual -> usual != goal)
                    .ifPresent(usual -> warnings.add(place.problem("this sweep's goal is to " + Formats.goal(goal) + " "
                                    + metric + ". If that is not meant, write " + key + ": " + Formats.goal(usual))
                            .getMessage()));
            goals.put(metric, goal);
            words.put(metric, Formats.goal(goal));
        });
        if (several) {
            root.keep("metrics", words);
        } else {
            words.forEach((metric, word) -> {
                root.keep("metric", metric);
                root.keep("goal", word);
            });
        }
        return Collections.unmodifiableMap(goals);
    }

    private void add(String metric, KeyedNode place, @Nullable KeyedNode goal) {
        if (several && (metric.isBlank() || metric.contains(",") || metric.contains(":"))) {
            throw place.problem(KeyedNode.shown(metric) + " is no metric's name. Write them as in " + EXAMPLE);
        } else if (places.put(metric, place) != null) {
            throw place.problem(KeyedNode.shown(metric) + " is listed twice. Remove one.");
        } else if (goal != null) {
            given.put(
                    metric,
                    goal.keyword("minimize min", "maximize max").equals("minimize") ? Goal.MINIMIZE : Goal.MAXIMIZE);
        }
    }
}
