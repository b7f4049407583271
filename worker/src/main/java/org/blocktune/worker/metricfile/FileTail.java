package org.blocktune.worker.metricfile;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.zip.CRC32C;
import org.blocktune.worker.metricfile.format.FileFormat;
import org.blocktune.worker.metricfile.format.Row;
import org.blocktune.worker.metricfile.format.RowParser;
import org.jspecify.annotations.Nullable;

/**
 * Gives the rows that a file has gained since the last look, and notices when it has been written anew. It goes by the
 * file's size, time and contents, since inotify misses what happens on a network file system.
 */
final class FileTail {
    static final int LARGEST_RECORD = 32 << 20;
    static final long LARGEST_TEXT_FILE = 1L << 30;

    private static final int USUAL_READ = 2 << 20;
    /** How many bytes, at the start and before the offset, show that the file has only grown. */
    private static final int WINDOW = 32 << 10;

    /** A file's size, and its time of change in nanoseconds. A stored format. */
    record Stamp(long size, long modified) {
        static final Stamp NONE = new Stamp(-1, 0);
    }

    /**
     * How far a file has been read. A stored format.
     *
     * @param offset the end of the last whole record
     * @param head the checksum of the file's first bytes
     * @param tail that of the bytes before the offset
     * @param cutLength how many bytes after the offset an earlier process left as half a record
     * @param cut their checksum
     */
    record Position(long offset, int head, int tail, int cutLength, int cut) {
        static final Position START = new Position(0, 0, 0, 0, 0);
    }

    /** Where a later attempt goes on. A stored format. */
    record Bookmark(Stamp stamp, Position position, RowParser.State parser) {
        static final Bookmark NONE = new Bookmark(Stamp.NONE, Position.START, RowParser.State.START);
    }

    /** Receives what a file gains. */
    interface Listener extends Consumer<Row> {
        /** The rows so far are gone from the file, and its new rows follow. */
        void rewritten();
    }

    private final Path file;
    private final Predicate<String> isCounter;
    private final Listener listener;
    private Stamp stamp;
    private Position position;
    private RowParser.State parserState;
    private @Nullable RowParser parser;
    private @Nullable String problem;

    FileTail(Path file, Bookmark bookmark, Predicate<String> isCounter, Listener listener) {
        this.file = file;
        this.isCounter = isCounter;
        this.listener = listener;
        stamp = bookmark.stamp();
        position = bookmark.position();
        parserState = bookmark.parser();
    }

