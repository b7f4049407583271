package org.blocktune.transport;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who besides its owner may read a file that is made from a sweep file. The umask may allow less.
 *
 * @param group the one group that may, or null for none; it does not matter where {@code everyone} may
 */
public record FileAccess(boolean everyone, @Nullable String group) {
    public static final FileAccess EVERYONE = new FileAccess(true, null);
    public static final FileAccess OWNER = new FileAccess(false, null);

    /** Who may read this file; everyone, if there is none. */
    public static FileAccess of(Path file) {
        try {
            PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
            Set<PosixFilePermission> mode = attributes.permissions();
            return new FileAccess(
                    mode.contains(PosixFilePermission.OTHERS_READ),
                    mode.contains(PosixFilePermission.GROUP_READ)
                            ? attributes.group().getName()
                            : null);
        } catch (IOException missing) {
            return EVERYONE;
        }
    }

    /** Those whom both allow. */
    public FileAccess and(FileAccess other) {
        if (everyone || other.everyone) {
            return everyone ? other : this;
        }
        return equals(other) ? this : OWNER;
    }

    /** Creates the file if it is missing, and leaves it no more readable than this. Call it before writing. */
    public Path prepare(Path file) throws IOException {
        if (everyone) {
            return file;
        }
        try {
            String mode = group == null ? "rw-------" : "rw-rw----";
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode)));
        } catch (FileAlreadyExistsException e) {
            // It is narrowed below.
        }
        return narrow(file);
    }

    /** Leaves the file, if there is one, no more readable than this. */
    public Path narrow(Path file) throws IOException {
        if (everyone || !Files.isRegularFile(file)) {
            return file;
        }
        PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
        Set<PosixFilePermission> mode = attributes.permissions();
        String denied = attributes.group().getName().equals(group) ? "------rwx" : "---rwxrwx";
        if (mode.removeAll(PosixFilePermissions.fromString(denied))) {
            Files.setPosixFilePermissions(file, mode);
        }
        return file;
    }
}
