package org.blocktune.worker.command;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.blocktune.model.BadInputException;

/**
 * Splits and quotes words by the POSIX shell's rules, and expands nothing. The splitters in the usual libraries
 * (Commons Exec, Plexus) neither follow its backslash rules nor tell a quoted operator from a bare one.
 */
final class ShellWords {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");
    private static final Pattern UNSEEN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

    /** A shell drops the newlines at the end of {@code $(...)}, so they need a variable, which {@link #SET_NEWLINE} sets. */
    static final String NEWLINE = "\"$newline\"";

    static final String SET_NEWLINE = "newline=$(printf '\\n.') && newline=${newline%.}";

    private ShellWords() {}

    static List<String> split(String text) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean inWord = false;
        int at = 0;
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (c == '\\' && text.startsWith("\n", at)) {
                at++;
            } else if (c == ' ' || c == '\t' || c == '\n' || c == '\r') {
                if (inWord) {
                    words.add(word.toString());
                    word.setLength(0);
                }
                inWord = false;
            } else if (c == '#' && !inWord) {
                int end = text.indexOf('\n', at);
                at = end < 0 ? text.length() : end;
            } else if ("|&;<>`".indexOf(c) >= 0 || (c == '$' && text.startsWith("(", at))) {
                throw new BadInputException("the command has " + (c == '$' ? "$(" : String.valueOf(c))
                        + ", which only a shell understands, and no shell runs it. To pass it as text, put it in"
                        + " quotes. To have a shell, ask for one: [bash, -c, '"
                        + text.strip().replace("'", "''").replace("{args}", "\"$@\"") + "'"
                        + (text.contains("{args}") ? ", bash, \"{args}\"]" : "]"));
            } else {
                inWord = true;
                if (c == '\'' || c == '"') {
                    at = quoted(text, at, c, word);
                } else {
                    word.append(c == '\\' && at < text.length() ? text.charAt(at++) : c);
                }
            }
        }
        if (inWord) {
            words.add(word.toString());
        }
        return List.copyOf(words);
    }

    /** Appends the quoted text that starts at {@code from}, and returns the place after its closing quote. */
    private static int quoted(String text, int from, char quote, StringBuilder word) {
        int at = from;
        while (at < text.length()) {
            char c = text.charAt(at++);
            if (c == quote) {
                return at;
            }
            if (c == '\\' && quote == '"' && at < text.length() && "$`\"\\\n".indexOf(text.charAt(at)) >= 0) {
                char escaped = text.charAt(at++);
                word.append(escaped == '\n' ? "" : String.valueOf(escaped));
            } else {
                word.append(c);
            }
        }
        throw new BadInputException("the command opens a " + quote + " at character " + from
                + " and never closes it. Close it, or write the command as a list of arguments");
    }

    static String quote(List<String> words) {
        return words.stream().map(ShellWords::quote).collect(Collectors.joining(" "));
    }

    /** For a line that only a shell reads. */
    static String quoteVerbatim(String word) {
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** A character that cannot be seen is spelled out for {@code printf}, so that the word cannot drive a terminal. */
    static String quote(String word) {
        if (PLAIN.matcher(word).matches()) {
            return word;
        }
        return UNSEEN.matcher(quoteVerbatim(word)).replaceAll(unseen -> {
            StringBuilder octal = new StringBuilder();
            for (byte b : unseen.group().getBytes(StandardCharsets.UTF_8)) {
                octal.append("\\%03o".formatted(b & 0xff));
            }
            return Matcher.quoteReplacement(
                    "'" + (unseen.group().equals("\n") ? NEWLINE : "\"$(printf '" + octal + "')\"") + "'");
        });
    }
}
