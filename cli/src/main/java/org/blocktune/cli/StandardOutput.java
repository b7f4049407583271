package org.blocktune.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Optional;
import org.blocktune.cli.output.FileTypes;
import org.jspecify.annotations.Nullable;

/** Remembers why a write failed, which a {@code PrintWriter} does not.  */
final class StandardOutput extends OutputStream {
    private final OutputStream out = new FileOutputStream(FileDescriptor.out);
    private @Nullable IOException failure;

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            failure = e;
            throw e;
        }
    }

    /** Why output was lost, unless only because its reader had seen enough, as {@code head} has. */
    Optional<String> problem() {
        return failure == null || isPipeOrSocket() ? Optional.empty() : Optional.ofNullable(failure.getMessage());
    }

    /** A write to one fails when its reader has gone. The error's message is in the user's language, so it cannot tell. */
    private static boolean isPipeOrSocket() {
        Path out = Path.of("/dev/stdout");
        return FileTypes.isPipe(out) || FileTypes.isSocket(out);
    }
}
