package org.blocktune.cli.importing.optuna;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.PythonValues;
import org.blocktune.cli.importing.optuna.Study.State;
import org.blocktune.cli.importing.optuna.Study.Trial;
import org.blocktune.cli.writing.YamlText;
import org.blocktune.model.Json;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.blocktune.optimizer.space.SpaceException;
import org.blocktune.report.format.Formats;

/** Gives each trial of a study its counterpart, in {@code warm_start} or {@code first}, or lists it as left out. */
final class StudyResults {
    private final Study study;
    private final StudyMetrics metrics;
    private final Space space;
    private final ImportDraft draft;

    StudyResults(Study study, StudyMetrics metrics, Space space, ImportDraft draft) {
        this.study = study;
        this.metrics = metrics;
        this.space = space;
        this.draft = draft;
    }

    /** Writes the complete trials to a file of this name, as a sweep's history. */
    void writeWarmStart(String file) {
        List<Trial> results = new ArrayList<>(study.inState(State.COMPLETE));
        leaveOut(
                results,
                trial -> metrics.tuned().keySet().stream()
                        .anyMatch(name ->
                                !Double.isFinite(value(trial, metrics.names().indexOf(name)))),
                "with an infinite value");
        leaveOut(results, trial -> trial.params.isEmpty(), "with no parameters");
        if (study.trials.stream().anyMatch(trial -> trial.systemAttributes.containsKey("constraints"))) {
            draft.differs("The sampler's constraints_func has no counterpart: the study stores its values, and not its"
                    + " rule. Write the rule, on parameters or on metrics, under constraints.");
            leaveOut(results, StudyResults::breaksConstraint, "that broke a constraint");
        }
        list(
                study.inState(State.PRUNED),
                "that Optuna pruned",
                " A value from an early step does not compare with a last one.");
        list(study.inState(State.FAIL), "that failed", "");
        list(study.inState(State.RUNNING), "still marked as running", "");
        Predicate<Point> isNear = Optimizers.canLearnFrom(space);
        List<Trial> outside = results.stream()
                .filter(trial -> !isNear.test(new Point(params(trial))))
                .toList();
        if (!outside.isEmpty()) {
            draft.differs("Kept in " + file + ", but too far outside the space to be used unless you widen it: "
                    + numbered(outside, "") + ".");
        }
        if (!results.isEmpty()) {
            draft.addFile(file, history(results));
        }
        if (results.size() == outside.size()) {
            draft.differs("The study has no result to go on from, so the sweep has no warm_start.");
            return;
        }
        String used = Formats.count(results.size() - outside.size(), "result") + " of the study";
        draft.set(
                "warm_start",
                List.of(file),
                used + ". They guide the search, use no budget, and never become the best.");
        Trial best = results.stream()
                .reduce((one, other) ->
                        metrics.goal().prefers(value(other, metrics.index()), value(one, metrics.index()))
                                ? other
                                : one)
                .orElseThrow();
        draft.summarize("Wrote " + file + ": the search goes on from " + used + ". Its best "
                + (metrics.tuned().size() > 1 ? "in the first objective " : "") + "was trial " + best.number + ", with "
                + metrics.name() + " " + Formats.number(value(best, metrics.index())) + ".");
    }

    /** An enqueued trial keeps its values in an attribute until it runs. */
    void writeFirst() {
        Set<Map<String, Object>> points = new LinkedHashSet<>();
        for (Trial trial : study.inState(State.WAITING)) {
            Map<String, Object> fixed = params(trial);
            attribute(trial, "fixed_params").forEachEntry((name, value) -> fixed.put(name, Distribution.choice(value)));
            pointOf(trial, fixed).map(Point::values).ifPresent(points::add);
        }
        if (!points.isEmpty()) {
            draft.setList("first", List.copyOf(points), "The trials that were waiting in the study's queue.");
        }
    }

