package org.blocktune.storage;

import com.fasterxml.jackson.core.JsonParser;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.blocktune.model.Json;
import org.blocktune.storage.file.JsonSource;

/** Splits a segment into lines, and checks their checksums. As a {@link JsonSource}, it is the current line. */
final class LineScanner implements JsonSource, Closeable {
    private static final int HEAD_LENGTH = 80;

    private final SegmentSource source;
    private final int segment;
    private final long limit;
    private final InputStream in;
    private final CRC32C crc = new CRC32C();
    private final byte[] chunk = new byte[8192];
    private int chunkStart;
    private int chunkEnd;
    /** The current line's bytes, or only the first of them if it is longer than {@link JournalLine#MAX_BUFFERED}. */
    private byte[] line = new byte[1024];

    private long start;
    private long length;
    private boolean hasLineBreak;

    /** Reads the bytes from {@code offset}, where a line starts, up to {@code limit}. */
    LineScanner(SegmentSource source, int segment, long offset, long limit) throws IOException {
        this.source = source;
        this.segment = segment;
        this.limit = limit;
        start = offset;
        in = source.open(segment, offset);
    }

    /** Moves to the next line, and returns false if there is none. */
    boolean next() throws IOException {
        start = end() + (hasLineBreak ? 1 : 0);
        length = 0;
        hasLineBreak = false;
        crc.reset();
        while (!hasLineBreak && (chunkStart < chunkEnd || fill())) {
            int at = chunkStart;
            while (at < chunkEnd && chunk[at] != '\n') {
                at++;
            }
            extend(at - chunkStart);
            hasLineBreak = at < chunkEnd;
            chunkStart = at + 1;
        }
        return hasLineBreak || length > 0;
    }

    /** The offset after the line's last byte, not counting the line break. */
    long end() {
        return start + length;
    }

    boolean checksumMatches() {
        int prefix = JournalLine.PREFIX_LENGTH;
        return length > prefix && Arrays.equals(line, 0, prefix, JournalLine.prefix(crc), 0, prefix);
    }

    /** The start of the line, which says what kind it is. */
    String head() {
        return new String(line, 0, (int) Math.min(length, HEAD_LENGTH), StandardCharsets.ISO_8859_1);
    }

    boolean isInFormat(int format) {
        return head().startsWith("\"format\":" + format + ",", JournalLine.PREFIX_LENGTH);
    }

    /**
     * Whether a crash can explain a wrong checksum: the line has no line break, or it holds the zeros that a power cut
     * leaves in place of blocks that were never synced.
     */
    boolean isIncomplete() throws IOException {
        if (!hasLineBreak) {
            return true;
        }
        try (InputStream bytes = new BufferedInputStream(source.open(segment, start))) {
            int zeros = 0;
            for (long at = 0; at < length && zeros < 2; at++) {
                zeros = bytes.read() == 0 ? zeros + 1 : 0;
            }
            return zeros == 2;
        }
    }

    @Override
    public JsonParser parser() throws IOException {
        return length <= JournalLine.MAX_BUFFERED
                ? Json.MAPPER.createParser(line, 0, (int) length)
                : Json.MAPPER.createParser(source.open(segment, start));
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean fill() throws IOException {
        chunkStart = 0;
        chunkEnd = end() < limit ? in.read(chunk, 0, (int) Math.min(chunk.length, limit - end())) : 0;
        return chunkEnd > 0;
    }

    private void extend(int count) {
        int inPrefix = (int) Math.min(count, Math.max(0, JournalLine.PREFIX_LENGTH - length));
        crc.update(chunk, chunkStart + inPrefix, count - inPrefix);
        if (length + count <= JournalLine.MAX_BUFFERED) {
            if (length + count > line.length) {
                line = Arrays.copyOf(line, 2 * ((int) length + count));
            }
            System.arraycopy(chunk, chunkStart, line, (int) length, count);
        }
        length += count;
    }
}
