package org.blocktune.worker.command;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a command's Python scripts declare with {@code add_argument}, read from their text without running them. */
final class ArgparseOptions {
    private static final Pattern CALL = Pattern.compile("(?m)^[^#\\n]{0,200}?\\.add_argument\\s*\\(");
    /** A string or a comment, which may hold any bracket. */
    private static final Pattern TOKEN =
            Pattern.compile("\"(?:\\\\.|[^\"\\\\\\n]++)*+\"|'(?:\\\\.|[^'\\\\\\n]++)*+'|#.*|[\\s\\S]");

    private static final Pattern NAMES = Pattern.compile("\\G[\\s,]*+[\"']([-\\w.]+)[\"']");
    private static final Pattern BOOL =
            Pattern.compile("\\btype\\s*=\\s*(?:bool|lambda\\s+(\\w+)\\s*:\\s*bool\\(\\1\\))\\s*(?:,|$)");
    /** These have a method of the same name that reads "false" as false, and refuses empty text. */
    private static final Pattern OTHER_PARSERS = Pattern.compile("jsonargparse|LightningCLI|LightningArgumentParser");

    private static final int LONGEST_CALL = 5000;

    /** By option or positional name: the call's arguments, with the strings after the names left empty. */
    private final Map<String, String> calls = new LinkedHashMap<>();

    ArgparseOptions(Scripts scripts) {
        for (String text : scripts.texts().values()) {
            if (text.contains("add_argument") && !OTHER_PARSERS.matcher(text).find()) {
                CALL.matcher(text).results().forEach(call -> read(text, call.end()));
            }
        }
    }

    Set<String> names() {
        return calls.keySet();
    }

    /** Whether the option has {@code type=bool}, which reads all text as true but the empty one. */
    boolean readsTextAsTrue(String option) {
        return BOOL.matcher(calls.getOrDefault(option, "")).find();
    }

    boolean takesOneValue(String option) {
        return calls.containsKey(option) && !takesSeveralValues(option);
    }

    boolean takesSeveralValues(String option) {
        return calls.getOrDefault(option, "").contains("nargs");
    }

    private void read(String text, int from) {
        StringBuilder whole = new StringBuilder();
        StringBuilder code = new StringBuilder();
        Matcher token = TOKEN.matcher(text).region(from, Math.min(text.length(), from + LONGEST_CALL));
        for (int depth = 1; token.find(); ) {
            String found = token.group();
            depth += found.equals("(") ? 1 : found.equals(")") ? -1 : 0;
            if (depth == 0) {
                break;
            }
            whole.append(found.startsWith("#") ? "" : found);
            code.append(found.length() > 1 || found.equals("#") ? "" : found);
        }
        NAMES.matcher(whole).results().forEach(name -> calls.putIfAbsent(name.group(1), code.toString()));
    }
}