    /** Reads on, and says whether the file had changed. With {@code last}, its writer has finished. */
    boolean read(boolean last, BooleanSupplier stopped) throws IOException {
        if (!last && stampNow().equals(stamp)) {
            return false;
        }
        // Opening a file makes NFS ask the server again.
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            Stamp now = stampNow();
            if (now.size() > LARGEST_TEXT_FILE && !isEvents()) {
                throw new ReadingLimitException(file + " is larger than 1 GiB, which is the limit. Log less often");
            }
            if (now.size() == stamp.size() && now.modified() != stamp.modified()) {
                startAgain();
            }
            boolean more = true;
            while (more && !stopped.getAsBoolean()) {
                more = readPiece(in, now.size(), last);
            }
            stamp = more ? Stamp.NONE : now;
        }
        return true;
    }

    /** After a {@code last} read: why the file could not be read to its end. */
    @Nullable
    String problem() {
        return problem;
    }

    /** Marks the file's present end, for a process that may append to it. What is not a whole record by now is never read. */
    Bookmark bookmark() throws IOException {
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            Stamp now = stampNow();
            RowParser.State state = parser == null ? parserState : parser.state();
            long left = Math.max(0, now.size() - position.offset());
            if (left > USUAL_READ || stamp.equals(Stamp.NONE)) {
                byte[] tail = read(in, Math.max(0, now.size() - WINDOW), now.size());
                return new Bookmark(
                        now, new Position(now.size(), crc(read(in, 0, tail.length)), crc(tail), 0, 0), state);
            }
            byte[] cut = read(in, position.offset(), position.offset() + left);
            return new Bookmark(
                    now,
                    new Position(position.offset(), position.head(), position.tail(), cut.length, crc(cut)),
                    state);
        }
    }

    /** As of the last read. */
    Stamp stamp() {
        return stamp;
    }

    boolean isEvents() {
        return FileFormat.ofName(name()).orElse(null) == FileFormat.EVENTS;
    }

    /** Says whether there is more to read now. */
    private boolean readPiece(RandomAccessFile in, long size, boolean last) throws IOException {
        for (int most = USUAL_READ; ; most = LARGEST_RECORD) {
            long offset = position.offset();
            int before = (int) Math.min(offset, WINDOW);
            long end = Math.min(size, offset + position.cutLength() + most);
            // One read takes the old bytes with the new, so that a rewrite cannot come between the check and the use.
            byte[] bytes = read(in, offset - before, end);
            if (bytes.length < before
                    || crc(bytes, 0, before) != position.tail()
                    || (offset > WINDOW && crc(read(in, 0, WINDOW)) != position.head())) {
                startAgain();
                return true;
            }
            boolean atEnd = end == size;
            RowParser rows = parser(in, last);
            int start = rows == null ? -1 : afterCut(rows, bytes, before, last && atEnd);
            if (rows == null || start < 0) {
                problem = null;
                return false;
            }
            RowParser.Progress progress = rows.parse(bytes, start, last && atEnd, listener);
            problem = progress.problem();
            advance(bytes, offset - before, progress.end());
            if (atEnd || progress.end() > before) {
                return !atEnd;
            } else if (most == LARGEST_RECORD) {
                throw new ReadingLimitException(
                        file + " has no whole record in 32 MiB, which is the limit for a line or a"
                                + " JSON value. Write the metrics to a file of their own, as JSON Lines or CSV");
            }
        }
    }

    /**
     * Where parsing goes on; -1 for not yet. Half a record is passed over where a new one follows it, and is read where
     * the file now has its other half.
     */
    private int afterCut(RowParser rows, byte[] bytes, int start, boolean last) {
        int end = start + position.cutLength();
        if (end == start || end > bytes.length || crc(bytes, start, end) != position.cut()) {
            return start;
        } else if (end == bytes.length) {
            return -1;
        }
        return switch (rows.startsAt(bytes, end, last)) {
            case RECORD -> end;
            case NO_RECORD -> start;
            case TOO_SOON_TO_TELL -> -1;
        };
    }

    /** {@code bytes} are those of the file from {@code origin} on, and have been parsed up to the index {@code end}. */
    private void advance(byte[] bytes, long origin, int end) {
        int head = origin == 0 ? crc(bytes, 0, Math.min(end, WINDOW)) : position.head();
        position = new Position(origin + end, head, crc(bytes, Math.max(0, end - WINDOW), end), 0, 0);
    }

    private @Nullable RowParser parser(RandomAccessFile in, boolean last) throws IOException {
        if (parser == null || position.offset() == 0) {
            byte[] head = read(in, 0, FileFormat.HEAD_BYTES);
            parser = FileFormat.parser(name(), head, last, parserState, isCounter)
                    .orElse(null);
        }
        return parser;
    }

    private void startAgain() {
        position = Position.START;
        parserState = RowParser.State.START;
        parser = null;
        listener.rewritten();
    }

    private String name() {
        return String.valueOf(file.getFileName());
    }

    private Stamp stampNow() throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        return new Stamp(attributes.size(), attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS));
    }

    /** Gives fewer bytes if the file ends sooner. */
    private static byte[] read(RandomAccessFile in, long from, long to) throws IOException {
        byte[] bytes = new byte[(int) Math.max(0, to - from)];
        in.seek(from);
        int filled = 0;
        for (int count; filled < bytes.length && (count = in.read(bytes, filled, bytes.length - filled)) > 0; ) {
            filled += count;
        }
        return filled == bytes.length ? bytes : Arrays.copyOf(bytes, filled);
    }

    private static int crc(byte[] bytes) {
        return crc(bytes, 0, bytes.length);
    }

    private static int crc(byte[] bytes, int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, to - from);
        return (int) crc.getValue();
    }
}
