package org.blocktune.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.blocktune.model.BadInputException;
import org.blocktune.model.FileAccess;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.Snapshot;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.storage.file.FilePermissions;
import org.jspecify.annotations.Nullable;

/** A sweep's directory, held for writing. */
public final class SweepDirectory implements Closeable {
    private final Path path;
    private final Lease lease;
    private final StoredSweep stored;
    private final FileAccess access;
    private final SnapshotWriter snapshotWriter;
    private @Nullable Journal journal;
    private @Nullable SweepLog log;
    private boolean snapshotIsStale;

    private SweepDirectory(Path path, Lease lease, StoredSweep stored, FileAccess access) {
        this.access = access;
        this.path = path;
        this.lease = lease;
        this.stored = stored;
        snapshotWriter = new SnapshotWriter(path, access);
    }

    /**
     * Takes the lock. The journal is not touched before the first {@link #append}.
     *
     * @param read the sweep to go on from, as read before; it is read again if the journal has grown since
     */
    public static SweepDirectory claim(Path path, StoredSweep read, FileAccess access, Consumer<String> notice)
            throws IOException {
        Files.createDirectories(path);
        Lease lease = Lease.acquire(path, notice);
        try {
            return new SweepDirectory(path, lease, read.isBehind(path) ? StoredSweep.ofDirectory(path) : read, access);
        } catch (IOException | RuntimeException e) {
            lease.close();
            throw e;
        }
    }

    /** Renames a directory that holds a sweep and no live coordinator, and gives its new name. */
    public static Path moveAside(Path path, Consumer<String> notice) throws IOException {
        Path real = path.toRealPath();
        Lease.acquire(real, notice).close();
        Path aside = TrialFolders.oldName(real);
        Files.move(real, aside);
        Files.createDirectory(real); // In case the path is a symbolic link.
        return aside;
    }

    public Path path() {
        return path;
    }

    public StoredSweep stored() {
        return stored;
    }

    /** Opens the journal and the log. A sweep that came from a snapshot becomes the journal's first event. */
    public SweepLog begin() throws IOException {
        Journal.End end = stored.endIn(path);
        FilePermissions.prepare(path.resolve(Journal.NAME), access);
        FilePermissions.prepare(path.resolve(SweepLog.NAME), access);
        FilePermissions.narrow(path.resolve("report.html"), access);
        journal = new Journal(path, end);
        if (end.lines() == 0 && stored.state().definition().isPresent()) {
            append(List.of(new Event.Restored(stored.state().snapshot())));
        }
        log = new SweepLog(path);
        return log;
    }

    /** Renames the trial folders that the journal does not know, so that each new trial starts in an empty one. */
    public void renameOldTrialFolders(Consumer<String> notice) throws IOException {
        int renamed = TrialFolders.renameUnknown(path, stored.state().trials().size());
        if (renamed > 0) {
            notice.accept(
                    path.resolve("trials") + " had folders of trials that this sweep has not run. They are now named"
                            + " <id>.old-<n>, " + renamed + " in all.");
        }
    }

    /** Returns once the events are on disk. */
    public void append(List<Event> events) throws IOException {
        if (!events.isEmpty()) {
            lease.verify();
            Objects.requireNonNull(journal).append(events);
            snapshotIsStale = true;
        }
    }

    /** Brings the snapshot and the history up to date in the background, if a write is due. */
    public void publishSoon() throws IOException {
        lease.verify();
        snapshotIsStale = snapshotIsStale && !snapshotWriter.offer(stored.state()::snapshot);
    }

    /** Writes the snapshot and the history for the last time. */
    public History publish() throws IOException {
        Snapshot snapshot = stored.state().snapshot();
        snapshotWriter.finish(snapshot);
        return snapshot.history();
    }

    /** After the disk has failed: tries to leave a history of what the journal does hold, with the reason for the stop. */
    public void publishFailure(long now) {
        try {
            SweepState durable = StoredSweep.ofDirectory(path).state();
            if (!lease.isTaken() && durable.definition().isPresent()) {
                durable.interruptRunning();
                durable.apply(new Event.Stopped(now, StopReason.STORAGE));
                snapshotWriter.finish(durable.snapshot());
            }
        } catch (IOException | BadInputException stillFailing) {
            // The last whole history stays.
        }
    }

    @Override
    public void close() {
        snapshotWriter.close();
        try (lease) {
            if (log != null) {
                log.close();
            }
            if (journal != null) {
                journal.close();
            }
        } catch (IOException e) {
            // Every event is synced already, and a lease that is left behind expires.
        }
    }
}
