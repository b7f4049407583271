package org.blocktune.cli.sweepfile;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.blocktune.model.Spelling;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.IntParameter;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.RealParameter;
import org.blocktune.optimizer.space.SpaceException;
import org.jspecify.annotations.Nullable;

/** Reads one entry of {@code space}: a parameter or a constant. */
final class ParameterSection {
    static final List<String> KEYS = List.of(
            "type",
            "low",
            "high",
            "log",
            "step",
            "values",
            "ordered",
            "spelling",
            "on",
            "off",
            "value",
            "default",
            "when");

    private static final Map<String, List<String>> KEYS_OF_TYPE = Map.of(
            "real", List.of("low", "high", "log", "step", "default", "when"),
            "int", List.of("low", "high", "log", "step", "default", "when"),
            "choice", List.of("values", "ordered", "spelling", "default", "when"),
            "flag", List.of("on", "off", "value", "default", "when"),
            "constant", List.of("value", "spelling"));

    final String name;
    final Section section;
    /** Null for a constant. */
    final @Nullable Parameter parameter;
    /** Null for a parameter. */
    final @Nullable Object constant;
    /** Null for any other type. */
    final ObjectiveSpec.@Nullable Flag flag;
    /** What a command gets for true, false and null, where that is not the word in lower case. */
    final Map<String, String> spelling = new TreeMap<>();

    ParameterSection(String name, KeyedNode field, List<String> allNames) {
        this.name = name;
        checkName(name, field);
        section = new Section(asMap(field), "{type: real, low: 0, high: 1}, a list of choices, or a constant");
        checkNotNested(field);
        section.allow(KEYS);
        String type = type();
        flag = type.equals("flag") ? flag() : null;
        KeyedNode value = section.findEvenIfNull("value").orElse(null);
        if (value != null) {
            refuseKeys("a constant", List.of("default", "when"));
            constant = section.keep("value", flag == null ? value.parameterValue() : (Object) value.flag());
            readSpelling(flag == null ? List.of(value) : List.of());
            parameter = null;
        } else {
            constant = null;
            parameter = withConditions(
                    switch (type) {
                        case "real" -> real();
                        case "int" -> integer();
                        case "choice" -> choice();
                        case "flag" -> Parameter.choice(name, false, true);
                        default -> throw section.at("value").problem("'value' is missing. Add it, as in value: 100");
                    },
                    allNames);
        }
    }

    static void checkName(String name, KeyedNode field) {
        if (name.isEmpty() || name.chars().anyMatch(Character::isISOControl) || !name.equals(name.strip())) {
            throw field.problem(
                    "the name is empty, or has a control character or a space at an end. Give a plain one.");
        }
    }

    /** Null where there is none. */
    @Nullable
    Object readDefault() {
        KeyedNode field = section.findEvenIfNull("default").orElse(null);
        Parameter tuned = parameter;
        if (field == null || tuned == null || (field.node().isNull() && Double.isNaN(tuned.toUnit(NullValue.NULL)))) {
            return null;
        }
        try {
            return section.keep("default", tuned.normalize(field.parameterValue()));
        } catch (SpaceException e) {
            throw field.problem(cause(e));
        }
    }

    /** The error's message, less the parameter's name. */
    static String cause(SpaceException e) {
        return String.valueOf(e.getMessage()).replace("parameter '" + e.parameter() + "': ", "");
    }

    private static KeyedNode asMap(KeyedNode field) {
        YamlNode node = field.node();
        if (node instanceof YamlNode.Mapping || node.isNull()) {
            return field;
        } else if (node instanceof YamlNode.Scalar) {
            ListMistakes.checkConstant(field);
        }
        return new KeyedNode(
                field.key(),
                new YamlNode.Mapping(
                        Map.of(node instanceof YamlNode.Sequence ? "values" : "value", node), node.place()));
    }

    private void checkNotNested(KeyedNode field) {
        if (field.node() instanceof YamlNode.Mapping map
                && !map.entries().isEmpty()
                && map.entries().keySet().stream().map(Spelling::key).noneMatch(KEYS::contains)
                && map.entries().values().stream().anyMatch(YamlNode.Mapping.class::isInstance)) {
            throw field.problem("parameters do not nest. Give each a dotted name, such as " + name + "."
                    + map.entries().keySet().iterator().next() + ".");
        }
    }

    private String type() {
        boolean given = section.find("type").isPresent();
        String type = !given && section.find("values").isPresent()
                ? section.keep("type", "choice")
                : !given && section.findEvenIfNull("value").isPresent()
                        ? section.keep("type", "constant")
                        : section.required(
                                "type",
                                t -> t.keyword("real float", "int integer", "choice categorical", "flag", "constant"),
                                "real");
        List<String> foreign = new ArrayList<>(KEYS.subList(1, KEYS.size()));
        foreign.removeAll(Objects.requireNonNull(KEYS_OF_TYPE.get(type)));
        refuseKeys(type.equals("constant") ? "a constant" : "type " + type, foreign);
        return type;
    }

