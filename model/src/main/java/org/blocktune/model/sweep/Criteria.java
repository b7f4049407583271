package org.blocktune.model.sweep;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.blocktune.model.expression.ExpressionException;
import org.blocktune.model.expression.PointEvaluator;
import org.blocktune.model.expression.ResultConstraint;
import org.blocktune.optimizer.Evaluation;
import org.blocktune.optimizer.Goal;
import org.jspecify.annotations.Nullable;

/** What a result is judged by beside the first metric: the other objectives, and the constraints on metrics. Thread-safe. */
public final class Criteria {
    public static final Criteria NONE = new Criteria(Map.of(), List.of(), null, null);

    private final Map<String, Goal> objectives;
    private final List<ResultConstraint> constraints;
    private final @Nullable PointEvaluator evaluator;
    private final List<String> metrics;

    /** The sweep's own, where these have a reader's conditions too. */
    private final @Nullable Criteria unfiltered;

    private Criteria(
            Map<String, Goal> objectives,
            List<ResultConstraint> constraints,
            @Nullable PointEvaluator evaluator,
            @Nullable Criteria unfiltered) {
        this.unfiltered = unfiltered;
        this.objectives = objectives;
        this.constraints = constraints;
        this.evaluator = evaluator;
        metrics = Stream.concat(
                        objectives.keySet().stream(), constraints.stream().flatMap(each -> each.metrics().stream()))
                .distinct()
                .toList();
    }

    public static Criteria of(Map<String, Goal> otherObjectives, PointEvaluator evaluator) {
        return new Criteria(otherObjectives, evaluator.resultConstraints(), evaluator, null);
    }

    /** With more constraints. {@code values} computes the constants and derived values that they may use. */
    Criteria and(List<ResultConstraint> more, @Nullable PointEvaluator values) {
        return new Criteria(
                objectives, Stream.concat(constraints.stream(), more.stream()).toList(), values, unfiltered());
    }

    Criteria unfiltered() {
        return unfiltered == null ? this : unfiltered;
    }

    /** Whether the first metric alone decides. */
    public boolean isEmpty() {
        return objectives.isEmpty() && constraints.isEmpty();
    }

    /** Those after the first, in order. */
    public Map<String, Goal> objectives() {
        return objectives;
    }

    public List<ResultConstraint> constraints() {
        return constraints;
    }

    /** The metrics that a complete trial must give. The first objective is among them only if a constraint uses it. */
    public List<String> metrics() {
        return metrics;
    }

    /** Those of {@link #metrics} that are not among {@code given}. */
    public List<String> missing(Map<String, Double> given) {
        return metrics.isEmpty()
                ? metrics
                : metrics.stream().filter(name -> !given.containsKey(name)).toList();
    }

    /** What an optimizer is told. A missing metric gives NaN. */
    public Evaluation evaluation(double value, Map<String, Object> params, Map<String, Double> given) {
        return new Evaluation(
                DoubleStream.concat(
                                DoubleStream.of(value),
                                objectives.keySet().stream().mapToDouble(name -> given.getOrDefault(name, Double.NaN)))
                        .toArray(),
                violations(params, given));
    }

    /** For each constraint, by how much it is broken: 0 or less where it holds, and NaN where a metric is missing. */
    public double[] violations(Map<String, Object> params, Map<String, Double> given) {
        return constraints.stream()
                .mapToDouble(constraint -> given.keySet().containsAll(constraint.metrics())
                        ? constraint.violation(valueOf(constraint, params, given))
                        : Double.NaN)
                .toArray();
    }

    /** The metrics in the constraints that are broken, with their values. */
    public Map<String, Double> inBrokenConstraints(TrialRecord trial) {
        Map<String, Double> values = new LinkedHashMap<>();
        broken(trial)
                .forEach(constraint -> constraint
                        .metrics()
                        .forEach(name -> values.put(
                                name,
                                Objects.requireNonNull(trial.result().metrics().get(name)))));
        return values;
    }

    public List<ResultConstraint> broken(TrialRecord trial) {
        Map<String, Double> given = trial.result().metrics();
        return constraints.stream()
                .filter(constraint -> given.keySet().containsAll(constraint.metrics())
                        && constraint.violation(valueOf(constraint, trial.params(), given)) > 0)
                .toList();
    }

    /** Throws {@link ExpressionException} if a constraint cannot be computed for this trial, though it has the metrics. */
    void check(ResultConstraint constraint, TrialRecord trial) {
        if (trial.result().metrics().keySet().containsAll(constraint.metrics())) {
            constraint.check(valueOf(constraint, trial.params(), trial.result().metrics()));
        }
    }

    private Function<String, @Nullable Object> valueOf(
            ResultConstraint constraint, Map<String, Object> params, Map<String, Double> given) {
        return name -> constraint.metrics().contains(name)
                ? given.get(name)
                : evaluator == null ? params.get(name) : evaluator.valueOf(name, params);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Criteria criteria
                && objectives.equals(criteria.objectives)
                && texts().equals(criteria.texts());
    }

    @Override
    public int hashCode() {
        return Objects.hash(objectives, texts());
    }

    /** The constraints as the user wrote them. */
    public List<String> texts() {
        return constraints.stream().map(ResultConstraint::text).distinct().toList();
    }
}
