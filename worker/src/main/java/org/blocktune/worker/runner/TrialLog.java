package org.blocktune.worker.runner;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.blocktune.model.FileAccess;
import org.jspecify.annotations.Nullable;

/**
 * A Java trial's {@code rank-<n>.log}: what it prints, and the stack trace if it fails. The file is made at the first
 * byte, so a silent trial costs no disk operation.
 */
public final class TrialLog extends OutputStream {
    /** Threads that a trial starts inherit its log. Once that is closed, they print to the console. */
    private static final InheritableThreadLocal<TrialLog> CURRENT = new InheritableThreadLocal<>();

    private final Supplier<Path> file;
    private final FileAccess access;
    private @Nullable OutputStream out;
    private volatile boolean closed;

    private TrialLog(Supplier<Path> file, FileAccess access) {
        this.access = access;
        this.file = file;
    }

    /** From now on, what trials write to {@code System.out} and {@code System.err} goes to their logs. */
    public static void captureStandardStreams() {
        System.setOut(routed(System.out));
        System.setErr(routed(System.err));
    }

    public static TrialLog open(AttemptContext context, int member, FileAccess access) {
        TrialLog log = new TrialLog(() -> context.directory().resolve("rank-" + member + ".log"), access);
        CURRENT.set(log);
        return log;
    }

    public void record(Throwable thrown) {
        thrown.printStackTrace(new PrintStream(this, true, StandardCharsets.UTF_8));
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            if (out == null) {
                out = new CappedLog(file.get(), access);
            }
        } catch (UncheckedIOException e) {
            throw new IOException(e); // A PrintStream swallows this kind, as a failed print should be.
        }
        out.write(bytes, offset, length);
    }

    @Override
    public synchronized void close() {
        closed = true;
        CURRENT.remove();
        try {
            if (out != null) {
                out.close();
            }
        } catch (IOException e) {
            // A log that cannot be closed must not cost the trial its result.
        }
    }

    private static PrintStream routed(PrintStream console) {
        OutputStream router = new OutputStream() {
            @Override
            public void write(int oneByte) throws IOException {
                write(new byte[] {(byte) oneByte}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                TrialLog log = CURRENT.get();
                (log == null || log.closed ? console : log).write(bytes, offset, length);
            }
        };
        return new PrintStream(router, true, StandardCharsets.UTF_8);
    }
}
