package org.blocktune.benchmarks.simulation;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;
import org.blocktune.storage.Journal;
import org.blocktune.storage.JournalReader;

/** A journal in memory, in the real format, with a replay of it that is kept up to date. */
final class ByteDisk implements Disk {
    private static final Path NAME = Path.of(Journal.NAME);

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private SweepState replayed = new SweepState();
    private JournalReader reader = new JournalReader(NAME, replayed);
    private long lines;

    @Override
    public SweepState durable() {
        return replayed;
    }

    @Override
    public void append(List<Event> events) {
        byte[] encoded = encode(events);
        bytes.writeBytes(encoded);
        reader.feed(encoded);
        lines += events.size();
    }

    @Override
    public void tear(List<Event> events, SplittableRandom random) {
        byte[] encoded = encode(events);
        bytes.write(encoded, 0, random.nextInt(encoded.length));
    }

    @Override
    public SweepState reopen() {
        SweepState sweepState = new SweepState();
        JournalReader fresh = new JournalReader(NAME, sweepState);
        byte[] all = bytes.toByteArray();
        fresh.feed(all);
        Journal.End end = fresh.finish();
        lines = end.lines();
        bytes.reset();
        if (lines > 0) {
            bytes.write(all, 0, (int) end.bytes());
            bytes.write('\n');
        }
        replayed = new SweepState();
        sweepState.definition().ifPresent(any -> replayed.apply(new Event.Restored(sweepState.snapshot())));
        reader = new JournalReader(NAME, replayed, end);
        return sweepState;
    }

    private byte[] encode(List<Event> events) {
        try {
            return Journal.encode(events, lines);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
