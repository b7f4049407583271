package org.blocktune.worker.output;

import static org.blocktune.worker.output.ValueParser.charAt;
import static org.blocktune.worker.output.ValueParser.isLetter;
import static org.blocktune.worker.output.ValueParser.matchAt;

import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.model.attempt.Split;
import org.jspecify.annotations.Nullable;

/** Reads the words around a name that say what its value is: {@code val loss}, {@code Test set:}, {@code best loss}. */
public final class Qualifiers {
    /** No qualifier is this far from its name, and a bound keeps a long line's cost linear. */
    private static final int REACH = 300;

    private static final int LONGEST_WORD = "validation".length();
    /** After such a word it is a name of its own, or speaks of a stage that is over. */
    private static final Pattern OTHER_USE =
            Pattern.compile("(?i)[\"']?(?: ?=|: *(?:[-+]?[\\d.]++(?!%\\||/)|true|false))"
                    + "| (?:is |has )?(?:finished|completed?|done|ended|stopped|took|time)\\b");

    private static final Pattern OVER = Pattern.compile("(?i)(?:after|before|finished|done|of) $");
    /** {@code 0.4 (val)}, {@code 0.4 on the test set}, and {@code split=val} later on the line. */
    private static final Pattern TRAILING = Pattern.compile(
            "(?i) *\\S++ (?:[(\\[](\\w++)[)\\]]|on (?:the )?(\\w++))|.{0,300}?\\b(?:split|phase|mode|stage|set)[\"']?[=:] ?[\"']?(\\w++)");

    private Qualifiers() {}

    /** The split that a word names, if any. */
    public static @Nullable Split splitOf(String word) {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "train", "training" -> Split.TRAINING;
            case "test", "testing" -> Split.TEST;
            case "val", "valid", "validation", "validate", "validating", "eval", "evaluation", "evaluating", "dev" ->
                Split.VALIDATION;
            default -> null;
        };
    }

    /** Whether a metric's own name, such as {@code val_loss}, says which split it is on. */
    public static boolean namesSplit(String metric) {
        return Arrays.stream(metric.split("[^A-Za-z]+")).anyMatch(word -> splitOf(word) != null);
    }

    /** The split of the name that starts at {@code name}, and whose value starts at {@code value}. */
    static Split around(String line, int name, int value) {
        Split trailing = mayTrail(line, value) ? trailing(line, value) : null;
        return trailing != null ? trailing : before(line, name);
    }

    static Split before(String line, int name) {
        return Objects.requireNonNullElse(nearestBefore(line, name), Split.UNSTATED);
    }

    /** Whether the value is the best so far, and not the present one. */
    static boolean isExtreme(String line, int name) {
        String word = wordBefore(line, name);
        return switch (splitOf(word) == null ? word : wordBefore(line, name - word.length() - 1)) {
            case "best", "min", "max", "minimum", "maximum", "lowest", "highest", "far" -> true;
            default -> false;
        };
    }

    /** Whether the value is another quantity that is named after the metric. */
    static boolean isDerived(String line, int name) {
        String word = wordBefore(line, name);
        return switch (splitOf(word) == null ? word : wordBefore(line, name - word.length() - 1)) {
            case "std", "stdev", "stddev", "deviation", "variance", "delta", "target", "previous", "prev" -> true;
            default -> false;
        };
    }

    /** Whether the line looks back at the best step, as in {@code Best epoch: 3, loss: 0.2}. */
    static boolean looksBack(String line, int name) {
        int at = line.lastIndexOf("est ", name);
        if ((charAt(line, at - 1) | 0x20) != 'b' || NameValueScanner.isInName(line, at - 2)) {
            return false;
        }
        return StepCounters.in(line.substring(0, at), null).isEmpty();
    }

    private static String wordBefore(String line, int name) {
        if (charAt(line, name - 1) != ' ') {
            return "";
        }
        int start = name - 1;
        while (name - start <= LONGEST_WORD && isLetter(charAt(line, start - 1))) {
            start--;
        }
        return NameValueScanner.isInName(line, start - 1) || charAt(line, start - 1) == '='
                ? ""
                : line.substring(start, name - 1).toLowerCase(Locale.ROOT);
    }

    /** A word holds until the next one, as in {@code val loss: 0.4, acc: 0.8}, but not beyond its own braces. */
    private static @Nullable Split nearestBefore(String line, int name) {
        int end = name;
        for (int at = name - 1; at >= Math.max(-1, name - REACH); at--) {
            char c = charAt(line, at);
            if (isLetter(c)) {
                continue;
            }
            int length = end - at - 1;
            if (length >= 3 && length <= LONGEST_WORD && "tved".indexOf(line.charAt(at + 1) | 0x20) >= 0) {
                Split split = splitOf(line.substring(at + 1, end));
                if (split != null && qualifies(line, at + 1, end)) {
                    return split;
                }
            }
            if (c == '}') {
                return null;
            }
            end = at;
        }
        return null;
    }

    private static boolean qualifies(String line, int start, int end) {
        boolean inName = NameValueScanner.isInName(line, start - 1)
                || (NameValueScanner.isInName(line, end)
                        && (line.charAt(end) != '.' || isLetter(charAt(line, end + 1))));
        return !inName
                && matchAt(OTHER_USE, line, end) == null
                && !(charAt(line, start - 1) == ' '
                        && isLetter(charAt(line, start - 2))
                        && OVER.matcher(line)
                                .region(Math.max(0, start - LONGEST_WORD), start)
                                .find());
    }

    /** Whether a split's word follows an opening bracket, a quote, {@code =}, {@code :} or "on". */
    private static boolean mayTrail(String line, int value) {
        for (int at = value + 1; at < Math.min(line.length(), value + REACH); at++) {
            int c = line.charAt(at) | 0x20;
            if ((c == 't' || c == 'v' || c == 'e' || c == 'd') && !isLetter(line.charAt(at - 1))) {
                char before = line.charAt(at - 1) == ' ' ? charAt(line, at - 2) : line.charAt(at - 1);
                if ("([=:\"'n".indexOf(before) >= 0) {
                    return true;
                }
            }
        }
        return false;
    }

    private static @Nullable Split trailing(String line, int value) {
        Matcher trailing = matchAt(TRAILING, line, value);
        if (trailing == null) {
            return null;
        }
        int group = trailing.start(1) >= 0 ? 1 : trailing.start(2) >= 0 ? 2 : 3;
        // In "loss=1.0 [val] loss=0.4" the word belongs to the next name.
        boolean leads = group == 1 && isLetter(charAt(line, ValueParser.skipSpaces(line, trailing.end())));
        return leads ? null : splitOf(trailing.group(group));
    }
}
