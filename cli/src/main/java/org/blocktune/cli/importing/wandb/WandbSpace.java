package org.blocktune.cli.importing.wandb;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.PythonValues;
import org.blocktune.cli.sweepfile.YamlValue;
import org.blocktune.cli.writing.ParameterLine;
import org.blocktune.cli.writing.YamlText;
import org.blocktune.optimizer.space.Space;

/** Translates {@code parameters}: its nesting, constants and choices. {@link WandbRanges} does the ranges. */
final class WandbSpace {
    private static final String EXAMPLE = "{values: [16, 32]}, {value: 16} or {min: 0.0, max: 1.0}";
    private static final String[] DISTRIBUTIONS = Stream.concat(
                    Stream.of("constant", "categorical categorical_w_probabilities"), WandbRanges.NAMES.stream())
            .toArray(String[]::new);

    private final ImportDraft draft;
    private final boolean grid;
    private final List<WandbParameter> parameters = new ArrayList<>();

    private WandbSpace(ImportDraft draft, boolean grid) {
        this.draft = draft;
        this.grid = grid;
    }

    /** A {@code grid} runs every point, so it gets no defaults. */
    static List<WandbParameter> read(YamlValue parameters, ImportDraft draft, boolean grid) {
        WandbSpace space = new WandbSpace(draft, grid);
        space.readGroup(parameters, List.of());
        return space.parameters;
    }

    private void readGroup(YamlValue group, List<String> path) {
        Map<String, YamlValue> entries = group.entries("{lr: {min: 0.001, max: 0.1}}");
        if (entries.isEmpty()) {
            throw group.problem("it is empty. Add a parameter, such as lr: {min: 0.001, max: 0.1}");
        }
        entries.forEach((name, node) -> {
            List<String> inner = Stream.concat(path.stream(), Stream.of(name)).toList();
            WandbKeys keys = new WandbKeys(node, EXAMPLE);
            if (name.contains(".")) {
                requireNoGroupOfThatName(name, node, entries);
            }
            Optional<YamlValue> nested = keys.take("parameters");
            if (nested.isPresent()) {
                readGroup(nested.get(), inner);
                keys.listRest(draft, "is not used beside nested parameters.");
            } else if (parameters.size() == Space.MAX_PARAMETERS) {
                throw node.problem(
                        "the file has over " + Space.MAX_PARAMETERS + " parameters, the limit. Remove some.");
            } else {
                parameters.add(parameter(inner, keys));
                keys.listRest(draft, "is not used by this parameter's distribution.");
            }
        });
    }

    /** Nested names are joined with dots here, so {@code a.b} beside a group {@code a} could be either. */
    private static void requireNoGroupOfThatName(String name, YamlValue node, Map<String, YamlValue> siblings) {
        for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
            YamlValue other = siblings.get(name.substring(0, dot));
            if (other != null && other.isMap() && other.entries("").containsKey("parameters")) {
                throw node.problem("its name would pass for one of the nested parameters of " + other.key()
                        + ". Move it there, or rename it.");
            }
        }
    }

    /** As W&amp;B does, takes a missing distribution from the other keys. */
    private WandbParameter parameter(List<String> path, WandbKeys keys) {
        String name = String.join(".", path);
        Optional<String> stated = keys.take("distribution").map(node -> node.keyword(DISTRIBUTIONS));
        boolean isRange = stated.filter(WandbRanges.NAMES::contains).isPresent();
        boolean hasBounds = keys.has("min") && keys.has("max");
        if ((keys.has("values") || keys.has("value")) && !(isRange && hasBounds)) {
            if (isRange) {
                draft.differs(name + " has values and no range, so its distribution " + stated.get() + " is not used.");
            }
            return keys.has("values")
                    ? choice(path, keys)
                    : discrete(
                            path,
                            List.of(WandbValues.of(keys.takeEvenNull("value").orElseThrow())),
                            true);
        }
        if (!isRange && (stated.isPresent() || !(keys.has("min") || keys.has("max")))) {
            keys.require("values", "values, value, or min and max. Give a map such as " + EXAMPLE + ".");
        }
        ParameterLine line = new WandbRanges(name, keys, draft, grid).line(stated.orElse(null));
        return new WandbParameter(path, line, List.of(), false);
    }

    private WandbParameter choice(List<String> path, WandbKeys keys) {
        String name = String.join(".", path);
        YamlValue list = keys.require("values", "values. List at least one.");
        if (list.isMap()
                || list.items().isEmpty()
                || (!list.isList() && list.text().contains(","))) {
            throw list.expected("a list with at least one value, such as [16, 32]");
        }
        List<Object> all = list.items().stream().map(WandbValues::of).toList();
        Optional<YamlValue> stated = keys.take("probabilities");
        if (stated.isEmpty()) {
            return discrete(path, all, false);
        }
        List<Double> weights =
                stated.get().items().stream().map(YamlValue::real).toList();
        if (weights.size() != all.size() || Collections.min(weights) < 0 || Collections.max(weights) == 0) {
            throw stated.get()
                    .problem("it needs a number from 0 to 1 for each of the " + all.size()
                            + " values, and one above 0.");
        }
        List<Object> possible = IntStream.range(0, all.size())
                .filter(i -> weights.get(i) > 0)
                .mapToObj(all::get)
                .toList();
        WandbParameter parameter = discrete(path, possible, false);
        if (possible.size() < all.size()) {
            draft.differs(name + ": the values of probability 0 are left out.");
        }
        if (weights.stream().filter(weight -> weight > 0).distinct().count() == 1) {
            return parameter;
        }
        String difference = name + ": a choice has no probabilities, so its values are equally likely";
        if (grid) {
            draft.differs(difference + ".");
            return parameter;
        }
        Object likeliest = all.get(weights.indexOf(Collections.max(weights)));
        Object value = parameter.isJson() ? PythonValues.json(likeliest) : likeliest;
        draft.differs(difference + ". The likeliest, " + YamlText.value(value) + ", is its default.");
        return new WandbParameter(
                path, parameter.line().with("default", value), parameter.values(), parameter.isJson());
    }

    private WandbParameter discrete(List<String> path, List<Object> given, boolean constant) {
        String name = String.join(".", path);
        boolean json = !PythonValues.fitsSpace(given);
        List<Object> values = PythonValues.distinct(
                json ? given.stream().<Object>map(PythonValues::json).toList() : given);
        if (values.size() < given.size()) {
            draft.differs(name + " lists a value more than once. Here it is listed once, and is no likelier.");
        }
        ParameterLine line = constant ? PythonValues.constant(name, values.get(0)) : PythonValues.choice(name, values);
        return new WandbParameter(
                path, json ? line.withComment("JSON here; the script gets what it stands for") : line, values, json);
    }
}
