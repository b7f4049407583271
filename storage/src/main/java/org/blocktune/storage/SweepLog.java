package org.blocktune.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.host.ThisHost;
import org.blocktune.storage.history.Timestamps;

/** {@code coordinator.log}. Nothing depends on it, so a write that fails is dropped. */
public final class SweepLog implements Closeable {
    public static final String NAME = "coordinator.log";

    private final String host = ThisHost.name();
    private final PrintWriter out;

    SweepLog(Path directory) throws IOException {
        out = new PrintWriter(
                Files.newOutputStream(directory.resolve(NAME), StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                false,
                StandardCharsets.UTF_8);
    }

    public void info(String message) {
        write("INFO", message);
    }

    public void warn(String message) {
        write("WARN", message);
    }

    public void error(String message, Throwable cause) {
        StringWriter trace = new StringWriter();
        cause.printStackTrace(new PrintWriter(trace));
        write("ERROR", message + "\n" + trace);
    }

    public void flush() {
        out.flush();
    }

    @Override
    public void close() {
        out.close();
    }

    private void write(String level, String message) {
        String tags = Timestamps.time(System.currentTimeMillis()) + " " + host + " rank 0 " + level + " ";
        message.lines()
                .forEach(line ->
                        out.append(tags).append(TerminalEscaper.text(line)).append('\n'));
    }
}
