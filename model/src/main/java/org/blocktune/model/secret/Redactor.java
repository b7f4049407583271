package org.blocktune.model.secret;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;

/** Takes secrets out of text that is about to be stored or shown. Thread-safe. */
public final class Redactor {
    public static final Redactor NONE = new Redactor(List.of());

    private static final String MASK = "***";
    /** A shorter value would be found in any text. */
    private static final int SHORTEST = 4;

    private static final int SHORTEST_INHERITED = 8;
    /** Messages shorten long values, so the start of one must go too. */
    private static final int TELLING_PREFIX = 20;

    private final List<String> values;

    /** Output is read line by line, so each line of a value counts as a value. */
    public Redactor(Collection<String> secrets) {
        values = secrets.stream()
                .flatMap(String::lines)
                .map(String::strip)
                .filter(value -> value.length() >= SHORTEST)
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** Also takes out the values of the variables that have a secret's name. */
    public Redactor with(Map<String, String> environment) {
        return new Redactor(Stream.concat(
                        values.stream(),
                        environment.entrySet().stream()
                                .filter(variable -> variable.getValue().length() >= SHORTEST_INHERITED
                                        && SecretNames.isSecret(variable.getKey(), variable.getValue()))
                                .map(Map.Entry::getValue))
                .toList());
    }

    public String redact(String text) {
        String result = text;
        for (String value : values) {
            result = result.replace(value, MASK);
        }
        for (String value : values) {
            String start = value.substring(0, Math.min(value.length(), TELLING_PREFIX));
            if (result.contains(start)) {
                result = result.replaceAll(Pattern.quote(start) + "[^\\s'\"]*", MASK);
            }
        }
        return new Secrets().concealShapes(result);
    }

    /** With no cause, whose message could hold the secret too. */
    public BadInputException redact(BadInputException problem) {
        return new BadInputException(redact(String.valueOf(problem.getMessage())));
    }
}
