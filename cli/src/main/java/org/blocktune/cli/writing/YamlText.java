package org.blocktune.cli.writing;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.text.WordUtils;
import org.blocktune.model.TerminalEscaper;
import org.jspecify.annotations.Nullable;

/**
 * Spells values and comments so that the sweep file's parser reads back what was meant. SnakeYAML's emitter cannot do
 * it: that parser gives plain scalars a type by its own rules, and refuses some as likely mistakes.
 */
public final class YamlText {
    private static final int COMMENT_WIDTH = 116;
    /** Text that no version of YAML takes for anything else. */
    private static final Pattern PLAIN = Pattern.compile(
            "(?!(?i:null|true|false|yes|no|on|off|y|n)$)(?:-{1,2}[A-Za-z]|[A-Za-z_/])(?:[\\w/=-]|\\.(?!\\.))*+");
    /** What YAML forbids in a file, takes for a line break, or what shows as nothing or as a space. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Z}\\uFFFE\\uFFFF&&[^ ]]");

    private YamlText() {}

    /** A text, number, boolean, null, list or map, on one line. A {@code Double} never reads back as a whole number. */
    public static String value(@Nullable Object value) {
        if (value instanceof String text) {
            return PLAIN.matcher(text).matches() ? text : quoted(text);
        }
        if (value instanceof Double real) {
            return real(real);
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(YamlText::value).collect(Collectors.joining(", ", "[", "]"));
        }
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> value(entry.getKey()) + ": " + value(entry.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return String.valueOf(value);
    }

    /** Comment lines, each with the indent before it and a newline after it. No text can end the comment. */
    public static String comment(String indent, String text) {
        return WordUtils.wrap(inComment(text), COMMENT_WIDTH - indent.length(), "\n", false)
                .lines()
                .map(line -> indent + "# " + line + "\n")
                .collect(Collectors.joining());
    }

    /** The text on one line, to follow a {@code #}. */
    public static String inComment(String text) {
        return escapeUnprintable(TerminalEscaper.line(text));
    }

    private static String quoted(String text) {
        return '"'
                + escapeUnprintable(text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\t", "\\t"))
                + '"';
    }

    private static String escapeUnprintable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(match -> {
            int c = match.group().codePointAt(0);
            return Matcher.quoteReplacement(c > 0xffff ? "\\U%08x".formatted(c) : "\\u%04x".formatted(c));
        });
    }

    private static String real(double real) {
        if (!Double.isFinite(real)) {
            throw new IllegalArgumentException("a sweep file has no spelling for " + real);
        }
        BigDecimal number = BigDecimal.valueOf(real).stripTrailingZeros();
        int exponent = number.precision() - number.scale() - 1;
        if (exponent >= -3 && exponent < 15) {
            return number.setScale(Math.max(1, number.scale())).toPlainString();
        }
        return number.movePointLeft(exponent).stripTrailingZeros().toPlainString() + "e" + exponent;
    }
}
