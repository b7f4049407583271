package org.blocktune.cli.sweepfile;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.model.expression.PointEvaluator;
import org.blocktune.model.expression.SpaceRules;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.secret.SecretNames;
import org.blocktune.model.sweep.AddedParameters;
import org.blocktune.model.sweep.Criteria;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.blocktune.optimizer.space.SpaceException;
import org.blocktune.worker.command.ParameterNames;
import org.jspecify.annotations.Nullable;

/** Reads {@code space}, with the {@code derived} values and the {@code constraints} that go with it. */
final class SpaceSection {
    static final String EXAMPLE = "{lr: {type: real, low: 1e-5, high: 0.1, log: true}}";

    private final Map<String, ParameterSection> entries = new LinkedHashMap<>();
    private final ExpressionSections expressions;
    private final SpaceRules rules;
    private final PointEvaluator evaluator;
    private final Space space;

    /** {@code metrics} are the names that the file gives to metrics elsewhere. */
    SpaceSection(Section root, List<String> metrics) {
        KeyedNode whole = root.require("space", EXAMPLE);
        Map<String, KeyedNode> fields = whole.entries(EXAMPLE);
        List<String> names = List.copyOf(fields.keySet());
        Space declared;
        try {
            fields.forEach((name, field) -> entries.put(name, new ParameterSection(name, field, names)));
            entries.values().forEach(this::checkParents);
            declared = Space.of(List.copyOf(byName(entry -> entry.parameter).values()));
        } catch (SpaceException e) {
            KeyedNode field = fields.getOrDefault(e.parameter(), whole);
            KeyedNode place = field.node() instanceof YamlNode.Mapping && fields.containsKey(e.parameter())
                    ? new Section(field, "").at(e.key())
                    : field;
            throw place.problem(ParameterSection.cause(e));
        }
        expressions = new ExpressionSections(root, names);
        rules = new SpaceRules(
                byName(ParameterSection::readDefault),
                byName(entry -> entry.constant),
                expressions.derived(),
                expressions.constraints(),
                expressions.metricsInConstraints(declared, names, metrics));
        evaluator = expressions.compile(declared, rules);
        space = evaluator.space();
    }

    /** With its defaults and constraints. */
    Space space() {
        return space;
    }

    SpaceRules rules() {
        return rules;
    }

    Criteria criteria(Map<String, Goal> otherObjectives) {
        return Criteria.of(otherObjectives, evaluator);
    }

    ParameterNames names() {
        List<String> all = rules.namesWith(space.names());
        return new ParameterNames(
                all,
                all.stream().filter(this::canBeInactive).toList(),
                space.parameters().stream()
                        .flatMap(parameter -> parameter.conditions().keySet().stream())
                        .collect(Collectors.toSet()),
                evaluator.inputs(),
                space.parameters(),
                rules.constants());
    }

    /** By name, what a command gets for true, false and null, where the user has given a word. */
    Map<String, Map<String, String>> spellings() {
        return byName(entry -> entry.spelling.isEmpty() ? null : entry.spelling);
    }

    Map<String, ObjectiveSpec.Flag> flags() {
        return byName(entry -> entry.flag);
    }

    /** Parameters and constants are in every record, so a secret cannot be one. */
    void checkNoSecrets() {
        for (ParameterSection entry : entries.values()) {
            List<?> values = entry.parameter instanceof ChoiceParameter choice
                    ? choice.values()
                    : Stream.ofNullable(entry.constant).toList();
            if (values.stream()
                    .anyMatch(value -> value instanceof String text && SecretNames.isCredential(entry.name, text))) {
                throw entry.section
                        .at(entry.constant == null ? "values" : "value")
                        .problem(
                                "this looks like a secret, and a parameter's values are stored and printed. Move it to objective.env or to the command. If it is none, rename it.");
            }
        }
    }

    /** Gives {@code root} the canonical spelling of these keys. */
    void keepIn(Section root) {
        root.keep("space", byName(entry -> entry.section.canonical()));
        expressions.keepIn(root);
    }

    /** A point of {@code first}. The defaults fill what it leaves out. */
    Point point(KeyedNode field) {
        Map<String, Object> values = new LinkedHashMap<>();
        field.entries("{lr: 0.001}").forEach((name, value) -> {
            if (rules.constants().containsKey(name) || rules.derived().containsKey(name)) {
                throw value.problem("it is a constant or a derived value, so a point cannot set it. Remove it here.");
            }
            ParameterSection.checkKnown(name, value, space.names());
            // A null may be a choice's value; otherwise it stands for a parameter that is not given.
            if (!value.node().isNull() || !Double.isNaN(space.parameter(name).toUnit(NullValue.NULL))) {
                values.put(name, field.locateErrors(() -> space.parameter(name).normalize(value.parameterValue())));
            }
        });
        Point point = field.locateErrors(() -> space.normalize(AddedParameters.fill(space, values, space.defaults())));
        if (!space.allows(point)) {
            throw field.problem("it breaks the constraint " + brokenConstraint(point) + ". Change one of the two.");
        }
        expressions.checkValues(evaluator, point);
        return point;
    }

    /** The first trial's point, where there are defaults. A parameter with none takes the middle of its range, or its first value. */
    Optional<Point> defaultPoint() {
        Map<String, Object> defaults = space.defaults();
        if (defaults.isEmpty()) {
            return Optional.empty();
        }
        Point middle = space.point(parameter -> defaults.getOrDefault(
                parameter.name(),
                parameter.quantile(parameter instanceof ChoiceParameter choice && !choice.ordered() ? 0 : 0.5)));
        Point point = Stream.concat(Stream.of(middle), SamplePoints.withValues(space, defaults))
                .filter(space::allows)
                .findFirst()
                .orElseThrow(() -> Objects.requireNonNull(
                                entries.get(defaults.keySet().iterator().next()))
                        .section
                        .at("default")
                        .problem("the defaults break the constraint " + brokenConstraint(middle)
                                + ". Change a default, or the constraint."));
        expressions.checkValues(evaluator, point);
        return Optional.of(point);
    }

    private String brokenConstraint(Point point) {
        return KeyedNode.shown(rules.constraints()
                .get(evaluator.brokenConstraint(point.values()).orElseThrow()));
    }

    private boolean canBeInactive(String name) {
        return evaluator.parametersOf(name).stream()
                .anyMatch(input -> !space.parameter(input).conditions().isEmpty());
    }

    private void checkParents(ParameterSection entry) {
        for (String parent : entry.parameter == null
                ? Set.<String>of()
                : entry.parameter.conditions().keySet()) {
            if (Objects.requireNonNull(entries.get(parent)).constant != null) {
                throw entry.section
                        .at("when")
                        .problem(KeyedNode.shown(parent)
                                + " is a constant, so the condition is always true or never. Remove the condition, or "
                                + entry.name + ".");
            }
        }
    }

    /** In the file's order, for the entries that have such a part. */
    private <T> Map<String, T> byName(Function<ParameterSection, @Nullable T> part) {
        Map<String, T> parts = new LinkedHashMap<>();
        entries.forEach(
                (name, entry) -> Optional.ofNullable(part.apply(entry)).ifPresent(value -> parts.put(name, value)));
        return parts;
    }
}
