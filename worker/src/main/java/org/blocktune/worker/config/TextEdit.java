package org.blocktune.worker.config;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.worker.config.KeyTree.Shape;
import org.blocktune.worker.config.TextNode.Style;
import org.blocktune.worker.value.ValueText;

/** Replaces the text of a YAML or JSON file from {@code start} to {@code end}. */
record TextEdit(int start, int end, String replacement) {
    private static final Pattern COLON = Pattern.compile("[ \\t]*:\\s*");
    /** What may stand without quotes between brackets too. Any other plain scalar is text, so quotes do not change it. */
    private static final Pattern PLAIN_IN_FLOW = Pattern.compile("(?![?:])[^,\\[\\]{}?\\n]*[^,\\[\\]{}?:\\n]");

    /** {@code written} is on one line. */
    static TextEdit replace(String text, TextNode node, String written) {
        TextNode key = node.key;
        if (node.style == Style.BLOCK && node.shape() != Shape.SCALAR) {
            // A block list may be indented no deeper than its key, and a list in brackets may not.
            return key != null
                            && COLON.matcher(text).region(key.end, node.start).matches()
                    ? new TextEdit(key.end, node.end, ": " + written)
                    : new TextEdit(node.start, node.end, "  " + written);
        }
        if (node.start == node.end) {
            return key != null && !text.substring(key.end, node.start).contains(":")
                    ? new TextEdit(key.end, key.end, ": " + written)
                    : new TextEdit(node.start, node.end, " " + written);
        }
        return new TextEdit(node.start, node.end, written);
    }

    /** Adds {@code entry}, which is {@code key: value} on one line, to a map. */
    static TextEdit add(String text, TextNode map, String entry) {
        List<TextNode> items = map.items;
        if (items.isEmpty()) {
            return insert(map.end - 1, entry);
        }
        int last = items.get(items.size() - 1).end;
        if (map.style == Style.FLOW) {
            return insert(last, ", " + entry);
        }
        String newLine = "\n" + " ".repeat(map.indent);
        if (map.withDescendants()
                .anyMatch(node -> node.end == last && node.style == Style.BLOCK && node.shape() == Shape.SCALAR)) {
            // The line breaks after a block scalar can be part of it.
            return insert(map.keys.get(0).start, entry + newLine);
        }
        int lineEnd = text.indexOf('\n', last);
        return insert(lineEnd < 0 ? text.length() : lineEnd, newLine + entry);
    }

    /** Writes out what an alias stands for, so that the two can differ. */
    static TextEdit expand(String text, TextNode alias) {
        return new TextEdit(alias.start, alias.end, onOneLine(text, alias.resolved()));
    }

    boolean touches(TextEdit other) {
        return start <= other.end && other.start <= end;
    }

    private static TextEdit insert(int at, String text) {
        return new TextEdit(at, at, text);
    }

    /** With no anchors. The aliases inside stay. */
    private static String onOneLine(String text, TextNode node) {
        if (node.target != null) {
            return text.substring(node.start, node.end) + " ";
        }
        String written = switch (node.shape()) {
            case MAP ->
                IntStream.range(0, node.items.size())
                        .mapToObj(i -> onOneLine(text, node.keys.get(i)) + ": " + onOneLine(text, node.items.get(i)))
                        .collect(Collectors.joining(", ", "{", "}"));
            case LIST ->
                node.items.stream().map(item -> onOneLine(text, item)).collect(Collectors.joining(", ", "[", "]"));
            case NULL -> !node.text().isEmpty() ? node.text() : node.tag.isEmpty() ? "null" : "\"\"";
            case SCALAR ->
                node.style == Style.PLAIN && PLAIN_IN_FLOW.matcher(node.text()).matches()
                        ? node.text()
                        : ValueText.yaml(node.text());
        };
        return tagged(node.tag, written);
    }

    static String tagged(String tag, String written) {
        return tag.isEmpty() ? written : (tag.startsWith("!") ? tag : "!<" + tag + ">") + " " + written;
    }
}
