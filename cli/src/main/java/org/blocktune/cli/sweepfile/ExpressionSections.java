package org.blocktune.cli.sweepfile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.model.expression.ExpressionException;
import org.blocktune.model.expression.PointEvaluator;
import org.blocktune.model.expression.ResultConstraint;
import org.blocktune.model.expression.SpaceRules;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.jspecify.annotations.Nullable;

/** Reads {@code derived} and {@code constraints}, and tries their expressions on points of the space. */
final class ExpressionSections {
    private final Map<String, String> derived = new LinkedHashMap<>();
    private final List<String> constraints = new ArrayList<>();
    /** By the key that an {@link ExpressionException} has. */
    private final Map<String, KeyedNode> fields = new HashMap<>();

    private final Section root;

    /** {@code taken} are the names in {@code space}. */
    ExpressionSections(Section root, List<String> taken) {
        this.root = root;
        root.find("derived")
                .ifPresent(section -> section.entries("{warmup: \"round(steps / 10)\"}")
                        .forEach((name, field) -> {
                            ParameterSection.checkName(name, field);
                            if (taken.contains(name)) {
                                throw field.problem("`space` has this name too. Rename or remove one.");
                            }
                            derived.put(name, text(field));
                            fields.put("derived." + name, field);
                        }));
        for (KeyedNode field : root.find("constraints").map(KeyedNode::items).orElse(List.of())) {
            fields.put("constraints[" + constraints.size() + "]", field);
            constraints.add(text(field));
        }
        if (fields.size() > PointEvaluator.MAX_EXPRESSIONS) {
            throw root.at(derived.size() > constraints.size() ? "derived" : "constraints")
                    .problem("there are " + fields.size() + " derived values and constraints. Keep to "
                            + PointEvaluator.MAX_EXPRESSIONS + ".");
        }
    }

    Map<String, String> derived() {
        return derived;
    }

    List<String> constraints() {
        return constraints;
    }

    /** The names in the constraints that stand for metrics. */
    List<String> metricsInConstraints(Space space, List<String> inSpace, List<String> declared) {
        ConstraintMetrics finder = new ConstraintMetrics(
                space,
                Stream.concat(inSpace.stream(), derived.keySet().stream()).toList(),
                declared);
        return IntStream.range(0, constraints.size())
                .mapToObj(i ->
                        finder.in(constraints.get(i), Objects.requireNonNull(fields.get("constraints[" + i + "]"))))
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    void keepIn(Section canonical) {
        if (!derived.isEmpty()) {
            canonical.keep("derived", derived);
        }
        if (!constraints.isEmpty()) {
            canonical.keep("constraints", constraints);
        }
    }

    /** Refuses expressions that cannot be read, that fail at a sample point, or that allow no point. */
    PointEvaluator compile(Space declared, SpaceRules rules) {
        PointEvaluator evaluator = located(() -> new PointEvaluator(declared.parameters(), rules));
        if (!fields.isEmpty()) {
            Space space = evaluator.space();
            List<Point> allowed =
                    SamplePoints.withEdges(space).filter(space::allows).toList();
            List<Point> samples = allowed.isEmpty() ? List.of(findAllowed(space, rules)) : allowed;
            samples.forEach(point -> checkValues(evaluator, point));
            evaluator
                    .resultConstraints()
                    .forEach(constraint -> located(() -> tryOut(constraint, evaluator, samples.get(0))));
        }
        return evaluator;
    }

    void checkValues(PointEvaluator evaluator, Point point) {
        located(() -> evaluator.valuesOf(point.values()));
    }

    /** The metrics' values are not known yet, so a constraint is refused only if it fails with each of a few. */
    private static double tryOut(ResultConstraint constraint, PointEvaluator evaluator, Point point) {
        DoubleFunction<Function<String, @Nullable Object>> withMetrics =
                metric -> name -> constraint.metrics().contains(name)
                        ? (Object) (metric * (1 + constraint.metrics().indexOf(name)))
                        : evaluator.valueOf(name, point.values());
        return DoubleStream.of(1.37e12, 137, -1.37)
                .map(metric -> constraint.violation(withMetrics.apply(metric)))
                .filter(Double::isFinite)
                .findFirst()
                .orElseGet(() -> constraint.check(withMetrics.apply(0.137)));
    }

    private Point findAllowed(Space space, SpaceRules rules) {
        return Optimizers.findAllowed(space).orElseThrow(() -> {
            for (int i = 0; i < constraints.size(); i++) {
                SpaceRules alone = new SpaceRules(
                        Map.of(), rules.constants(), derived, constraints.subList(i, i + 1), rules.metrics());
                Space one = new PointEvaluator(space.parameters(), alone).space();
                if (constraints.size() == 1
                        || (SamplePoints.withEdges(one).noneMatch(one::allows)
                                && Optimizers.findAllowed(one).isEmpty())) {
                    return Objects.requireNonNull(fields.get("constraints[" + i + "]"))
                            .problem(
                                    "no point was found that meets " + KeyedNode.shown(constraints.get(i))
                                            + ". Loosen it, widen the ranges, or give defaults that meet it. To fix one value by the others, as in a + b == 1, make it a derived value.");
                }
            }
            return root.at("constraints")
                    .problem(
                            "each constraint can be met, but no point was found that meets them all. Loosen one, or widen the ranges.");
        });
    }

    private <T> T located(Supplier<T> step) {
        try {
            return step.get();
        } catch (ExpressionException e) {
            throw Objects.requireNonNull(fields.get(e.key())).problem(String.valueOf(e.getMessage()));
        }
    }

    private static String text(KeyedNode field) {
        return field.scalar("an expression, in quotes if it has ': ' or starts with a bracket")
                .strip();
    }
}
