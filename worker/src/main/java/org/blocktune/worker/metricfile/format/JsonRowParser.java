package org.blocktune.worker.metricfile.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.blocktune.model.Json;
import org.blocktune.storage.file.JsonFile;

/** Parses any number of JSON values: one document, or one value a line. A value counts once it is closed. */
final class JsonRowParser implements RowParser {
    /** Python writes {@code NaN} and {@code Infinity}. */
    private static final ObjectReader READER = Json.MAPPER.reader().with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS);

    private final Encoding encoding;
    private long lines;

    JsonRowParser(Encoding encoding, State state) {
        this.encoding = encoding;
        lines = state.lines();
    }

    @Override
    public Progress parse(byte[] bytes, int from, boolean last, Consumer<Row> rows) {
        int start = encoding.skipMark(bytes, from);
        int end = start;
        long linesBefore = lines;
        try (JsonParser parser = open(bytes, start)) {
            while (parser.nextToken() != null) {
                long line = linesBefore + parser.currentTokenLocation().getLineNr();
                if (!parser.currentToken().isStructStart()) {
                    return new Progress(end, "has a value with no name on line " + line + ". Write a JSON object");
                }
                JsonNode value = READER.readTree(parser);
                end = start + (int) offset(parser);
                lines = linesBefore + parser.currentLocation().getLineNr() - 1;
                JsonRows.of(value, lines + 1 == line ? line : 0, rows);
            }
            lines = linesBefore + parser.currentLocation().getLineNr() - 1;
            return new Progress(start + (bytes.length - start) / encoding.width * encoding.width, null);
        } catch (IOException e) {
            long line = e instanceof JsonProcessingException json && json.getLocation() != null
                    ? linesBefore + json.getLocation().getLineNr()
                    : lines + 1;
            return new Progress(end, "is not valid JSON, on line " + line + ": " + JsonFile.reason(e));
        }
    }

    @Override
    public Start startsAt(byte[] bytes, int from, boolean last) {
        String text = encoding.units(bytes, from).stripLeading();
        int end = text.indexOf('\n');
        if (end < 0 && !last) {
            return Start.TOO_SOON_TO_TELL;
        }
        try (JsonParser parser = READER.createParser(end < 0 ? text : text.substring(0, end))) {
            JsonNode value = READER.readTree(parser);
            return value != null && value.isObject() && parser.nextToken() == null ? Start.RECORD : Start.NO_RECORD;
        } catch (IOException e) {
            return Start.NO_RECORD;
        }
    }

    @Override
    public State state() {
        return new State(lines, null);
    }

    private JsonParser open(byte[] bytes, int start) throws IOException {
        return encoding == Encoding.UTF_8
                ? READER.createParser(Arrays.copyOfRange(bytes, start, bytes.length))
                : READER.createParser(encoding.units(bytes, start));
    }

    /** In bytes. The library counts characters where it decodes UTF-16, as it does for a file with no mark too. */
    private static long offset(JsonParser parser) {
        long bytes = parser.currentLocation().getByteOffset();
        return bytes >= 0 ? bytes : 2 * parser.currentLocation().getCharOffset();
    }
}
