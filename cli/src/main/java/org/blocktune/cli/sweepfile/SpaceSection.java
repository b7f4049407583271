package org.blocktune.cli.sweepfile;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.secret.SecretNames;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.IntParameter;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.RealParameter;
import org.blocktune.optimizer.space.Space;
import org.blocktune.optimizer.space.SpaceException;
import org.blocktune.worker.command.ParameterNames;

/** Reads {@code space} and {@code first}. */
final class SpaceSection {
    static final List<String> KEYS = List.of("type", "low", "high", "log", "step", "values", "spelling", "when");
    static final String EXAMPLE = "{lr: {type: real, low: 1e-5, high: 0.1, log: true}}";

    private final Map<String, Section> sections = new LinkedHashMap<>();
    private final Map<String, Map<String, String>> spellings = new LinkedHashMap<>();
    private final Map<String, ObjectiveSpec.Flag> flags = new LinkedHashMap<>();
    private final List<String> conditional = new ArrayList<>();
    private final Set<String> parents = new HashSet<>();
    private final Space space;

    SpaceSection(KeyedNode whole) {
        Map<String, KeyedNode> fields = whole.entries(EXAMPLE);
        List<Parameter> parameters = new ArrayList<>();
        try {
            fields.forEach((name, field) -> parameters.add(parameter(name, field, fields)));
            space = Space.of(parameters);
        } catch (SpaceException e) {
            Section section = sections.get(e.parameter());
            String message = String.valueOf(e.getMessage()).replace("parameter '" + e.parameter() + "': ", "");
            throw (section == null ? whole : section.at(e.key())).problem(message);
        }
    }

    Space space() {
        return space;
    }

    ParameterNames names() {
        return new ParameterNames(space.names(), conditional, parents, Set.of(), space.parameters(), Map.of());
    }

    /** By parameter, what a command gets for true and false, where that is not the word in lower case. */
    Map<String, Map<String, String>> spellings() {
        return spellings;
    }

    Map<String, ObjectiveSpec.Flag> flags() {
        return flags;
    }

    /** Parameters are in every record and table, so a secret cannot be one. */
    void checkNoSecrets() {
        for (Parameter parameter : space.parameters()) {
            if (parameter instanceof ChoiceParameter choice
                    && choice.values().stream()
                            .anyMatch(value ->
                                    value instanceof String text && SecretNames.isCredential(choice.name(), text))) {
                throw Objects.requireNonNull(sections.get(choice.name()))
                        .at("values")
                        .problem(
                                "this looks like a secret, and a parameter's values are stored and printed. Move it to objective.env or to the command. If it is none, rename it.");
            }
        }
    }

    Map<String, Object> canonical() {
        Map<String, Object> canonical = new LinkedHashMap<>();
        sections.forEach((name, section) -> canonical.put(name, section.canonical()));
        return canonical;
    }

    Point point(KeyedNode field) {
        Map<String, Object> values = new LinkedHashMap<>();
        field.entries("{lr: 0.001}").forEach((name, value) -> {
            known(name, value, space.names());
            // An unquoted null may be a choice's text; otherwise it stands for a parameter that is turned off.
            if (!value.node().isNull() || !Double.isNaN(space.parameter(name).toUnit(value.text()))) {
                values.put(name, value.value());
            }
        });
        return field.locateErrors(() -> space.normalize(values));
    }

