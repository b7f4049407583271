package org.blocktune.model.sweep;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.blocktune.model.secret.Secrets;
import org.blocktune.optimizer.Goal;
import org.jspecify.annotations.Nullable;

/**
 * What a launch was asked to do.
 *
 * @param sweep the sweep file, as {@code Sweep.document}
 * @param folder that file's folder
 * @param file that file's name; null where it is not known
 */
public record SweepSettings(
        String label,
        String metric,
        Goal goal,
        List<String> parameters,
        int blockSize,
        ObjectNode sweep,
        String folder,
        @Nullable String file) {
    /** They decide whether a trial runs, and not what its result means. */
    private static final Set<String> FREE_KEYS = Set.of("allow", "torchrun_env");

    public SweepSettings {
        Stream.of(label, metric, goal, sweep, folder).forEach(Objects::requireNonNull);
        parameters = List.copyOf(parameters);
    }

    public long seed() {
        return sweep.path("seed").asLong();
    }

    public SweepSettings withSweep(ObjectNode document) {
        return new SweepSettings(label, metric, goal, parameters, blockSize, document, folder, file);
    }

    /** The differences from an earlier launch that change what a result means, each in words. */
    public List<String> changesSince(SweepSettings earlier) {
        List<String> changes = new ArrayList<>();
        Set<String> keys = new TreeSet<>();
        Stream.of(earlier, this)
                .forEach(side -> side.sweep.path("objective").fieldNames().forEachRemaining(keys::add));
        keys.removeAll(FREE_KEYS);
        for (String key : keys) {
            compare("objective." + key, earlier.meaningOf(key), meaningOf(key), changes);
        }
        compare("metric", earlier.metric, metric, changes);
        compare(
                "goal",
                earlier.goal.name().toLowerCase(Locale.ROOT),
                goal.name().toLowerCase(Locale.ROOT),
                changes);
        compare("block_size", earlier.blockSize, blockSize, changes);
        return changes;
    }

    /** A key of the objective, less the variables that hold secrets: those may come, go and change. */
    private JsonNode meaningOf(String key) {
        JsonNode value = sweep.path("objective").path(key).deepCopy();
        if (key.equals("env") && value instanceof ObjectNode env) {
            env.properties()
                    .removeIf(variable -> Secrets.isSecretVariable(
                            variable.getKey(), variable.getValue().asText()));
            return env.isEmpty() ? env.missingNode() : env;
        }
        return value;
    }

    private static void compare(String key, Object before, Object after, List<String> changes) {
        // A number that was read back from JSON may be of another class, so trees are compared by value.
        boolean same = (before instanceof JsonNode old && after instanceof JsonNode now)
                ? old.equals(SweepSettings::byValue, now)
                : before.equals(after);
        if (!same) {
            changes.add(key + " was " + shown(before) + ", and is now " + shown(after));
        }
    }

    private static int byValue(JsonNode a, JsonNode b) {
        if (a.isNumber() && b.isNumber()) {
            return a.decimalValue().compareTo(b.decimalValue());
        }
        return a.equals(b) ? 0 : 1;
    }

    private static String shown(Object value) {
        return value instanceof JsonNode node && node.isMissingNode() ? "not set" : value.toString();
    }
}
