package org.blocktune.cli.output;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.blocktune.model.Threads;
import org.blocktune.report.format.Formats;
import org.jspecify.annotations.Nullable;

/**
 * Output that a thread of its own writes, so that adding to it never blocks. Once more than {@link #MAX_BYTES} are
 * waiting, the oldest lines are dropped, and a line in their place counts them. Text that is added as essential is never
 * dropped. Thread-safe.
 */
public final class OutputQueue {
    static final int MAX_BYTES = 4 << 20;
    /** The memory that a chunk takes beside its text. */
    private static final int CHUNK_OVERHEAD = 64;

    private static final int BATCH_BYTES = 1 << 16;

    private record Chunk(byte[] bytes, boolean essential) {
        /** What it counts for towards {@link #MAX_BYTES}. */
        int weight() {
            return essential ? 0 : bytes.length + CHUNK_OVERHEAD;
        }

        boolean endsLine() {
            return bytes[bytes.length - 1] == '\n';
        }

        long lines() {
            return IntStream.range(0, bytes.length)
                    .filter(at -> bytes[at] == '\n')
                    .count();
        }
    }

    private record Batch(long droppedBefore, List<Chunk> chunks) {}

    private final WritableByteChannel channel;
    private final @Nullable OutputQueue fallback;
    /** The chunks that are kept from before the last line that was dropped. */
    private final Deque<Chunk> beforeGap = new ArrayDeque<>();

    private final Deque<Chunk> waiting = new ArrayDeque<>();
    private long waitingBytes;
    private long droppedLines;

    /** How many more bytes are kept to finish a line that the writer has begun. Limited, since a bar never ends. */
    private long restOfLine;

    private boolean atLineStart = true;
    private CompletableFuture<Void> written = CompletableFuture.completedFuture(null);

    private OutputQueue(WritableByteChannel channel, @Nullable OutputQueue fallback) {
        this.channel = channel;
        this.fallback = fallback;
    }

    /** {@code fallback} gets the essential text that the channel fails to take, as when its reader has closed it. */
    static OutputQueue start(String threadName, WritableByteChannel channel, @Nullable OutputQueue fallback) {
        OutputQueue queue = new OutputQueue(channel, fallback);
        Threads.start(threadName, queue::writeForever);
        return queue;
    }

    /** Takes the array, which the caller must not change afterwards. */
    public synchronized void add(byte[] bytes, boolean essential) {
        if (bytes.length == 0) {
            return;
        }
        Chunk chunk = new Chunk(bytes, essential);
        waiting.add(chunk);
        waitingBytes += chunk.weight();
        // The newest chunk always stays, and no line is left without its start.
        boolean inLine = false;
        while (waiting.size() > 1 && (waitingBytes > MAX_BYTES || inLine)) {
            Chunk oldest = removeOldest();
            inLine = !oldest.essential() && !oldest.endsLine();
            if (oldest.essential()) {
                beforeGap.add(oldest);
            } else if (restOfLine > 0) {
                beforeGap.add(oldest);
                restOfLine = inLine ? restOfLine - oldest.weight() : 0;
            } else {
                droppedLines += oldest.lines();
            }
        }
        if (written.isDone()) {
            written = new CompletableFuture<>();
        }
        notifyAll();
    }

    /** Completes once nothing is left to write. */
    synchronized CompletableFuture<Void> written() {
        return written.copy();
    }

    private Chunk removeOldest() {
        Chunk oldest = waiting.remove();
        waitingBytes -= oldest.weight();
        return oldest;
    }

    private void writeForever() {
        try {
            while (true) {
                write(nextBatch());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits for something to write. */
    private synchronized Batch nextBatch() throws InterruptedException {
        while (waiting.isEmpty()) {
            written.complete(null);
            wait();
        }
        if (!beforeGap.isEmpty()) {
            return new Batch(0, List.of(beforeGap.remove()));
        }
        List<Chunk> chunks = new ArrayList<>();
        for (long size = 0; size < BATCH_BYTES && !waiting.isEmpty(); ) {
            Chunk chunk = removeOldest();
            chunks.add(chunk);
            size += chunk.bytes().length;
            restOfLine = chunk.endsLine() ? 0 : BATCH_BYTES;
        }
        Batch batch = new Batch(droppedLines, chunks);
        droppedLines = 0;
        return batch;
    }

    private void write(Batch batch) throws InterruptedException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        if (batch.droppedBefore() > 0) {
            text.writeBytes(((atLineStart ? "" : "\n") + "[" + Formats.count(batch.droppedBefore(), "line")
                            + " dropped here, because the output was not being read. `blocktune trials` lists every trial.]\n")
                    .getBytes(StandardCharsets.UTF_8));
        }
        for (Chunk chunk : batch.chunks()) {
            text.writeBytes(chunk.bytes());
            atLineStart = chunk.endsLine();
        }
        try {
            for (ByteBuffer buffer = ByteBuffer.wrap(text.toByteArray()); buffer.hasRemaining(); ) {
                if (channel.write(buffer) == 0) {
                    Thread.sleep(20); // Another process has made the descriptor non-blocking, and it is full.
                }
            }
        } catch (IOException closedOrFull) {
            recordFailure(batch);
        }
    }

    private synchronized void recordFailure(Batch batch) {
        droppedLines += batch.droppedBefore();
        for (Chunk chunk : batch.chunks()) {
            if (chunk.essential() && fallback != null) {
                fallback.add(chunk.bytes(), true);
            } else {
                droppedLines += chunk.lines();
            }
        }
    }
}
