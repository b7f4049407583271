package org.blocktune.benchmarks.simulation;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;
import org.blocktune.storage.Journal;
import org.blocktune.storage.JournalReader;
import org.blocktune.storage.SegmentSource;
import org.jspecify.annotations.Nullable;

/** A journal in memory, in the real format and with the real reader, and a replay of it that is kept up to date. */
final class ByteDisk implements Disk, SegmentSource {
    private final List<Segment> segments = new ArrayList<>();
    private Segment current = newSegment();
    /** The segment of the coordinator before the current one. */
    private @Nullable Segment previous;

    private SweepState replayed = new SweepState();
    private JournalReader reader = new JournalReader(this, event -> replayed.apply(event));

    private static final class Segment extends ByteArrayOutputStream {
        private long lines;

        void append(List<Event> events) {
            writeBytes(unchecked(() -> Journal.encode(events, lines)));
            lines += events.size();
        }

        InputStream from(int offset) {
            return new ByteArrayInputStream(buf, offset, Math.max(0, count - offset));
        }
    }

    private interface IoSupplier<T> {
        T get() throws IOException;
    }

    @Override
    public SweepState durable() {
        return replayed;
    }

    @Override
    public void append(List<Event> events) {
        current.append(events);
        unchecked(reader::read);
    }

    @Override
    public int tear(List<Event> events, SplittableRandom random) {
        byte[] encoded = unchecked(() -> Journal.encode(events, current.lines));
        int length = random.nextInt(encoded.length);
        current.write(encoded, 0, length);
        // A line counts if only its line break is missing.
        return (int) IntStream.rangeClosed(0, length)
                .filter(at -> encoded[at] == '\n')
                .count();
    }

    /** Creates the next segment, reads the journal with a new reader, and writes the segment's first line. */
    @Override
    public SweepState reopen() {
        previous = current;
        current = newSegment();
        SweepState sweepState = new SweepState();
        replayed = sweepState;
        reader = new JournalReader(this, event -> replayed.apply(event));
        Journal.End end = unchecked(reader::read);
        current.writeBytes(unchecked(() -> Journal.encodeFirstLine(end)));
        current.lines = 1;
        replayed = new SweepState();
        sweepState.settings().ifPresent(any -> replayed.apply(new Event.Restored(sweepState.snapshot())));
        return sweepState;
    }

    @Override
    public void appendAsFrozenCoordinator(List<Event> events) {
        Objects.requireNonNull(previous, "no coordinator has been replaced").append(events);
        unchecked(reader::read);
    }

    /** A coordinator creates its segment and crashes within its first line. Call {@link #reopen} next. */
    void crashWhileReopening(SplittableRandom random) {
        Segment abandoned = newSegment();
        byte[] firstLine = unchecked(() -> Journal.encodeFirstLine(new JournalReader(this, event -> {}).read()));
        abandoned.write(firstLine, 0, random.nextInt(firstLine.length));
    }

    @Override
    public int newest() {
        return segments.size();
    }

    @Override
    public InputStream open(int segment, long offset) {
        return segments.get(segment - 1).from((int) offset);
    }

    @Override
    public Path path(int segment) {
        return Path.of("segment-" + segment);
    }

    private Segment newSegment() {
        Segment segment = new Segment();
        segments.add(segment);
        return segment;
    }

    private static <T> T unchecked(IoSupplier<T> action) {
        try {
            return action.get();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
