package org.blocktune.worker.command;

import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.model.BadInputException;
import org.blocktune.model.host.HomeFolder;
import org.blocktune.model.secret.SecretNames;
import org.jspecify.annotations.Nullable;

/** Expands {@code $NAME}, <code>${NAME}</code>, <code>${NAME:-default}</code> and {@code ~/} in the values of {@code env}. */
final class VariableExpander {
    /** {@code $$} stands for one {@code $}. A {@code ~/} may also start an item of a list such as {@code PATH}. */
    private static final Pattern REFERENCE = Pattern.compile(
            "\\$\\$|(?<![^:])~(?=/|$)|\\$(?<bare>[A-Za-z_]\\w*)|\\$\\{(?<braced>[A-Za-z_]\\w*)(?::-(?<fallback>[^{}]*))?}");

    /** Gives a variable's value, or null where it is not set. {@code fallback} is null where none was written. */
    interface Lookup {
        @Nullable
        String valueOf(String name, @Nullable String fallback);

        static Lookup in(Function<String, @Nullable String> environment) {
            return (name, fallback) -> {
                String value = environment.apply(name);
                return fallback != null && (value == null || value.isEmpty()) ? fallback : value;
            };
        }
    }

    private VariableExpander() {}

    static List<String> namesIn(String text) {
        return REFERENCE
                .matcher(text)
                .results()
                .map(match -> match.group(1) != null ? match.group(1) : match.group(2))
                .filter(name -> name != null)
                .toList();
    }

    /**
     * The value of the variable {@code key}. {@code rest} is applied to the text between the references, so that neither
     * a parameter's value nor a variable's is expanded a second time.
     */
    static String expand(String key, String text, Lookup lookup, UnaryOperator<String> rest) {
        if (SecretNames.isSecret(key, text) && !text.startsWith("${")) {
            return rest.apply(text); // A password may have any character.
        }
        StringBuilder expanded = new StringBuilder();
        int done = 0;
        for (Matcher reference = REFERENCE.matcher(text); reference.find(); ) {
            expanded.append(rest.apply(text.substring(done, reference.start())));
            done = reference.end();
            String name = reference.group(reference.start("bare") >= 0 ? "bare" : "braced");
            String value = name != null
                    ? lookup.valueOf(name, reference.group("fallback"))
                    : reference.group().equals("~") ? HomeFolder.path() : "$";
            boolean endsItem = done == text.length() || text.charAt(done) == ':';
            if (value != null) {
                expanded.append(value);
            } else if (endsItem && text.startsWith(":", reference.start() - 1)) {
                // An unset item of a list goes with its colon: an empty one would stand for the working directory.
                expanded.setLength(Math.max(0, expanded.length() - 1));
            } else if (reference.start() == 0 && text.startsWith(":", done) && key.endsWith("PATH")) {
                done++;
            } else if (!key.equals(name) || !endsItem) {
                throw new BadInputException(
                        key + " uses $" + name + ", which is not set. Set it before the sweep starts," + " or write ${"
                                + name + ":-default}. For a dollar sign itself, write $$");
            }
        }
        return expanded.append(rest.apply(text.substring(done))).toString();
    }
}
