package org.blocktune.model;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells out the characters with which users' text could drive a terminal, or look like other text. */
public final class TerminalEscaper {
    /** Control characters but the newline and the tab, line separators, and the marks that reverse the text after them. */
    private static final Pattern DRIVING = Pattern.compile("[\\p{Cc}\\u2028-\\u202e\\u2066-\\u2069&&[^\\n\\t]]");
    /** Whatever shows as nothing or as a space, and a backslash that could be taken for one of these escapes. */
    private static final Pattern CONFUSABLE = Pattern.compile("[\\p{Cf}\\p{Z}&&[^ ]]|\\\\(?=[xunt\\\\\\p{C}])");

    private TerminalEscaper() {}

    /** Keeps the newline and the tab. */
    public static String text(String text) {
        return spellOut(DRIVING, text.replace("\r\n", "\n"));
    }

    /** On one line, so that it cannot pass for another line of ours. */
    public static String line(String text) {
        return spellOut(DRIVING, text).replace("\n", "\\n").replace("\t", "\\t");
    }

    /** As {@link #line}, and no two values look the same. One that is empty or has a space at an end is in quotes. */
    public static String value(String value) {
        String escaped = line(spellOut(CONFUSABLE, value));
        return escaped.matches("| .*|.* |\".*\"") ? '"' + escaped + '"' : escaped;
    }

    private static String spellOut(Pattern characters, String text) {
        return characters.matcher(text).replaceAll(match -> {
            int c = match.group().codePointAt(0);
            return Matcher.quoteReplacement(
                    c == '\\' ? "\\\\" : c > 0xff ? "\\u%04x".formatted(c) : "\\x%02x".formatted(c));
        });
    }
}
