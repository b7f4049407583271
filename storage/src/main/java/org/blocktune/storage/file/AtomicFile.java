package org.blocktune.storage.file;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.blocktune.model.FileAccess;

/** Writes a file so that a reader, or a crash, finds either the old contents or the new. */
public final class AtomicFile {
    /** Writes the contents. It may close the stream. */
    @FunctionalInterface
    public interface Contents {
        void writeTo(OutputStream out) throws IOException;
    }

    private AtomicFile() {}

    /** A file may have only one writer at a time: the temporary file's name is fixed, so that crashes do not pile up such files. */
    public static void write(Path file, FileAccess access, Contents contents) throws IOException {
        write(file, file.resolveSibling("." + file.getFileName() + ".tmp"), access, contents);
    }

    /** Writes the contents to {@code temporary}, which must be in the file's directory, and then renames that. */
    public static void write(Path file, Path temporary, FileAccess access, Contents contents) throws IOException {
        try {
            // This is a stream, since an interrupt would close a channel.
            try (FileOutputStream out = new FileOutputStream(
                    FilePermissions.prepare(temporary, access).toFile())) {
                OutputStream buffered = new BufferedOutputStream(out, 1 << 16) {
                    @Override
                    public void close() {}
                };
                contents.writeTo(buffered);
                buffered.flush();
                out.getFD().sync();
            }
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }
}
