package org.blocktune.storage.file;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;

/**
 * A history or a snapshot, open for reading. Each pass over it sees the same contents, even if a coordinator replaces the
 * file meanwhile. This class also checks format numbers and words errors for the other readers of stored files.
 */
public final class JsonFile implements JsonSource, AutoCloseable {
    /** Reads Python's {@code NaN} and {@code Infinity} too, which mpi_opt's files may hold. */
    private static final ObjectReader READER = Json.MAPPER
            .reader()
            .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .without(JsonParser.Feature.AUTO_CLOSE_SOURCE);

    private final Path path;
    private final FileChannel channel;
    private final ObjectNode outline = Json.MAPPER.createObjectNode();

    private JsonFile(Path path) throws IOException {
        this.path = path;
        channel = FileChannel.open(path);
    }

    /** Throws {@link BadInputException} unless the file holds one complete JSON object. */
    public static JsonFile open(Path path) {
        try {
            JsonFile file = new JsonFile(path);
            try {
                file.readOutline();
            } catch (IOException | RuntimeException e) {
                file.close();
                throw e;
            }
            return file;
        } catch (JsonProcessingException e) {
            String line = e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr();
            throw new BadInputException(
                    path + line + ": the file is cut short or damaged (" + reason(e)
                            + "). Copy it again, whole, or use the sweep's directory.",
                    e);
        } catch (IOException e) {
            throw new BadInputException("cannot read " + path + ": " + reason(e), e);
        }
    }

    public Path path() {
        return path;
    }

    /** The file's top-level keys and their values, with null in place of each array and object. */
    public JsonNode outline() {
        return outline;
    }

    @Override
    public JsonParser parser() throws IOException {
        return READER.createParser(Channels.newInputStream(channel.position(0)));
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            // The file was only read, so nothing is lost.
        }
    }

    private void readOutline() throws IOException {
        if (!beginsAnObject()) {
            throw new BadInputException(path + " holds no JSON object, so it is not a sweep's history or snapshot."
                    + " Give a sweep's directory, such as runs/<label>, and not its sweep file. If the file is a"
                    + " copy that went wrong, copy it again.");
        }
        try (JsonParser parser = parser()) {
            parser.nextToken();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                outline.set(key, parser.nextToken().isScalarValue() ? READER.readTree(parser) : null);
                parser.skipChildren();
            }
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "more text follows its end");
            }
        }
    }

    private boolean beginsAnObject() throws IOException {
        try (JsonParser parser = parser()) {
            return parser.nextToken() == JsonToken.START_OBJECT;
        } catch (JsonProcessingException notJson) {
            return false;
        }
    }

    public static void requireFormat(Path file, int found, int known) {
        if (found > known) {
            throw new BadInputException(file + " is in format " + found + ", which is newer than this Blocktune reads ("
                    + known + "). Upgrade Blocktune.");
        }
    }

    /** An exception's cause in a few words. */
    public static String reason(Exception e) {
        if (e instanceof JsonEOFException) {
            return "it ends too soon";
        } else if (e instanceof JsonProcessingException json) {
            return json.getOriginalMessage().lines().findFirst().orElse("it is not JSON");
        } else if (e instanceof NoSuchFileException) {
            return "no such file or folder: " + e.getMessage();
        } else if (e instanceof AccessDeniedException) {
            return "permission denied: " + e.getMessage();
        } else if (e instanceof FileAlreadyExistsException) {
            return "a file is in the way: " + e.getMessage();
        }
        return e instanceof NullPointerException || e.getMessage() == null ? "a part is missing" : e.getMessage();
    }
}
