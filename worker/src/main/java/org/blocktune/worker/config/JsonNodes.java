package org.blocktune.worker.config;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.blocktune.worker.config.KeyTree.Shape;
import org.blocktune.worker.config.TextNode.Style;

/** Builds the nodes from Jackson's tokens. It accepts what Python's {@code json} does, which includes NaN. */
final class JsonNodes {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(ConfigFile.MAX_BYTES)
                    .maxNameLength(ConfigFile.MAX_BYTES)
                    .build())
            .build();

    private JsonNodes() {}

    /** Empty for a file that has nothing but space. */
    static Optional<TextNode> parse(String text) {
        try (JsonParser parser = FACTORY.createParser(text.toCharArray())) {
            if (parser.nextToken() == null) {
                return Optional.empty();
            }
            TextNode root = node(parser, 0);
            if (parser.nextToken() != null) {
                throw new SyntaxException(
                        parser.currentTokenLocation().getLineNr(),
                        "a second JSON value begins here. Remove it, so that the file has one");
            }
            return Optional.of(root);
        } catch (JsonProcessingException e) {
            // Jackson goes on to list what it expected, and its own settings.
            String cause =
                    e.getOriginalMessage().replaceFirst("(?s)(: was expect|: expected| \\(for | \\(start).*", "");
            throw new SyntaxException(
                    e.getLocation() == null ? 1 : e.getLocation().getLineNr(),
                    "this is not valid JSON (" + cause.replaceFirst("(?s) \\(not recognized.*", "")
                            + "). Check the commas and brackets, write text in double quotes, and remove comments");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static TextNode node(JsonParser parser, int depth) throws IOException {
        JsonToken token = parser.currentToken();
        int start = (int) parser.currentTokenLocation().getCharOffset();
        int line = parser.currentTokenLocation().getLineNr();
        if (depth > ConfigFile.MAX_DEPTH) {
            throw SyntaxException.tooDeep(line);
        }
        Shape shape = switch (token) {
            case START_OBJECT -> Shape.MAP;
            case START_ARRAY -> Shape.LIST;
            case VALUE_NULL -> Shape.NULL;
            default -> Shape.SCALAR;
        };
        TextNode node = new TextNode(shape, Style.FLOW, "", token.isStructStart() ? "" : parser.getText(), start, line);
        while (token.isStructStart() && !parser.nextToken().isStructEnd()) {
            TextNode child = node(parser, depth + 1);
            if (shape == Shape.MAP) {
                parser.nextToken();
                node.put(child, node(parser, depth + 1));
            } else {
                node.items.add(child);
            }
        }
        node.end = (int) parser.currentLocation().getCharOffset();
        return node;
    }
}
