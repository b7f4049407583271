package org.blocktune.worker.metricfile.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.zip.CRC32C;

/**
 * Parses a TensorBoard event file into rows of the scalars that share a step. The file is a series of TFRecords: a
 * length, its checksum, the event and its checksum. Only TensorFlow's own libraries read those from Java.
 *
 * <p>Lightning and the Trainer write the epoch as one more scalar, after the values that it belongs to. So values wait
 * until their step has its epoch or is over, unless their tags have come without one before.
 */
final class EventParser implements RowParser {
    static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;
    private static final int CRC_MASK = 0xa282ead8;
    /** A larger event holds images or a graph. */
    private static final int LARGEST_EVENT = 1 << 20;

    private static final int MOST_TAGS = 10_000;

    private final Predicate<String> isCounter;
    private final Map<String, Double> waiting = new LinkedHashMap<>();
    private final Map<String, Double> counters = new LinkedHashMap<>();
    private final Set<String> uncounted = new HashSet<>();
    private long step;
    private long toSkip;

    EventParser(Predicate<String> isCounter) {
        this.isCounter = isCounter;
    }

    static boolean hasHeader(byte[] bytes, int at) {
        return bytes.length - at >= HEADER_BYTES && hasChecksum(bytes, at, Long.BYTES);
    }

    @Override
    public Progress parse(byte[] bytes, int from, boolean last, Consumer<Row> rows) {
        Progress progress = parseEvents(bytes, from, rows);
        if (last || !counters.isEmpty() || uncounted.containsAll(waiting.keySet())) {
            flush(rows);
        }
        boolean cut = last && progress.problem() == null && (progress.end() < bytes.length || toSkip > 0);
        return cut
                ? new Progress(
                        progress.end(), "ends in the middle of an event. Close the writer before the script ends")
                : progress;
    }

    @Override
    public Start startsAt(byte[] bytes, int from, boolean last) {
        if (bytes.length - from < HEADER_BYTES && !last) {
            return Start.TOO_SOON_TO_TELL;
        }
        return hasHeader(bytes, from) ? Start.RECORD : Start.NO_RECORD;
    }

    @Override
    public State state() {
        return State.START;
    }

    private Progress parseEvents(byte[] bytes, int from, Consumer<Row> rows) {
        int at = from;
        while (true) {
            int skipped = (int) Math.min(toSkip, bytes.length - at);
            toSkip -= skipped;
            at += skipped;
            if (bytes.length - at < HEADER_BYTES) {
                return new Progress(at, null);
            }
            long length = littleEndian(bytes).getLong(at);
            if (!hasHeader(bytes, at) || length < 0 || length > Long.MAX_VALUE / 2) {
                return new Progress(at, "is damaged, or is no TensorBoard event file: a length has a wrong checksum");
            }
            long size = HEADER_BYTES + length + Integer.BYTES;
            if (length <= LARGEST_EVENT) {
                if (size > bytes.length - at) {
                    return new Progress(at, null);
                } else if (!hasChecksum(bytes, at + HEADER_BYTES, (int) length)) {
                    return new Progress(at, "is damaged: an event after step " + step + " has a wrong checksum");
                }
                try {
                    add(EventScalars.of(bytes, at + HEADER_BYTES, (int) length), rows);
                } catch (IOException e) {
                    return new Progress(at, "holds records that are no TensorBoard events");
                }
            }
            toSkip = size;
        }
    }

    private void add(EventScalars event, Consumer<Row> rows) {
        if (!event.values().isEmpty() && event.step() != step) {
            if (counters.isEmpty() && uncounted.size() < MOST_TAGS) {
                uncounted.addAll(waiting.keySet());
            }
            flush(rows);
            counters.clear();
            step = event.step();
        }
        event.values().forEach((tag, value) -> {
            if (isCounter.test(tag)) {
                counters.put(tag, value);
                flush(rows);
                return;
            }
            if (waiting.containsKey(tag) || waiting.size() == MOST_TAGS) {
                flush(rows);
            }
            waiting.put(tag, value);
        });
    }

    private void flush(Consumer<Row> rows) {
        if (!waiting.isEmpty()) {
            Row row = Row.empty("", 0);
            row.numbers().putAll(counters);
            row.numbers().putIfAbsent("step", (double) step);
            row.numbers().putAll(waiting);
            waiting.clear();
            rows.accept(row);
        }
    }

    /** Whether the masked CRC-32C of these bytes follows them. */
    private static boolean hasChecksum(byte[] bytes, int from, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, length);
        return Integer.rotateRight((int) crc.getValue(), 15) + CRC_MASK
                == littleEndian(bytes).getInt(from + length);
    }

    private static ByteBuffer littleEndian(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
