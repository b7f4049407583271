package org.blocktune.model.expression;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.blocktune.model.OmittedIfEmpty;

/**
 * What a sweep file says of its points, beside the parameters' ranges. A stored format.
 *
 * @param defaults by parameter
 * @param derived by name, an expression
 * @param constraints expressions that every point must make true or, where they use a metric, every winner
 * @param metrics the names in those that are metrics
 */
public record SpaceRules(
        Map<String, Object> defaults,
        Map<String, Object> constants,
        Map<String, String> derived,
        List<String> constraints,
        @OmittedIfEmpty List<String> metrics) {
    public static final SpaceRules NONE = new SpaceRules(Map.of(), Map.of(), Map.of(), List.of());

    public SpaceRules {
        metrics = Objects.requireNonNullElse(metrics, List.of());
    }

    /** With no constraint on a metric. */
    public SpaceRules(
            Map<String, Object> defaults,
            Map<String, Object> constants,
            Map<String, String> derived,
            List<String> constraints) {
        this(defaults, constants, derived, constraints, List.of());
    }

    /** The names of all that a trial is given: these parameters, the constants and the derived values. */
    public List<String> namesWith(List<String> parameters) {
        return Stream.of(parameters, constants.keySet(), derived.keySet())
                .flatMap(Collection::stream)
                .toList();
    }
}
