package org.blocktune.storage;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;
import org.blocktune.model.Json;
import org.blocktune.model.state.Event;
import org.blocktune.storage.format.FormatUpgrade;
import org.jspecify.annotations.Nullable;

/**
 * A line of the journal: {@code {"crc":"…","format":2,"n":…,"event":{…}}}, where {@code crc} is the CRC-32C of all bytes
 * from {@code "format"} to the last brace. A line has one of {@code event}, {@code follows} and {@code continuedIn}.
 *
 * @param n the line's number in its segment
 * @param follows on the first line of each segment but the first: where the segment before it ends
 * @param continuedIn after a segment's end: the number of the next segment
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record JournalLine(
        int format,
        long n,
        @Nullable Event event,
        Journal.@Nullable End follows,
        @Nullable Integer continuedIn) {
    /** The length of a line's start, up to where the checksum's bytes begin. */
    static final int PREFIX_LENGTH = prefix(new CRC32C()).length;
    /** A longer line, such as one with a whole snapshot, is streamed and never held in memory. */
    static final int MAX_BUFFERED = 1 << 20;

    private static final ObjectWriter WRITER = Json.MAPPER
            .writerFor(JournalLine.class)
            .withoutFeatures(JsonGenerator.Feature.AUTO_CLOSE_TARGET, JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);

    static JournalLine of(long n, Event event) {
        return new JournalLine(FormatUpgrade.CURRENT, n, event, null, null);
    }

    static JournalLine first(Journal.End previous) {
        return new JournalLine(FormatUpgrade.CURRENT, 1, null, previous, null);
    }

    static JournalLine last(Journal.End end, int nextSegment) {
        return new JournalLine(FormatUpgrade.CURRENT, end.lines() + 1, null, null, nextSegment);
    }

    /** The start of the line whose other bytes have this checksum. */
    static byte[] prefix(Checksum crc) {
        return ("{\"crc\":\"" + HexFormat.of().toHexDigits((int) crc.getValue()) + "\",")
                .getBytes(StandardCharsets.US_ASCII);
    }

    /** The checksum comes first, so a line that is too long to buffer is serialized twice. */
    void writeTo(OutputStream out) throws IOException {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                super.write(bytes, offset, count > MAX_BUFFERED ? 0 : length);
            }
        };
        CRC32C crc = new CRC32C();
        writeAfterOpeningBrace(new CheckedOutputStream(buffer, crc));
        out.write(prefix(crc));
        if (buffer.size() > MAX_BUFFERED) {
            writeAfterOpeningBrace(out);
        } else {
            buffer.writeTo(out);
        }
        out.write('\n');
    }

    private void writeAfterOpeningBrace(OutputStream target) throws IOException {
        WRITER.writeValue(
                new FilterOutputStream(target) {
                    private int toSkip = 1;

                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        out.write(bytes, offset + toSkip, length - toSkip);
                        toSkip = 0;
                    }
                },
                this);
    }
}
