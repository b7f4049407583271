package org.blocktune.cli.sweepfile;

import java.util.function.IntFunction;
import org.blocktune.model.BadInputException;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;

/** Turns what the YAML parser throws into an error that names the line and the fix. */
final class SyntaxErrors {
    private SyntaxErrors() {}

    static BadInputException explain(RuntimeException error, String text, IntFunction<String> places) {
        if (error instanceof ReaderException unreadable) {
            int before = Math.max(0, text.indexOf(unreadable.getCodePoint()));
            int line = (int) text.chars().limit(before).filter(c -> c == '\n').count() + 1;
            return KeyedNode.problem(
                    places.apply(line),
                    "the character U+%04X is not text. Remove it, or save the file as UTF-8, or check that this is the sweep file."
                            .formatted(unreadable.getCodePoint()));
        }
        if (!(error instanceof MarkedYamlEngineException marked)) {
            return KeyedNode.problem(places.apply(1), "this is not YAML or JSON (" + error.getMessage() + ").");
        }
        int line = marked.getProblemMark().map(Mark::getLine).orElse(0);
        int opened = marked.getContextMark().map(Mark::getLine).orElse(line);
        String context = String.valueOf(marked.getContext());
        boolean unclosed = opened < line && (context.contains("flow") || context.contains("quoted"));
        if (context.contains("simple key")) {
            line = opened;
        }
        String source = text.lines().skip(line).findFirst().orElse("");
        String fix = unclosed
                ? "Check the commas, quotes and closing bracket of what opens at " + places.apply(opened + 1) + "."
                : fix(source, context, text);
        return KeyedNode.problem(
                places.apply(line + 1), "this is not valid YAML (" + marked.getProblem() + "). " + fix);
    }

    private static String fix(String line, String context, String text) {
        if (line.startsWith("```")) {
            return "Remove the lines of backticks.";
        }
        if (text.lines().anyMatch(any -> any.stripLeading().startsWith("//"))) {
            return "A comment starts with #, not with //.";
        }
        if (line.contains("\t")) {
            return "Use spaces in place of tabs.";
        }
        if (context.contains("double-quoted") && line.contains("\\")) {
            return "Put single quotes around text that has a backslash.";
        }
        if (context.contains("flow") || line.contains("{")) {
            return "Put quotes around a word that has braces, brackets or commas, as in \"--lr={lr}\".";
        }
        return "Check the indentation, write a key as 'key: value', and put quotes around text that has ': ' in it.";
    }
}
