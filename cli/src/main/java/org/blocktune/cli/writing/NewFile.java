package org.blocktune.cli.writing;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import org.blocktune.model.BadInputException;

/** Writes a file that {@code -o} names, or one beside it. It never overwrites one. */
public final class NewFile {
    private NewFile() {}

    /** The real path of the folder that the file will be in. The folder need not exist. */
    public static Path folderOf(Path file) {
        try {
            return Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file)
                    .toFile()
                    .getCanonicalFile()
                    .toPath();
        } catch (IOException e) {
            throw unwritable(file, e);
        }
    }

    /** The current folder, as a path from the file's folder; empty where they are the same. */
    public static String workdirFrom(Path file) {
        return folderOf(file).relativize(folderOf(Path.of("file"))).toString();
    }

    /** Creates the file's folder too. With {@code secret}, only the owner may read the file. */
    public static void write(Path file, String text, boolean secret) {
        String mode = secret ? "rw-------" : "rw-rw-rw-"; // The umask applies too.
        try {
            Files.createDirectories(folderOf(file));
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode)));
            try {
                Files.writeString(file, text);
            } catch (IOException e) {
                Files.deleteIfExists(file);
                throw e;
            }
        } catch (FileAlreadyExistsException e) {
            throw exists(e.getFile());
        } catch (IOException e) {
            throw unwritable(file, e);
        }
    }

    public static BadInputException exists(String file) {
        return new BadInputException(file + " exists, and was left as it is. Name another file with -o.");
    }

    private static BadInputException unwritable(Path file, IOException cause) {
        return new BadInputException(file + " cannot be written (" + cause + "). Name another file with -o.", cause);
    }
}
