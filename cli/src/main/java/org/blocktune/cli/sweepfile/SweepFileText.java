package org.blocktune.cli.sweepfile;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.blocktune.model.BadInputException;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** The text of a sweep file: UTF-8, or what its byte-order mark says. */
final class SweepFileText {
    static final int MAX_BYTES = 1 << 22;

    private SweepFileText() {}

    static String read(Path file) {
        if (Files.isDirectory(file)) {
            throw new BadInputException(file + " is a folder. Give a sweep file, or use: blocktune resume " + file);
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new BadInputException(file + " is over " + (MAX_BYTES >> 20)
                        + " MiB, the limit for a sweep file. Is it the right file?");
            }
            StringWriter text = new StringWriter();
            new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
            return text.toString();
        } catch (CharacterCodingException e) {
            throw new BadInputException(file + " is not UTF-8 text. Save it as UTF-8.", e);
        } catch (NoSuchFileException e) {
            throw new BadInputException(file + ": no such file. Check the path, or write one with: blocktune init", e);
        } catch (IOException e) {
            String cause = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
            throw new BadInputException(file + " cannot be read: " + cause, e);
        }
    }
}
