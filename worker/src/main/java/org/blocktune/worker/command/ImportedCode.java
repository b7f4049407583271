package org.blocktune.worker.command;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the part of a Python file that a trial of one of its functions can run. */
final class ImportedCode {
    /** A line in a string or in brackets may look like the start of a statement. It is then kept, which is the safe side. */
    private static final Pattern STATEMENT_START = Pattern.compile("(?m)^(?=[^\\s#)\\]}])");

    private static final Pattern GUARD = Pattern.compile("if\\s+__name__\\s*==\\s*(['\"])__main__\\1\\s*:");
    private static final Pattern DEFINITION = Pattern.compile("def\\s+(\\w+)");

    private ImportedCode() {}

    /** The text without the {@code __main__} block, and without the functions that only that block calls, such as {@code main}. */
    static String of(String text, String function) {
        List<String> kept = new ArrayList<>(List.of(STATEMENT_START.split(text)));
        List<String> guards = kept.stream()
                .filter(statement -> GUARD.matcher(statement).lookingAt())
                .toList();
        kept.removeAll(guards);
        for (String statement : List.copyOf(kept)) {
            Matcher definition = DEFINITION.matcher(statement);
            if (definition.lookingAt() && !definition.group(1).equals(function)) {
                Pattern name = Pattern.compile("\\b" + definition.group(1) + "\\b");
                if (guards.stream().anyMatch(name.asPredicate())
                        && kept.stream().filter(name.asPredicate()).count() == 1) {
                    kept.remove(statement);
                }
            }
        }
        return String.join("", kept).stripTrailing();
    }
}
