package org.blocktune.cli.sweepfile;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import org.blocktune.model.expression.ExpressionException;
import org.blocktune.model.expression.ResultConstraint;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.Space;

/**
 * Finds the names in a constraint that stand for metrics: any that the space does not have.
 *
 * @param values the names of the parameters, the constants and the derived values
 * @param declared the names that the file gives to metrics elsewhere
 */
record ConstraintMetrics(Space space, List<String> values, List<String> declared) {
    /** Such as {@code val/loss}. A division or a subtraction of two metrics has spaces. */
    private static final Pattern JOINED =
            Pattern.compile("(?<![\\p{L}\\w.])[\\p{L}_][\\p{L}\\w.]*+(?:[/-][\\p{L}_][\\p{L}\\w.]*+)++(?!\\s*+\\()");

    /** Short names, such as c1 beside x1 or acc beside act, are a letter apart by chance. */
    private static final int SHORTEST_SLIP = 5;

    /** A name that looks like a slip is refused, since every trial would run to its end and then fail. */
    List<String> in(String text, KeyedNode field) {
        List<String> metrics = new ArrayList<>(declared);
        JOINED.matcher(text)
                .results()
                .map(MatchResult::group)
                .filter(this::isOneName)
                .forEach(metrics::add);
        try {
            for (String name : ResultConstraint.unknownNames(
                    text, Stream.concat(values.stream(), metrics.stream()).toList())) {
                Optional<String> slip = slip(name);
                if (slip.isPresent()) {
                    throw field.problem("'" + name + "' is not a parameter, a constant or a derived value. "
                            + slip.get() + " If it is a metric, list it in `record`.");
                }
                metrics.add(name);
            }
            return ResultConstraint.parse(text, values, metrics).stream()
                    .flatMap(part -> part.metrics().stream())
                    .toList();
        } catch (ExpressionException e) {
            throw field.problem(String.valueOf(e.getMessage()));
        }
    }

    private boolean isOneName(String joined) {
        String parts = "/" + joined.replace('-', '/') + "/";
        return declared.stream().noneMatch(metric -> parts.startsWith("/" + metric + "/"))
                && values.stream().noneMatch(value -> parts.contains("/" + value.replace('-', '/') + "/"));
    }

    private Optional<String> slip(String name) {
        if (space.parameters().stream()
                .anyMatch(parameter -> parameter instanceof ChoiceParameter choice
                        && choice.values().contains(name))) {
            return Optional.of("Put a text in quotes.");
        }
        DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(name.length() < SHORTEST_SLIP ? 0 : 1);
        return values.stream()
                .filter(value -> distance.apply(name.toLowerCase(Locale.ROOT), value.toLowerCase(Locale.ROOT)) >= 0)
                .findFirst()
                .map(near -> "Did you mean '" + near + "'?");
    }
}
