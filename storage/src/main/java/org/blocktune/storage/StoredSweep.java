package org.blocktune.storage;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.FileAccess;
import org.blocktune.model.Json;
import org.blocktune.model.SweepLayout;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.Snapshot;
import org.blocktune.model.state.SweepState;
import org.blocktune.storage.file.FilePermissions;
import org.blocktune.storage.file.JsonFile;

/** A sweep as it was read from disk. Reading changes nothing, and throws {@link BadInputException} for damage. */
public final class StoredSweep {

    private final Path source;
    private final SweepState sweepState;
    private final Journal.End end;
    private final long journalSize;

    private StoredSweep(Path source, SweepState sweepState, Journal.End end, long journalSize) {
        this.source = source;
        this.sweepState = sweepState;
        this.end = end;
        this.journalSize = journalSize;
    }

    /** From the directory's journal, or else its snapshot; with an empty state if it has neither, or does not exist. */
    public static StoredSweep ofDirectory(Path directory) {
        try {
            Path journal = directory.resolve(Journal.NAME);
            long size = journalSize(directory);
            SweepState sweepState = new SweepState();
            Journal.End end = size > 0 ? JournalReader.replay(journal, sweepState) : new Journal.End(0, 0);
            List<Path> snapshots = end.lines() == 0 ? snapshots(directory) : List.of();
            if (snapshots.size() > 1) {
                throw new BadInputException(
                        directory + " has no journal, and several snapshots; name the one to use: " + snapshots);
            }
            return snapshots.isEmpty()
                    ? new StoredSweep(directory, sweepState, end, size)
                    : ofSnapshot(snapshots.get(0));
        } catch (IOException e) {
            throw new BadInputException("cannot read " + directory + ": " + JsonFile.reason(e), e);
        }
    }

    public static StoredSweep ofSnapshot(Path file) {
        return ofSnapshot(file, JsonFile.read(file));
    }

    static StoredSweep ofSnapshot(Path file, JsonNode root) {
        JsonFile.requireFormat(file, root.path("format").asInt(), Snapshot.FORMAT);
        if (!isSnapshot(root)) {
            throw new BadInputException(
                    file + " is not a snapshot; give a sweep's directory, or its coordinator-<label>"
                            + SweepLayout.SNAPSHOT_SUFFIX);
        }
        try {
            Snapshot snapshot = Json.MAPPER.treeToValue(root, Snapshot.class);
            snapshot.validate();
            SweepState sweepState = new SweepState();
            sweepState.apply(new Event.Restored(snapshot));
            return new StoredSweep(file, sweepState, new Journal.End(0, 0), 0);
        } catch (JsonProcessingException | RuntimeException e) {
            throw new BadInputException(
                    file + ": the snapshot is damaged (" + JsonFile.reason(e)
                            + "). Copy it again, or use the sweep's directory.",
                    e);
        }
    }

    /** A sweep with no launch yet. */
    public static StoredSweep empty(Path directory) {
        return new StoredSweep(directory, new SweepState(), new Journal.End(0, 0), 0);
    }

    /** Whether the directory has a journal or a snapshot, even a damaged one. */
    public static boolean existsIn(Path directory) {
        try {
            return Files.exists(directory.resolve(Journal.NAME))
                    || !snapshots(directory).isEmpty();
        } catch (IOException e) {
            throw new BadInputException("cannot read " + directory + ": " + JsonFile.reason(e), e);
        }
    }

    public SweepState state() {
        return sweepState;
    }

    /** The directory or the snapshot that it was read from. */
    public Path source() {
        return source;
    }

    /** Who may read the sweep that is stored at this path: a directory, a snapshot or a history. */
    public static FileAccess access(Path path) {
        try {
            FileAccess access = FilePermissions.of(Files.isDirectory(path) ? path.resolve(Journal.NAME) : path);
            for (Path snapshot : Files.exists(path.resolve(Journal.NAME)) ? List.<Path>of() : snapshots(path)) {
                access = access.and(FilePermissions.of(snapshot));
            }
            return access;
        } catch (IOException e) {
            throw new BadInputException("cannot read " + path + ": " + JsonFile.reason(e), e);
        }
    }

    /** Whether both have the same first launch. Neither may be empty. */
    public boolean isSameSweepAs(StoredSweep other) {
        return sweepState.snapshot().launches().get(0).started()
                == other.sweepState.snapshot().launches().get(0).started();
    }

    static boolean isSnapshot(JsonNode root) {
        return root.has("definition");
    }

    /** Where this state ends in the directory's journal; at 0 if it came from elsewhere. */
    Journal.End endIn(Path directory) {
        return source.equals(directory) ? end : new Journal.End(0, 0);
    }

    /** Whether the directory's journal holds events that this has not read, as when the last coordinator was still alive. */
    boolean isBehind(Path directory) throws IOException {
        return journalSize(directory) != (source.equals(directory) ? journalSize : 0);
    }

    private static long journalSize(Path directory) throws IOException {
        Path journal = directory.resolve(Journal.NAME);
        return Files.exists(journal) ? Files.size(journal) : 0;
    }

    private static List<Path> snapshots(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file ->
                            file.getFileName().toString().matches("coordinator-.*\\" + SweepLayout.SNAPSHOT_SUFFIX))
                    .sorted()
                    .toList();
        }
    }
}