    /** Optuna draws the values that an enqueued trial lacks, and a point of {@code first} must have them all. */
    private Optional<Point> pointOf(Trial trial, Map<String, Object> fixed) {
        String leftOut = "Left out: the waiting trial " + trial.number + ", " + YamlText.value(fixed) + ", ";
        Point point;
        try {
            point = space.point(
                    parameter -> parameter.normalize(fixed.getOrDefault(parameter.name(), parameter.quantile(0))));
        } catch (SpaceException e) {
            draft.differs(leftOut + "whose " + e.parameter() + " is outside the space.");
            return Optional.empty();
        }
        List<String> missing = point.values().keySet().stream()
                .filter(name -> !fixed.containsKey(name))
                .toList();
        if (!missing.isEmpty()) {
            draft.differs(
                    leftOut + "which lacks " + ImportDraft.some(missing) + ". To run it, complete it under first.");
            return Optional.empty();
        }
        if (!space.allows(point)) {
            draft.differs(leftOut + "which breaks a constraint.");
            return Optional.empty();
        }
        List<String> unused =
                fixed.keySet().stream().filter(name -> !point.has(name)).toList();
        if (!unused.isEmpty()) {
            draft.differs("The waiting trial " + trial.number + " runs without " + ImportDraft.some(unused)
                    + ", which its point does not have.");
        }
        return Optional.of(point);
    }

    private void leaveOut(List<Trial> results, Predicate<Trial> test, String which) {
        list(results.stream().filter(test).toList(), which, "");
        results.removeIf(test);
    }

    private void list(List<Trial> trials, String which, String reason) {
        if (!trials.isEmpty()) {
            draft.differs("Left out: " + numbered(trials, " " + which) + "." + reason);
        }
    }

    private static String numbered(List<Trial> trials, String which) {
        return Formats.count(trials.size(), "trial") + which + " (" + (trials.size() == 1 ? "number " : "numbers ")
                + ImportDraft.some(trials.stream().map(trial -> trial.number).toList()) + ")";
    }

    /** Optuna takes a constraint as met where its value is 0 or less. */
    private static boolean breaksConstraint(Trial trial) {
        return attribute(trial, "constraints").valueStream().anyMatch(value -> !(value.asDouble() <= 0));
    }

    private static JsonNode attribute(Trial trial, String name) {
        return trial.systemAttributes.getOrDefault(name, Json.MAPPER.missingNode());
    }

    private static double value(Trial trial, int objective) {
        return objective < trial.values.size() ? trial.values.get(objective) : Double.NaN;
    }

    private static Map<String, Object> params(Trial trial) {
        Map<String, Object> params = new LinkedHashMap<>();
        trial.params.forEach((name, suggestion) -> params.put(name, suggestion.value()));
        return params;
    }

    /** One trial a line. */
    private String history(List<Trial> results) {
        Map<String, Object> head = new LinkedHashMap<>();
        head.put("format", 1);
        head.put("label", study.name);
        head.put("metric", metrics.name());
        head.put("goal", Formats.goal(metrics.goal()));
        head.put("parameters", space.names());
        return results.stream()
                .map(this::entry)
                .map(PythonValues::json)
                .collect(Collectors.joining(
                        ",\n", PythonValues.json(head).replaceFirst("}$", ",\"trials\":[\n"), "\n]}\n"));
    }

    private Map<String, Object> entry(Trial trial) {
        Map<String, Double> others = new LinkedHashMap<>();
        trial.userAttributes.forEach(
                (name, value) -> others.put(name, value.isNumber() ? value.doubleValue() : Double.NaN));
        IntStream.range(0, metrics.names().size())
                .forEach(objective -> others.put(metrics.names().get(objective), value(trial, objective)));
        others.remove(metrics.name());
        others.values().removeIf(value -> !Double.isFinite(value));
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("id", trial.number);
        entry.put("state", "complete");
        entry.put("value", value(trial, metrics.index()));
        entry.put("params", params(trial));
        entry.put("metrics", others);
        return entry;
    }
}
