package org.blocktune.cli.output;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** This process's standard output and error, each behind a queue. */
public record StandardStreams(QueuedStream out, QueuedStream err) {
    private static @Nullable StandardStreams installed;

    /**
     * Makes {@code System.out} and {@code System.err} queued.
     *
     * @param pipes by file descriptor, a pipe to write to in place of that descriptor
     * @param essentialPrefix goes before each essential line, for a process that relays the output
     */
    public static synchronized void install(Map<Integer, Path> pipes, String essentialPrefix) {
        Path outFile = pipes.getOrDefault(1, Path.of("/dev/stdout"));
        Path errFile = pipes.getOrDefault(2, Path.of("/dev/stderr"));
        OutputQueue err = OutputQueue.start("stderr", open(pipes.get(2), FileDescriptor.err), null);
        // Two streams to one file share a queue, which keeps their lines in order.
        OutputQueue out = isSameFile(outFile, errFile)
                ? err
                : OutputQueue.start("stdout", open(pipes.get(1), FileDescriptor.out), err);
        installed = new StandardStreams(
                new QueuedStream(out, essentialPrefix, false), new QueuedStream(err, essentialPrefix, true));
        System.setOut(installed.out());
        System.setErr(installed.err());
    }

    public static synchronized StandardStreams get() {
        return Objects.requireNonNull(installed, "the standard streams are not installed");
    }

    /** Completes once nothing is left to write. */
    public static synchronized CompletableFuture<Void> written() {
        StandardStreams streams = installed;
        // Standard error comes second, since it takes the summary if standard output is closed.
        return streams == null
                ? CompletableFuture.completedFuture(null)
                : streams.out()
                        .queue()
                        .written()
                        .thenComposeAsync(done -> streams.err().queue().written());
    }

    @SuppressWarnings(
            "try") // Opening a named pipe to write blocks unless it has a reader, so this process is one for a moment.
    private static WritableByteChannel open(@Nullable Path pipe, FileDescriptor own) {
        if (pipe != null) {
            try (RandomAccessFile reader = new RandomAccessFile(pipe.toFile(), "rw")) {
                return new FileOutputStream(pipe.toFile(), true).getChannel();
            } catch (IOException anotherUsersPipe) {
                // The process's own descriptor leads to the same place.
            }
        }
        return new FileOutputStream(own).getChannel();
    }

    private static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException closed) {
            return false;
        }
    }
}
