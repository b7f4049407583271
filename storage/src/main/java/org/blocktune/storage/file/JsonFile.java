package org.blocktune.storage.file;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;

/** What the readers of stored files share: parsing, the check of the format's number, and the wording of errors. */
public final class JsonFile {
    private JsonFile() {}

    /** Reads Python's {@code NaN} and {@code Infinity} too, which mpi_opt's files may hold. */
    public static JsonNode read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            if (!beginsAnObject(file)) {
                throw new BadInputException(file + " holds no JSON object, so it is not a sweep's history or snapshot."
                        + " Give a sweep's directory, such as runs/<label>, and not its sweep file. If the file is a"
                        + " copy that went wrong, copy it again.");
            }
            return Json.MAPPER
                    .reader()
                    .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(in);
        } catch (JsonProcessingException e) {
            String line = e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr();
            throw new BadInputException(
                    file + line + ": the file is cut short or damaged (" + reason(e)
                            + "). Copy it again, whole, or use the sweep's directory.",
                    e);
        } catch (IOException e) {
            throw new BadInputException("cannot read " + file + ": " + reason(e), e);
        }
    }

    private static boolean beginsAnObject(Path file) throws IOException {
        try (JsonParser parser = Json.MAPPER.createParser(Files.newInputStream(file))) {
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