    private Parameter parameter(String name, KeyedNode field, Map<String, KeyedNode> all) {
        if (name.chars().anyMatch(Character::isISOControl) || !name.equals(name.strip())) {
            throw field.problem("the name has a control character, or a space at an end. Remove that.");
        }
        YamlNode node = field.node();
        KeyedNode map = node instanceof YamlNode.Sequence
                ? new KeyedNode(field.key(), new YamlNode.Mapping(Map.of("values", node), node.place()))
                : field;
        Section section = new Section(map, "{type: real, low: 0, high: 1}, or a list of choices").allow(KEYS);
        sections.put(name, section);
        String type = section.find("type").isEmpty() && section.find("values").isPresent()
                ? section.keep("type", "choice")
                : section.required("type", t -> t.keyword("real float", "int integer", "choice categorical"), "real");
        for (String key :
                type.equals("choice") ? List.of("low", "high", "log", "step") : List.of("values", "spelling")) {
            if (section.find(key).isPresent()) {
                throw section.at(key)
                        .problem("type " + type + " takes no '" + key + "'. Remove it, or change the type.");
            }
        }
        Parameter parameter = switch (type) {
            case "real" -> real(name, section);
            case "int" -> integer(name, section);
            default -> choice(name, section);
        };
        Map<String, List<Object>> conditions =
                section.unlessDefault("when", when -> conditions(when, List.copyOf(all.keySet())), Map.of());
        for (Map.Entry<String, List<Object>> condition : conditions.entrySet()) {
            parameter = parameter.when(condition.getKey(), condition.getValue());
        }
        if (!conditions.isEmpty()) {
            conditional.add(name);
            parents.addAll(conditions.keySet());
        }
        return parameter;
    }

    private static Parameter real(String name, Section section) {
        RealParameter real = Parameter.real(
                name, section.required("low", KeyedNode::real, "0"), section.required("high", KeyedNode::real, "1"));
        real = section.unlessDefault("log", KeyedNode::flag, false) ? real.logScale() : real;
        Double step = section.optional("step", KeyedNode::real);
        return step == null ? real : real.withStep(step);
    }

    private static Parameter integer(String name, Section section) {
        IntParameter integer = Parameter.integer(
                name, section.required("low", KeyedNode::whole, "1"), section.required("high", KeyedNode::whole, "8"));
        integer = section.unlessDefault("log", KeyedNode::flag, false) ? integer.logScale() : integer;
        return integer.withStep(section.unlessDefault("step", KeyedNode::whole, 1L));
    }

    private Parameter choice(String name, Section section) {
        Parameter choice = Parameter.choice(name, section.required("values", SpaceSection::values, "[adam, sgd]"));
        Map<String, String> words = new TreeMap<>();
        section.at("values").items().stream()
                .filter(item -> item.value() instanceof Boolean)
                .forEach(item -> words.put(item.value().toString(), item.text()));
        section.find("spelling")
                .ifPresent(spelling -> spelling.entries("{true: \"1\", false: \"0\"}")
                        .forEach((meaning, word) -> {
                            if (words.replace(meaning.toLowerCase(Locale.ROOT), word.text()) == null) {
                                throw word.problem(
                                        KeyedNode.shown(meaning) + " is not a boolean among the values. Remove it.");
                            }
                        }));
        words.entrySet().removeIf(word -> word.getKey().equals(word.getValue()));
        if (!words.isEmpty()) {
            spellings.put(name, section.keep("spelling", words));
        }
        return choice;
    }

    private static List<Object> values(KeyedNode field) {
        if (field.node() instanceof YamlNode.Scalar scalar
                && !scalar.quoted()
                && scalar.text().contains(",")) {
            throw field.expected("a list in brackets, such as [adam, sgd]");
        }
        ListMistakes.checkChoices(field);
        return field.items().stream().map(KeyedNode::value).toList();
    }

    private static Map<String, List<Object>> conditions(KeyedNode when, List<String> names) {
        Map<String, List<Object>> conditions = new LinkedHashMap<>();
        when.entries("{solver: [sgd]}").forEach((parent, field) -> {
            known(parent, field, names);
            conditions.put(parent, values(field));
        });
        return conditions;
    }

    private static void known(String name, KeyedNode field, List<String> names) {
        if (!names.contains(name)) {
            throw field.problem(KeyedNode.shown(name) + " is not a parameter. "
                    + Spelling.nearest(name, names)
                            .map(near -> "Did you mean '" + near + "'?")
                            .orElse("Name one of " + String.join(", ", names) + "."));
        }
    }
}
