package org.blocktune.model.sweep;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.blocktune.model.expression.ExpressionException;
import org.blocktune.model.expression.PointEvaluator;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Space;
import org.blocktune.optimizer.space.SpaceException;

/** Gives a result from before a parameter was added the value that the parameter had then. */
public final class AddedParameters {
    private final SweepSettings now;
    private final Space space;
    private final List<Launch> launches;
    private final Map<Integer, Optional<PointEvaluator>> earlierByLaunch = new HashMap<>();

    /** The last of {@code launches} is the one that may have added some. */
    public AddedParameters(List<Launch> launches) {
        this.launches = launches;
        now = launches.get(launches.size() - 1).settings();
        space = Space.of(now.space());
    }

    /** The trial, with each added parameter at the constant or derived value that it ran with, or else at its default. */
    public TrialRecord fill(TrialRecord trial) {
        PointEvaluator earlier = earlierByLaunch
                .computeIfAbsent(trial.launch(), this::evaluatorIfFillable)
                .orElse(null);
        if (earlier == null) {
            return trial;
        }
        Map<String, Object> known = new HashMap<>(now.rules().defaults());
        try {
            known.putAll(earlier.valuesOf(trial.params()));
        } catch (ExpressionException e) {
            return trial; // It failed before it ran, so it had no values.
        }
        known.keySet().removeAll(launches.get(trial.launch()).settings().parameters());
        return trial.withParams(fill(space, trial.params(), known));
    }

    /** {@code params}, and the value in {@code known} of each parameter that is active there and has none. */
    public static Map<String, Object> fill(Space space, Map<String, Object> params, Map<String, Object> known) {
        Object unknown = List.of(NullValue.NULL, "no value");
        Map<String, Object> filled = new LinkedHashMap<>(space.point(parameter -> {
                    Object value = params.get(parameter.name());
                    return value != null ? value : inOwnForm(parameter, known.getOrDefault(parameter.name(), unknown));
                })
                .values());
        filled.values().removeIf(unknown::equals);
        filled.putAll(params);
        return filled;
    }

    /** A constant of 1 is 1.0 for a real. One outside the new range stays as it was. */
    private static Object inOwnForm(Parameter parameter, Object value) {
        try {
            return parameter.normalize(value);
        } catch (SpaceException e) {
            return value;
        }
    }

    private Optional<PointEvaluator> evaluatorIfFillable(int launch) {
        SweepSettings then = launches.get(launch).settings();
        Set<String> added = new HashSet<>(now.parameters());
        then.parameters().forEach(added::remove);
        return Collections.disjoint(added, now.rules().defaults().keySet())
                        && Collections.disjoint(added, then.valueNames())
                ? Optional.empty()
                : Optional.of(then.evaluator());
    }
}
