package org.blocktune.optimizer;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.IntParameter;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.RealParameter;
import org.blocktune.optimizer.space.Space;

/**
 * Identifies the space that an {@link OptimizerState} was fitted to, by the hash of a description. Saved states hold the
 * hash, so the description is a stored format: it must not change, and it uses no {@code toString} of our own types. A
 * new setting of a parameter may be added to it only where that setting is not at its default.
 *
 * <p>Constraints, defaults and the order of choices are left out. They change no coordinate's meaning, so a state that
 * was fitted without them is a sound start for the next fit.
 */
final class SpaceFingerprint {
    private SpaceFingerprint() {}

    static int of(Space space) {
        return list(space.parameters().stream().map(SpaceFingerprint::describe)).hashCode();
    }

    private static String describe(Parameter parameter) {
        String conditions = parameter.conditions().entrySet().stream()
                .map(condition -> condition.getKey() + "=" + list(condition.getValue().stream()))
                .collect(Collectors.joining(", ", ", conditions={", "}]"));
        String name = "[name=" + parameter.name();
        if (parameter instanceof RealParameter real) {
            return "RealParameter" + name + range(real.low(), real.high(), real.log(), real.step()) + conditions;
        }
        if (parameter instanceof IntParameter whole) {
            return "IntParameter" + name + range(whole.low(), whole.high(), whole.log(), whole.step()) + conditions;
        }
        return "ChoiceParameter" + name + ", values=" + list(((ChoiceParameter) parameter).values().stream())
                + conditions;
    }

    private static String range(Number low, Number high, boolean log, Number step) {
        return ", low=" + low + ", high=" + high + ", log=" + log + ", step=" + step;
    }

    private static String list(Stream<?> items) {
        return items.map(String::valueOf).collect(Collectors.joining(", ", "[", "]"));
    }
}
