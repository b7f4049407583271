package org.blocktune.worker.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of a YAML or JSON file, with its place in the text. Only its parser changes it. */
final class TextNode implements KeyTree {
    /** How the node is written. {@code FLOW} is a collection in brackets, or a scalar in quotes. */
    enum Style {
        PLAIN,
        FLOW,
        BLOCK
    }

    /** Offsets in the text. They include the node's anchor and tag, and no space or comment after it. */
    final int start;

    int end;

    final int line;
    final Style style;
    final String tag;

    /** A list's items, or a map's values. */
    final List<TextNode> items = new ArrayList<>();

    /** A map's keys, one for each item. */
    final List<TextNode> keys = new ArrayList<>();

    /** The aliases of this node's anchor. */
    final List<TextNode> aliases = new ArrayList<>();

    /** The node that this one is an alias of. */
    @Nullable
    TextNode target;

    /** The key that this node is the value of. */
    @Nullable
    TextNode key;

    /** Of a block map: where its keys begin in their lines. */
    int indent;

    private final Shape shape;
    private final String text;
    private final Map<String, TextNode> keysByText = new HashMap<>();
    private @Nullable Map<String, List<TextNode>> routes;
    private @Nullable Map<String, TextNode> children;

    TextNode(Shape shape, Style style, String tag, String text, int start, int line) {
        this.shape = shape;
        this.style = style;
        this.tag = tag;
        this.text = text;
        this.start = start;
        this.line = line;
    }

    void put(TextNode key, TextNode value) {
        TextNode first = key.isName() ? keysByText.putIfAbsent(key.text(), key) : null;
        if (first != null) {
            throw new SyntaxException(
                    key.line,
                    "the key '" + key.text() + "' is repeated; it is also on line " + first.line + ". Remove one");
        }
        value.key = key;
        keys.add(key);
        items.add(value);
    }

    TextNode resolved() {
        return target == null ? this : target;
    }

    @Override
    public Shape shape() {
        return resolved().shape;
    }

    @Override
    public String text() {
        return resolved().text;
    }

    @Override
    public Map<String, TextNode> children() {
        if (children == null) {
            Map<String, TextNode> found = new LinkedHashMap<>();
            routes().forEach((name, route) -> found.put(name, route.get(route.size() - 1)));
            children = found;
        }
        return children;
    }

    /** For each child, the nodes that lead from this one to it: those under {@code <<} if it is inherited, and then itself. */
    Map<String, List<TextNode>> routes() {
        if (routes == null) {
            routes = target != null ? target.routes() : findRoutes();
        }
        return routes;
    }

    private Map<String, List<TextNode>> findRoutes() {
        Map<String, List<TextNode>> found = new LinkedHashMap<>();
        for (int i = 0; i < items.size(); i++) {
            if (shape == Shape.LIST) {
                found.put(Integer.toString(i), List.of(items.get(i)));
            } else if (keys.get(i).isName()) {
                found.put(keys.get(i).text(), List.of(items.get(i)));
            }
        }
        // As in PyYAML, a later << goes before an earlier one, and the first map of a list before the rest.
        for (int i = keys.size() - 1; i >= 0; i--) {
            if (keys.get(i).isMergeKey()) {
                items.get(i).inheritInto(found, List.of());
            }
        }
        return found;
    }

    /** This node and all that is written inside it. */
    Stream<TextNode> withDescendants() {
        return Stream.concat(
                Stream.of(this), Stream.concat(keys.stream(), items.stream()).flatMap(TextNode::withDescendants));
    }

    private void inheritInto(Map<String, List<TextNode>> found, List<TextNode> before) {
        List<TextNode> here = Stream.concat(before.stream(), Stream.of(this)).toList();
        if (shape() == Shape.LIST) {
            resolved().items.forEach(map -> map.inheritInto(found, here));
        } else {
            routes().forEach((name, route) -> found.putIfAbsent(
                    name, Stream.concat(here.stream(), route.stream()).toList()));
        }
    }

    private boolean isMergeKey() {
        return style == Style.PLAIN && text.equals("<<");
    }

    private boolean isName() {
        return shape() != Shape.MAP && shape() != Shape.LIST && !isMergeKey();
    }
}