    private void refuseKeys(String owner, List<String> keys) {
        for (String key : keys) {
            if ((key.equals("value") ? section.findEvenIfNull(key) : section.find(key)).isPresent()) {
                throw section.at(key)
                        .problem(owner + " takes no '" + key + "'. Remove it, or "
                                + (owner.equals("a constant")
                                        ? "write `values` with a list of one value."
                                        : "change the type."));
            }
        }
    }

    private Parameter real() {
        RealParameter real = Parameter.real(
                name, section.required("low", KeyedNode::real, "0"), section.required("high", KeyedNode::real, "1"));
        real = section.unlessDefault("log", KeyedNode::flag, false) ? real.logScale() : real;
        Double step = section.optional("step", KeyedNode::real);
        return step == null ? real : real.withStep(step);
    }

    private Parameter integer() {
        IntParameter integer = Parameter.integer(
                name, section.required("low", KeyedNode::whole, "1"), section.required("high", KeyedNode::whole, "8"));
        integer = section.unlessDefault("log", KeyedNode::flag, false) ? integer.logScale() : integer;
        return integer.withStep(section.unlessDefault("step", KeyedNode::whole, 1L));
    }

    private Parameter choice() {
        ChoiceParameter choice =
                Parameter.choice(name, section.required("values", ParameterSection::values, "[adam, sgd]"));
        readSpelling(section.at("values").items());
        boolean numbers = choice.values().stream().allMatch(Number.class::isInstance);
        return section.unlessDefault("ordered", KeyedNode::flag, numbers) ? choice.inOrder() : choice;
    }

    private ObjectiveSpec.Flag flag() {
        ObjectiveSpec.Flag words = new ObjectiveSpec.Flag(
                section.unlessDefault("on", KeyedNode::text, "--" + name),
                section.unlessDefault("off", KeyedNode::text, ""));
        if (words.on().equals(words.off())) {
            throw section.at("off")
                    .problem(
                            "'on' and 'off' are the same, so the script could not tell them apart. Change one; \"\" is no argument.");
        }
        return words;
    }

    private void readSpelling(List<KeyedNode> values) {
        for (KeyedNode item : values) {
            Object value = item.parameterValue();
            if (value instanceof Boolean) {
                spelling.put(value.toString(), item.text());
            } else if (value instanceof NullValue) {
                spelling.put("null", "null");
            }
        }
        Map<String, KeyedNode> given = section.find("spelling")
                .map(field -> field.entries("{true: \"1\", false: \"0\"}"))
                .orElse(Map.of());
        given.forEach((meaning, word) -> {
            if (spelling.replace(meaning.toLowerCase(Locale.ROOT), word.text()) == null) {
                throw word.problem(
                        KeyedNode.shown(meaning) + " is not a boolean or a null among the values. Remove it.");
            }
        });
        // With no word of its own, null leaves its option out. So even the word "null" counts, if it was given.
        boolean spellsNull = given.keySet().stream().anyMatch("null"::equalsIgnoreCase);
        spelling.entrySet()
                .removeIf(word -> word.getKey().equals("null")
                        ? !spellsNull
                        : word.getKey().equals(word.getValue()));
        if (!spelling.isEmpty()) {
            section.keep("spelling", spelling);
        }
    }

    private Parameter withConditions(Parameter plain, List<String> allNames) {
        Parameter conditional = plain;
        for (Map.Entry<String, List<Object>> condition : section.unlessDefault(
                        "when", when -> conditions(when, allNames), Map.<String, List<Object>>of())
                .entrySet()) {
            conditional = conditional.when(condition.getKey(), condition.getValue());
        }
        return conditional;
    }

    private static List<Object> values(KeyedNode field) {
        if (field.node() instanceof YamlNode.Scalar scalar
                && !scalar.quoted()
                && (scalar.text().contains(",") || scalar.text().isEmpty())) {
            throw field.expected("a list in brackets, such as [adam, sgd]");
        }
        ListMistakes.checkChoices(field);
        return field.items().stream().map(KeyedNode::parameterValue).toList();
    }

    private static Map<String, List<Object>> conditions(KeyedNode when, List<String> names) {
        Map<String, List<Object>> conditions = new LinkedHashMap<>();
        when.entries("{solver: [sgd]}").forEach((parent, field) -> {
            checkKnown(parent, field, names);
            conditions.put(parent, values(field));
        });
        return conditions;
    }

    static void checkKnown(String name, KeyedNode field, List<String> names) {
        if (!names.contains(name)) {
            throw field.problem(KeyedNode.shown(name) + " is not a parameter. "
                    + Spelling.nearest(name, names)
                            .map(near -> "Did you mean '" + near + "'?")
                            .orElse("Name one of " + String.join(", ", names) + "."));
        }
    }
}
