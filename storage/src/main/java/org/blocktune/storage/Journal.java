package org.blocktune.storage;

import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.CRC32C;
import org.blocktune.model.Json;
import org.blocktune.model.state.Event;

/**
 * Appends events to {@code journal.jsonl}. A line is {@code {"crc":"…","format":1,"n":…,"event":{…}}}, where {@code n}
 * is the line's number, and {@code crc} the CRC-32C of all bytes from {@code "format"} to the last brace.
 */
public final class Journal implements Closeable {
    public static final String NAME = "journal.jsonl";
    static final int FORMAT = 1;
    /** The length of a line's start, up to where the checksum's bytes begin. */
    static final int PREFIX_LENGTH = checksumPrefix(new byte[0], 0, 0).length;

    private static final ObjectWriter WRITER = Json.MAPPER.writerFor(Line.class);

    record Line(int format, long n, Event event) {}

    /** Where a journal's complete lines end: after this many lines, and this many bytes without the last line break. */
    public record End(long lines, long bytes) {}

    private final FileChannel channel;
    private long lines;

    /** Truncates an incomplete last line, if there is one. */
    Journal(Path directory, End end) throws IOException {
        channel = FileChannel.open(directory.resolve(NAME), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        lines = end.lines();
        try {
            channel.truncate(end.bytes()).position(end.bytes());
            if (lines > 0) {
                write(new byte[] {'\n'});
            } else {
                syncDirectory(directory);
            }
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Returns once all are on disk. After a failure, some may be there, followed by an incomplete line, so the caller must append no more. */
    public void append(List<Event> events) throws IOException {
        write(encode(events, lines));
        channel.force(false);
        lines += events.size();
    }

    /** The lines that hold these events, in a journal that has {@code linesBefore} already. */
    public static byte[] encode(List<Event> events, long linesBefore) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        long line = linesBefore;
        for (Event event : events) {
            byte[] json = WRITER.writeValueAsBytes(new Line(FORMAT, ++line, event));
            out.writeBytes(checksumPrefix(json, 1, json.length));
            out.write(json, 1, json.length - 1);
            out.write('\n');
        }
        return out.toByteArray();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    /** The start of the line whose other bytes are these. */
    static byte[] checksumPrefix(byte[] bytes, int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, to - from);
        return ("{\"crc\":\"" + HexFormat.of().toHexDigits((int) crc.getValue()) + "\",")
                .getBytes(StandardCharsets.US_ASCII);
    }

    private void write(byte[] bytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        while (buffer.hasRemaining()) {
            channel.write(buffer);
        }
    }

    private static void syncDirectory(Path directory) {
        try (FileChannel folder = FileChannel.open(directory)) {
            folder.force(true);
        } catch (IOException unsupported) {
            // Some cluster file systems cannot sync a directory; those make a new name durable by themselves.
        }
    }
}
