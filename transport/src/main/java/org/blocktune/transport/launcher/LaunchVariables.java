package org.blocktune.transport.launcher;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Variables that a launch changes for its own sake, and that a trial gets back as the user had them. The original travels
 * in a second variable: empty if there was none, and otherwise {@code =} and the value. bin/blocktune writes these too.
 */
public final class LaunchVariables {
    private static final String ORIGINAL = "BLOCKTUNE_LAUNCH_ORIGINAL_";

    private LaunchVariables() {}

    /** Sets a variable, or with null removes it. */
    public static void override(Map<String, String> env, String name, @Nullable String value) {
        String original = value == null ? env.remove(name) : env.put(name, value);
        if (!Objects.equals(original, value)) {
            env.putIfAbsent(ORIGINAL + name, original == null ? "" : "=" + original);
        }
    }

    public static void restore(Map<String, String> env) {
        for (String holder : List.copyOf(env.keySet())) {
            if (holder.startsWith(ORIGINAL)) {
                String name = holder.substring(ORIGINAL.length());
                String original = Objects.requireNonNull(env.remove(holder));
                if (original.isEmpty()) {
                    env.remove(name);
                } else {
                    env.put(name, original.substring(1));
                }
            }
        }
    }
}
