package org.blocktune.cli.console;

import java.util.Map;

/** Lines that scroll and, on a terminal, one line below them that is redrawn in place. */
final class ConsoleWriter {
    enum Colour {
        RED(31),
        GREEN(32),
        YELLOW(33);

        private final int code;

        Colour(int code) {
            this.code = code;
        }
    }

    /** Takes text for one stream. Text that is not essential may be dropped if nobody reads it. */
    interface TextSink {
        void print(String text, boolean essential);
    }

    private final TextSink out;
    private final TextSink err;
    private final boolean terminal;
    private final boolean coloured;
    private final int width;
    private String footer = "";

    ConsoleWriter(TextSink out, TextSink err, boolean terminal, Map<String, String> env) {
        this.out = out;
        this.err = err;
        this.terminal = terminal && !"dumb".equals(env.get("TERM"));
        this.coloured = this.terminal && env.getOrDefault("NO_COLOR", "").isEmpty();
        String columns = env.getOrDefault("COLUMNS", "");
        // A line that reaches the last column wraps, and a carriage return no longer finds its start.
        this.width = (columns.matches("[1-9][0-9]{1,3}") ? Integer.parseInt(columns) : 80) - 1;
    }

    boolean hasFooter() {
        return terminal;
    }

    String inColour(Colour colour, String text) {
        return coloured ? "\033[" + colour.code + "m" + text + "\033[0m" : text;
    }

    /** Prints whole lines in one write. The footer is gone until it is next drawn. */
    void print(String lines) {
        out.print(erase() + lines, false);
    }

    /** The same, for lines that are never dropped. */
    void printEssential(String lines) {
        print("");
        out.print(lines, true);
    }

    void printWarning(String lines) {
        print("");
        err.print(lines, true);
    }

    void footer(String text) {
        String cut = text.length() > width ? text.substring(0, width) : text;
        if (!cut.equals(footer)) {
            print(cut);
            footer = cut;
        }
    }

    /** With spaces and not an escape code, so that NO_COLOR leaves none at all. */
    private String erase() {
        String blanks = footer.isEmpty() ? "" : "\r" + " ".repeat(footer.length()) + "\r";
        footer = "";
        return blanks;
    }
}
