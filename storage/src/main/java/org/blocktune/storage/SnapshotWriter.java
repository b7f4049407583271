package org.blocktune.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.blocktune.model.FileAccess;
import org.blocktune.model.SweepLayout;
import org.blocktune.model.Threads;
import org.blocktune.model.state.Snapshot;
import org.blocktune.storage.history.HistoryJson;

/** Rewrites the snapshot and the history on a thread of its own, as often as 2% of the wall time allows. */
final class SnapshotWriter {
    private static final int WALL_TIMES_WRITING = 50;

    /** An estimate, so that the first write of a large sweep does not hold up the first trials of a resume. */
    private static final long FIRST_WRITE_NANOS_A_TRIAL = 2000;

    private final Path directory;
    private final FileAccess access;
    private final Term term;
    private final ExecutorService writer = Executors.newSingleThreadExecutor(Threads.named("snapshot-writer"));
    private final long began = System.nanoTime();
    private CompletableFuture<Long> writingNanos = CompletableFuture.completedFuture(0L);

    SnapshotWriter(Path directory, FileAccess access, Term term) {
        this.term = term;
        this.access = access;
        this.directory = directory;
    }

    /** Starts a write if one is due, and says whether it did; throws if the last one failed. */
    boolean offer(Supplier<Snapshot> state, int trials) throws IOException {
        if (!writingNanos.isDone()) {
            return false;
        }
        long spent = join();
        if ((spent == 0 ? trials * FIRST_WRITE_NANOS_A_TRIAL : spent) * WALL_TIMES_WRITING
                > System.nanoTime() - began) {
            return false;
        }
        Snapshot snapshot = state.get();
        writingNanos = CompletableFuture.supplyAsync(
                () -> {
                    long start = System.nanoTime();
                    writeUnlessHeapRunsOut(snapshot);
                    // The first write mostly loads classes, which says nothing of the next.
                    return spent == 0 ? 1 : spent + System.nanoTime() - start;
                },
                writer);
        return true;
    }

    /** Writes for the last time, and waits for it. */
    void finish(Snapshot snapshot) throws IOException {
        close();
        write(snapshot);
    }

    void close() {
        writingNanos.exceptionally(outdated -> 0L).join();
        writer.shutdown();
    }

    private long join() throws IOException {
        try {
            return writingNanos.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException disk) {
                throw Objects.requireNonNull(disk.getCause());
            }
            throw e;
        }
    }

    /**
     * Under {@code --local}, a Java trial may fill the heap that this thread shares. Such a write is skipped: the journal has
     * everything, and a later write follows. Libraries wrap the {@link OutOfMemoryError} in all kinds of errors, so the sign
     * is a soft reference, which the JVM clears before it throws one.
     */
    private void writeUnlessHeapRunsOut(Snapshot snapshot) {
        SoftReference<Object> heapHasRoom = new SoftReference<>(new Object());
        try {
            write(snapshot);
        } catch (IOException e) {
            if (heapHasRoom.get() != null) {
                throw new UncheckedIOException(e);
            }
        } catch (RuntimeException | Error e) {
            if (heapHasRoom.get() != null) {
                throw e;
            }
        }
    }

    private void write(Snapshot snapshot) throws IOException {
        String label = snapshot.settings().label();
        term.replace(
                directory.resolve(SweepLayout.snapshotName(label)), access, out -> SnapshotFile.write(snapshot, out));
        term.replace(
                directory.resolve(SweepLayout.historyName(label)),
                access,
                out -> HistoryJson.write(snapshot.history(), out));
    }
}
