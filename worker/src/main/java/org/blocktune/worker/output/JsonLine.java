package org.blocktune.worker.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.blocktune.model.attempt.Split;
import org.blocktune.worker.output.ValueSource.Form;
import org.jspecify.annotations.Nullable;

/** The keys of a JSON object on a line, which may follow a logger's prefix. */
final class JsonLine {
    /** Python writes {@code NaN} and {@code Infinity}. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    /** A key that holds neither an object nor a list. {@code path} is that of its object, with a dot at the end. */
    private record Key(
            String path,
            String name,
            String text,
            boolean number,
            int depth,
            @Nullable Split split) {}

    private final List<Key> keys = new ArrayList<>();
    private final int start;
    /** From a key such as {@code "split": "val"}. */
    private @Nullable Split split;

    private JsonLine(int start) {
        this.start = start;
    }

    /** Null unless the line ends in one whole object. */
    static @Nullable JsonLine parse(OutputLine line) {
        String text = line.text();
        int start = text.indexOf('{');
        if (start < 0 || ValueParser.charAt(text, ValueParser.skipSpaces(text, start + 1)) != '"' || !line.isWhole()) {
            return null;
        }
        try (JsonParser parser = FACTORY.createParser(text.substring(start))) {
            JsonLine json = new JsonLine(start);
            parser.nextToken();
            json.readObject(parser, "", 0, null);
            return parser.nextToken() == null ? json : null;
        } catch (IOException notJson) {
            return null;
        }
    }

    /** The keys with this name, or with this dotted path. */
    List<Mention> find(String name, OutputLine line, ValueParser values) {
        List<Mention> mentions = new ArrayList<>(2);
        for (Key key : keys) {
            if (key.name().equals(name) || (key.depth() > 0 && name.equals(key.path() + key.name()))) {
                mentions.add(mention(name, key, line, values));
            }
        }
        return mentions;
    }

    List<Mention> findAll(OutputLine line) {
        ValueParser values = new ValueParser();
        return keys.stream()
                .filter(key -> key.number() || isOneNumber(key.text()))
                .sorted(Comparator.comparingInt(key -> -key.depth()))
                .map(key -> mention(key.name(), key, line, values))
                .toList();
    }

    /** {@code name} is {@code objective.step}. */
    StepCounters counters(@Nullable String name) {
        return name == null ? new StepCounters(number("step"), number("epoch")) : new StepCounters(null, number(name));
    }

    private Mention mention(String name, Key key, OutputLine line, ValueParser values) {
        Split own = key.split() != null ? key.split() : split;
        return new Mention(
                name,
                values.at(key.text(), 0),
                Form.PAIR,
                own != null ? own : start == 0 ? Split.UNSTATED : Qualifiers.before(line.text(), start),
                Math.max(start, line.text().indexOf('"' + key.name() + '"', start)),
                key.depth());
    }

    /** Of the outermost key with this name. */
    private @Nullable Double number(String name) {
        Key found = null;
        for (Key key : keys) {
            if (key.name().equalsIgnoreCase(name) && (found == null || key.depth() < found.depth())) {
                found = key;
            }
        }
        int end = found == null ? 0 : ValueParser.endOfNumber(found.text(), 0);
        double number = found == null || end == 0
                ? Double.NaN
                : ValueParser.parse(found.text().substring(0, end));
        return Double.isFinite(number) ? number : null;
    }

    private static boolean isOneNumber(String text) {
        return !text.isEmpty() && ValueParser.endOfNumber(text, text.charAt(0) == '-' ? 1 : 0) == text.length();
    }

    private void readObject(JsonParser parser, String path, int depth, @Nullable Split outer) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            readValue(parser, parser.nextToken(), path, name, depth, outer);
        }
    }

    private void readValue(
            JsonParser parser, JsonToken token, String path, String name, int depth, @Nullable Split outer)
            throws IOException {
        if (token == JsonToken.START_OBJECT) {
            Split named = Qualifiers.splitOf(name);
            readObject(parser, path + name + ".", depth + 1, named != null ? named : outer);
        } else if (token == JsonToken.START_ARRAY) {
            for (JsonToken item = parser.nextToken(); item != JsonToken.END_ARRAY; item = parser.nextToken()) {
                if (item.isStructStart()) {
                    readValue(parser, item, path, name, depth, outer);
                }
            }
        } else {
            keys.add(new Key(path, name, parser.getText(), token.isNumeric(), depth, outer));
            if (token == JsonToken.VALUE_STRING && split == null) {
                split = Qualifiers.splitOf(parser.getText());
            }
        }
    }
}
