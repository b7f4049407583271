package org.blocktune.worker.output;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.blocktune.model.BadInputException;
import org.jspecify.annotations.Nullable;

/** {@code objective.pattern}: the metric is its group named {@code value}, or else its first other than {@code step}. */
public final class UserPattern {
    /** Enough for {@code (\S+) name}, whose cost is quadratic, on a word of 6,000 characters. */
    private static final int MOST_READS = 40_000_000;

    /** An escape, a class, a repetition's count, or one character. */
    private static final Pattern ELEMENT = Pattern.compile("\\\\.|\\[\\^?]?(?:\\\\.|[^]\\\\])*+]|\\{[^}]*+}|.");
    /** Flags, nested classes and escapes of several characters, which {@link #literalOf} does not follow. */
    private static final Pattern INTRICATE = Pattern.compile("\\(\\?[a-zA-Z-]|\\\\[QuxckNpP\\d]|\\[[^]]*\\[");

    private final Pattern pattern;
    private final boolean namesValue;
    private final boolean namesStep;
    private final String literal;
    private final ValueParser values = new ValueParser();

    private UserPattern(Pattern pattern) {
        this.pattern = pattern;
        namesValue = pattern.pattern().contains("(?<value>");
        namesStep = pattern.pattern().contains("(?<step>");
        literal = literalOf(pattern.pattern());
    }

    /** Also takes Python's spelling of a named group. */
    public static UserPattern compile(String regex) {
        try {
            UserPattern compiled = new UserPattern(Pattern.compile(regex.replace("(?P<", "(?<")));
            if (compiled.pattern.matcher("").groupCount() < (compiled.namesStep ? 2 : 1)) {
                throw new BadInputException("the pattern " + regex + " has no group for the metric. Put parentheses"
                        + " around the number, as in 'score is (\\S+)'");
            }
            return compiled;
        } catch (PatternSyntaxException e) {
            throw new BadInputException(
                    "the pattern " + regex + " is not a regular expression: " + e.getDescription()
                            + ". In YAML, write it in single quotes, where a backslash stays as it is",
                    e);
        }
    }

    /** {@code start} is where the value starts. */
    record ValueMatch(ParsedValue value, @Nullable Double step, int start) {}

    /** The matches that start in the line's own part. If the pattern takes too long, the last says so. */
    List<ValueMatch> find(OutputLine line) {
        if (!line.text().contains(literal)) {
            return List.of();
        }
        List<ValueMatch> matches = new ArrayList<>(2);
        Matcher matcher = pattern.matcher(new CountedText(line.text()))
                .region(line.from(), line.text().length())
                .useTransparentBounds(true)
                .useAnchoringBounds(false);
        try {
            while (matcher.find() && matcher.start() < line.to()) {
                int start = namesValue ? matcher.start("value") : matcher.start(valueGroup(matcher));
                if (start >= 0) {
                    add(matcher, start, matches);
                }
            }
        } catch (TooCostly | StackOverflowError e) {
            matches.add(new ValueMatch(ParsedValue.of(ParsedValue.Kind.GAVE_UP), null, line.from()));
        }
        return matches;
    }

    private void add(Matcher matcher, int start, List<ValueMatch> matches) {
        ParsedValue value = values.at(namesValue ? matcher.group("value") : matcher.group(valueGroup(matcher)), 0);
        String stepText = namesStep ? matcher.group("step") : null;
        double step = stepText == null ? Double.NaN : values.at(stepText, 0).number();
        // A wide group such as (\S+) also matches prose, but not on a line that has a step.
        if (value.kind() != ParsedValue.Kind.TEXT || Double.isFinite(step)) {
            matches.add(new ValueMatch(
                    value.kind() == ParsedValue.Kind.TEXT ? ParsedValue.of(ParsedValue.Kind.MISSING) : value,
                    Double.isFinite(step) ? step : null,
                    start));
        }
    }

    /** The first group that took part, so that each side of an alternation may have its own. */
    private int valueGroup(Matcher matcher) {
        int group = 1;
        while (group < matcher.groupCount()
                && (matcher.start(group) < 0 || (namesStep && matcher.start(group) == matcher.start("step")))) {
            group++;
        }
        return group;
    }

    /** A text that every match holds, so that a long line without it cannot make the pattern give up. May be empty. */
    private static String literalOf(String regex) {
        if (INTRICATE.matcher(regex).find()) {
            return "";
        }
        String longest = "";
        StringBuilder run = new StringBuilder();
        int depth = 0;
        for (Matcher element = ELEMENT.matcher(regex + "$"); element.find(); ) {
            char c = element.group().charAt(0);
            if (depth == 0 && c == '|') {
                return "";
            }
            if (depth == 0 && "\\[{()?*+.^$".indexOf(c) < 0) {
                run.append(element.group());
                continue;
            }
            boolean optional = "?*{".indexOf(c) >= 0 && !run.isEmpty();
            int length = optional ? run.offsetByCodePoints(run.length(), -1) : run.length();
            longest = length > longest.length() ? run.substring(0, length) : longest;
            run.setLength(0);
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
        }
        return longest;
    }

    private static final class TooCostly extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooCostly() {
            super(null, null, false, false);
        }
    }

    /** A line that can be read only so often. Backtracking on a long one would else stall the reader, and the trial. */
    private static final class CountedText implements CharSequence {
        private final String line;
        private int reads = MOST_READS;

        CountedText(String line) {
            this.line = line;
        }

        @Override
        public char charAt(int index) {
            if (--reads < 0) {
                throw new TooCostly();
            }
            return line.charAt(index);
        }

        @Override
        public int length() {
            return line.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return line.substring(start, end);
        }

        @Override
        public String toString() {
            return line;
        }
    }
}
