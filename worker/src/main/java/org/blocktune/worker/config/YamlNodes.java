package org.blocktune.worker.config;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.blocktune.worker.config.KeyTree.Shape;
import org.blocktune.worker.config.TextNode.Style;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds the nodes from SnakeYAML's events. Its own composer forgets where an alias stands. */
final class YamlNodes {
    /** Counted with aliases expanded. */
    private static final int MAX_NODES = 1_000_000;

    private record Anchored(TextNode node, long size, int height) {}

    private final String text;
    private final Iterator<Event> events;
    /** A mark counts code points. This has the offset of each in the text. */
    private final int[] offsets;

    private final Map<String, Anchored> anchors = new HashMap<>();
    private long size;
    private int deepest;

    private YamlNodes(String text) {
        this.text = text;
        // With a smaller buffer the scanner copies a long scalar once for each refill, in quadratic time.
        events = new Parse(LoadSettings.builder()
                        .setCodePointLimit(Integer.MAX_VALUE)
                        .setBufferSize(text.length() + 1)
                        .build())
                .parseString(text)
                .iterator();
        offsets = IntStream.rangeClosed(0, text.length())
                .filter(at -> at == text.length() || !Character.isLowSurrogate(text.charAt(at)))
                .toArray();
    }

    /** Empty for a file that has nothing but comments. */
    static Optional<TextNode> parse(String text) {
        try {
            return new YamlNodes(text).document().filter(root -> root.start < root.end);
        } catch (ReaderException e) {
            int before = Math.max(0, text.indexOf(e.getCodePoint()));
            throw new SyntaxException(
                    (int) text.chars().limit(before).filter(c -> c == '\n').count() + 1,
                    "the character U+%04X is not text. Remove it, or save the file as UTF-8"
                            .formatted(e.getCodePoint()));
        } catch (MarkedYamlEngineException e) {
            int line = e.getProblemMark().map(Mark::getLine).orElse(0) + 1;
            int opened = e.getContextMark().map(mark -> mark.getLine() + 1).orElse(line);
            boolean unclosed = opened < line && String.valueOf(e.getContext()).matches(".*(flow|quoted|simple key).*");
            throw new SyntaxException(
                    unclosed ? opened : line,
                    "this is not valid YAML (" + e.getProblem() + "). "
                            + (unclosed
                                    ? "Check the colon, commas, quotes and closing bracket of what begins on this line"
                                    : "Check the quotes and brackets, and indent with spaces"));
        } catch (YamlEngineException | NumberFormatException e) {
            throw new SyntaxException(1, "this is not valid YAML (" + e.getMessage() + "). Is it the right file?");
        }
    }

    private Optional<TextNode> document() {
        Optional<TextNode> root = Optional.empty();
        while (events.hasNext()) {
            Event event = events.next();
            if (event.getEventId() == Event.ID.DocumentStart) {
                if (root.isPresent()) {
                    throw new SyntaxException(
                            line(event),
                            "a second YAML document begins here. Remove the ---, so that the file has one");
                }
                root = Optional.of(node(events.next(), 0));
            }
        }
        return root;
    }

    private TextNode node(Event event, int depth) {
        if (event instanceof AliasEvent alias) {
            return alias(alias, depth);
        }
        long sizeBefore = size;
        int deepestBefore = deepest;
        deepest = depth;
        count(1, depth, event);
        Optional<String> anchor = ((NodeEvent) event).getAnchor().map(name -> name.getValue());
        anchor.ifPresent(anchors::remove);
        TextNode node =
                event instanceof ScalarEvent scalar ? scalar(scalar) : collection((CollectionStartEvent) event, depth);
        anchor.ifPresent(name -> anchors.putIfAbsent(name, new Anchored(node, size - sizeBefore, deepest - depth)));
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private TextNode alias(AliasEvent event, int depth) {
        String name = event.getAlias().getValue();
        Anchored anchored = anchors.get(name);
        if (anchored == null) {
            throw new SyntaxException(
                    line(event),
                    "the alias *" + name + " has no anchor that is complete before it. Write &" + name
                            + " on a value above, or put quotes around text that starts with *");
        }
        count(anchored.size(), depth + anchored.height(), event);
        TextNode alias = new TextNode(Shape.SCALAR, Style.PLAIN, "", "", start(event), line(event));
        alias.end = end(event);
        alias.target = anchored.node();
        anchored.node().aliases.add(alias);
        return alias;
    }

    private TextNode scalar(ScalarEvent event) {
        Style style = switch (event.getScalarStyle()) {
            case LITERAL, FOLDED -> Style.BLOCK;
            case SINGLE_QUOTED, DOUBLE_QUOTED -> Style.FLOW;
            default -> Style.PLAIN;
        };
        boolean isNull = style == Style.PLAIN && event.getValue().matches("|~|null|Null|NULL");
        TextNode node = new TextNode(
                isNull ? Shape.NULL : Shape.SCALAR,
                style,
                event.getTag().orElse(""),
                event.getValue(),
                start(event),
                line(event));
        node.end = end(event);
        while (style == Style.BLOCK && Character.isWhitespace(text.charAt(node.end - 1))) {
            node.end--;
        }
        return node;
    }

    private TextNode collection(CollectionStartEvent opening, int depth) {
        TextNode node = new TextNode(
                opening.getEventId() == Event.ID.MappingStart ? Shape.MAP : Shape.LIST,
                opening.isFlow() ? Style.FLOW : Style.BLOCK,
                opening.getTag().orElse(""),
                "",
                start(opening),
                line(opening));
        node.indent = opening.getEndMark().orElseThrow().getColumn();
        Event event = events.next();
        for (; !(event instanceof CollectionEndEvent); event = events.next()) {
            if (node.shape() == Shape.MAP) {
                node.put(node(event, depth + 1), node(events.next(), depth + 1));
            } else {
                node.items.add(node(event, depth + 1));
            }
        }
        // With no closing bracket, the event stands at the next token, after any comments.
        node.end = start(event) < end(event) ? end(event) : node.items.get(node.items.size() - 1).end;
        return node;
    }

    private void count(long nodes, int depth, Event event) {
        size += nodes;
        deepest = Math.max(deepest, depth);
        if (depth > ConfigFile.MAX_DEPTH) {
            throw SyntaxException.tooDeep(line(event));
        }
        if (size > MAX_NODES) {
            throw new SyntaxException(
                    line(event),
                    "with its aliases expanded it has over a million values, the limit. Use fewer aliases");
        }
    }

    private int start(Event event) {
        return offsets[event.getStartMark().orElseThrow().getIndex()];
    }

    private int end(Event event) {
        return offsets[event.getEndMark().orElseThrow().getIndex()];
    }

    private static int line(Event event) {
        return event.getStartMark().orElseThrow().getLine() + 1;
    }
}
