package org.blocktune.worker.output;

import static org.blocktune.worker.output.ValueParser.charAt;
import static org.blocktune.worker.output.ValueParser.matchAt;
import static org.blocktune.worker.output.ValueParser.skipSpaces;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.model.attempt.Split;
import org.blocktune.worker.output.ValueSource.Form;
import org.jspecify.annotations.Nullable;

/** Finds {@code name=1.5}, {@code name: 1.5}, {@code 'name': 1.5} and {@code name 1.5} in a line of text. */
final class NameValueScanner {
    private static final int LONGEST_NAME = 120;
    /** How far back quotes and braces are followed, which keeps a long line's cost linear. */
    private static final int REACH = 2000;

    private static final Pattern BRACKETED_WORD = Pattern.compile(" ?[(\\[](\\w{1,12})[)\\]]");
    /** The rest of a row of the table that Lightning prints after a test: the number, and nothing else. */
    private static final Pattern TABLE_CELL = Pattern.compile("([\\s│|]{2,}+)[^\\s│|]++[\\s│|]*+$");

    private static final Pattern TABLE_EDGE = Pattern.compile("[\\s│|]++");

    private final ValueParser values = new ValueParser();

    /** The mentions of one name, which may have any characters. Names match whole. */
    List<Mention> find(String name, OutputLine line) {
        String text = line.text();
        List<Mention> mentions = new ArrayList<>(2);
        for (int at = text.indexOf(name, line.from()); at >= 0 && at < line.to(); at = text.indexOf(name, at + 1)) {
            Mention mention = isInName(text, at - 1) ? null : mentionAt(name, text, at);
            if (mention != null) {
                mentions.add(mention);
            }
        }
        return mentions;
    }

    /** Every name that {@code =} or {@code :} ties to a number. */
    List<Mention> findAll(OutputLine line) {
        String text = line.text();
        List<Mention> mentions = new ArrayList<>();
        for (int at = line.from(); at < line.to(); at++) {
            char c = text.charAt(at);
            if ((c == '=' || c == ':') && charAt(text, at + 1) != c && mayBeNumber(text, at + 1)) {
                int end = at;
                while (at - end < LONGEST_NAME && (charAt(text, end - 1) == ' ' || charAt(text, end - 1) == '\t')) {
                    end--;
                }
                char quote = charAt(text, end - 1);
                boolean quoted = isQuote(quote);
                end -= quoted ? 1 : 0;
                int start = end;
                while (start > Math.max(0, end - LONGEST_NAME)
                        && (quoted ? text.charAt(start - 1) != quote : isInName(text, start - 1))) {
                    start--;
                }
                Mention mention = isName(text, start, end) ? mentionAt(text.substring(start, end), text, start) : null;
                if (mention != null && mention.value().kind() != ParsedValue.Kind.TEXT) {
                    mentions.add(mention);
                }
            }
        }
        return mentions;
    }

    /** A dot joins {@code eval.loss}, but not {@code done...loss}. */
    static boolean isInName(String line, int at) {
        char c = charAt(line, at);
        return Character.isLetterOrDigit(c)
                || c == '_'
                || c == '-'
                || c == '/'
                || c == '@'
                || (c == '.' && Character.isLetterOrDigit(charAt(line, at - 1)));
    }

    /** Whether the place is inside the quotes of a value such as {@code msg="..."} or {@code 'msg': '...'}. */
    static boolean isInQuotedValue(String line, int place) {
        char open = 0;
        for (int at = Math.max(0, place - REACH); at < place; at++) {
            char c = line.charAt(at);
            if (open != 0) {
                open = c == open && line.charAt(at - 1) != '\\' ? 0 : open;
            } else if (isQuote(c)) {
                char before = charAt(line, charAt(line, at - 1) == ' ' ? at - 2 : at - 1);
                open = before == ':' || before == '=' ? c : 0;
            }
        }
        return open != 0;
    }

    private @Nullable Mention mentionAt(String name, String text, int start) {
        int end = start + name.length();
        boolean quoted = isQuote(charAt(text, end)) && charAt(text, start - 1) == charAt(text, end);
        int separator = skipSpaces(text, quoted ? end + 1 : end);
        Split stated = null;
        if (charAt(text, separator) == '(' || charAt(text, separator) == '[') {
            Matcher word = matchAt(BRACKETED_WORD, text, end);
            stated = word == null ? null : Qualifiers.splitOf(word.group(1));
            separator = word == null || stated == null ? separator : skipSpaces(text, word.end());
        }
        char c = charAt(text, separator);
        if ((c == '=' || c == ':') && charAt(text, separator + 1) != c) {
            boolean aside = isInQuotedValue(text, quoted ? start - 1 : start) || Qualifiers.isDerived(text, start);
            return mention(name, text, start, separator + 1, aside ? Form.ASIDE : Form.PAIR, stated);
        }
        if (quoted || (separator == end && c != '│' && c != '|')) {
            return null;
        }
        Matcher cell = TABLE_EDGE.matcher(text).region(0, start).matches() ? matchAt(TABLE_CELL, text, end) : null;
        Mention mention = cell != null
                ? mention(name, text, start, cell.end(1), Form.PAIR, stated)
                : mention(name, text, start, separator, Form.SPACED, stated);
        // After a mere space, words and dashes are prose.
        ParsedValue.Kind kind = mention.value().kind();
        return kind == ParsedValue.Kind.TEXT || (kind == ParsedValue.Kind.MISSING && !ValueParser.isLetter(c))
                ? null
                : mention;
    }

    private Mention mention(String name, String text, int start, int value, Form form, @Nullable Split stated) {
        int depth = 0;
        for (int at = Math.max(0, start - REACH); at < start; at++) {
            depth += text.charAt(at) == '{' ? 1 : text.charAt(at) == '}' ? -1 : 0;
        }
        return new Mention(
                name,
                values.at(text, value),
                form,
                stated != null ? stated : Qualifiers.around(text, start, value),
                start,
                2 * depth + (Qualifiers.isExtreme(text, start) ? 1 : 0));
    }

    /** Spares most words the full parse. */
    private static boolean mayBeNumber(String text, int from) {
        char c = charAt(text, skipSpaces(text, from));
        return !ValueParser.isLetter(c) || "tTaAnNiI".indexOf(c) >= 0;
    }

    /** Not a time of day, an echoed option, or a logger's {@code train.py:42}. */
    private static boolean isName(String text, int start, int end) {
        return start < end
                && (Character.isLetter(text.charAt(start)) || text.charAt(start) == '_')
                && !text.startsWith(".py", end - ".py".length());
    }

    private static boolean isQuote(char c) {
        return c == '"' || c == '\'';
    }
}
