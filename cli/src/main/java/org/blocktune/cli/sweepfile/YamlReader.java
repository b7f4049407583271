package org.blocktune.cli.sweepfile;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.blocktune.model.BadInputException;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Builds the tree from SnakeYAML's events. Its own composer has no limit on depth or on what aliases expand to, and
 * its constructor forgets lines and spellings.
 */
final class YamlReader {
    static final int MAX_DEPTH = 32;
    /** Counted with aliases expanded: one for each node, and one for each character of a scalar. */
    static final int MAX_SIZE = 2 * SweepFileText.MAX_BYTES;

    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][^\\s{}]*");

    /** The indentation, and the space after a line's key, where text from a web page has no-break spaces. */
    private static final Pattern LAYOUT = Pattern.compile("(?m)^[- \u00A0]*+(?:[\\w.-]++:[ \u00A0]*+)?");

    private static final Pattern CURLY = Pattern.compile("[\u201C\u2018].*[\u201D\u2019]");

    private static final Pattern HALF_CHARACTER = Pattern.compile("\\p{Cs}");

    private record Anchored(YamlNode node, long size, int height) {}

    private final Iterator<Event> events;
    private final IntFunction<String> places;
    private final Map<String, Anchored> anchors = new HashMap<>();
    /** The places, in code points, that come straight after a comma. */
    private final BitSet commas = new BitSet();

    private long size;
    private int deepest;

    private YamlReader(String text, IntFunction<String> places) {
        // With a smaller buffer the scanner copies a long scalar once for each refill, in quadratic time.
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(text.length() + 1)
                .build();
        this.events = new Parse(settings).parseString(text).iterator();
        this.places = places;
        int[] characters = text.codePoints().toArray();
        IntStream.range(0, characters.length)
                .filter(at -> characters[at] == ',')
                .forEach(at -> commas.set(at + 1));
    }

    /** Reads one document. {@code places} names a line, counted from 1. */
    static YamlNode read(String text, IntFunction<String> places) {
        String clean = text.replace("\r\n", "\n").replace('\r', '\n');
        clean = LAYOUT.matcher(clean)
                .replaceAll(layout -> Matcher.quoteReplacement(layout.group().replace('\u00A0', ' ')));
        // YAML forbids indenting with tabs, but JSON allows it, and has no other use for a raw tab.
        clean = clean.stripLeading().startsWith("{") ? clean.replace('\t', ' ') : clean;
        try {
            return new YamlReader(clean, places).document();
        } catch (YamlEngineException | NumberFormatException e) {
            throw SyntaxErrors.explain(e, clean, places);
        }
    }

    private YamlNode document() {
        YamlNode root = new YamlNode.Scalar("", false, places.apply(1));
        while (events.hasNext()) {
            Event event = events.next();
            if (event instanceof NodeEvent start) {
                YamlNode next = node(start, 0);
                if (!root.isNull() && !next.isNull()) {
                    throw problem(start, "a second document starts here. Remove the '---' above it.");
                }
                root = next.isNull() ? root : next;
            }
        }
        return root;
    }

    private YamlNode node(NodeEvent event, int depth) {
        if (event instanceof AliasEvent alias) {
            Anchored target = anchors.get(alias.getAlias().getValue());
            if (target == null) {
                throw problem(event, "no anchor &" + alias.getAlias() + " ends before here. If it is text, quote it.");
            }
            grow(event, target.size(), depth + target.height());
            return target.node();
        }
        long sizeBefore = size;
        int deepestBefore = deepest;
        deepest = 0;
        grow(event, event instanceof ScalarEvent scalar ? 1L + scalar.getValue().length() : 1, depth);
        YamlNode node;
        if (event instanceof ScalarEvent scalar) {
            if (scalar.isPlain() && CURLY.matcher(scalar.getValue()).matches()) {
                throw problem(event, KeyedNode.shown(scalar.getValue()) + " is in curly quotes. Use straight ones.");
            }
            if (HALF_CHARACTER.matcher(scalar.getValue()).find()) {
                throw problem(
                        event,
                        "this text has half of a surrogate pair, which is no character. Write the character itself.");
            }
            boolean tagged = scalar.getTag().filter(tag -> isText(event, tag)).isPresent();
            node = new YamlNode.Scalar(
                    scalar.getValue(), tagged || !scalar.isPlain(), followsComma(event), place(event));
        } else if (event.getEventId() == Event.ID.SequenceStart) {
            List<YamlNode> items = new ArrayList<>();
            while (events.next() instanceof NodeEvent item) {
                items.add(node(item, depth + 1));
            }
            node = new YamlNode.Sequence(items, place(event));
        } else {
            node = mapping((CollectionStartEvent) event, depth);
        }
        Anchored anchored = new Anchored(node, size - sizeBefore, deepest - depth);
        event.getAnchor().ifPresent(anchor -> anchors.put(anchor.getValue(), anchored));
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private boolean followsComma(Event event) {
        return event.getStartMark()
                .filter(start -> commas.get(start.getIndex()))
                .isPresent();
    }

    private boolean isText(Event event, String tag) {
        if (!tag.startsWith("tag:yaml.org,2002:")) {
            throw problem(event, "YAML takes " + KeyedNode.shown(tag) + " for a tag. If it is text, quote it.");
        }
        return tag.endsWith(":str");
    }

    private YamlNode mapping(CollectionStartEvent start, int depth) {
        Map<String, YamlNode> entries = new LinkedHashMap<>();
        Map<String, YamlNode> merged = new LinkedHashMap<>();
        Event last = start;
        while (events.next() instanceof NodeEvent keyEvent) {
            if (!(node(keyEvent, depth + 1) instanceof YamlNode.Scalar key)) {
                throw problem(keyEvent, "a key must be a word. Put quotes around a value that starts with { or [.");
            }
            last = events.next();
            YamlNode value = node((NodeEvent) last, depth + 1).at(place(keyEvent));
            if (key.text().equals("<<") && !key.quoted()) {
                merge(keyEvent, value, merged);
                continue;
            }
            YamlNode first = entries.putIfAbsent(key.text(), value);
            if (first != null) {
                throw problem(keyEvent, KeyedNode.repeated(key.text(), first));
            }
        }
        // To YAML an unquoted {lr} is a map with one empty key. People mean the placeholder.
        if (start.isFlow() && entries.size() == 1 && last instanceof ScalarEvent value && isNothing(value)) {
            String name = entries.keySet().iterator().next();
            if (NAME.matcher(name).matches()) {
                return new YamlNode.Scalar("{" + name + "}", true, place(start));
            }
        }
        merged.putAll(entries);
        return new YamlNode.Mapping(merged, place(start));
    }

    private static boolean isNothing(ScalarEvent scalar) {
        return scalar.isPlain() && scalar.getValue().isEmpty();
    }

    private void merge(Event key, YamlNode value, Map<String, YamlNode> into) {
        for (YamlNode source : value instanceof YamlNode.Sequence list ? list.items() : List.of(value)) {
            if (!(source instanceof YamlNode.Mapping map)) {
                throw problem(key, "'<<' merges maps. Give it the alias of one.");
            }
            map.entries().forEach(into::putIfAbsent);
        }
    }

    private void grow(Event event, long more, int depth) {
        size += more;
        deepest = Math.max(deepest, depth);
        if (depth > MAX_DEPTH) {
            throw problem(event, "this is nested more than " + MAX_DEPTH + " deep, the limit. Flatten it.");
        }
        if (size > MAX_SIZE) {
            throw problem(event, "aliases expand the file past " + (MAX_SIZE >> 20) + " MiB, the limit. Use fewer.");
        }
    }

    private String place(Event event) {
        return places.apply(event.getStartMark().map(Mark::getLine).orElse(0) + 1);
    }

    private BadInputException problem(Event event, String message) {
        return KeyedNode.problem(place(event), message);
    }
}
