package org.blocktune.coordinator.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.blocktune.coordinator.ledger.Event;
import org.blocktune.coordinator.ledger.Ledger;
import org.blocktune.coordinator.ledger.Snapshot;
import org.blocktune.transport.BadInputException;
import org.blocktune.transport.FileAccess;
import org.blocktune.transport.message.Json;

/** A sweep as it was read from disk. Reading changes nothing, and throws {@link BadInputException} for damage. */
public final class StoredSweep {
    private static final String SNAPSHOT_SUFFIX = ".snapshot";

    private final Path source;
    private final Ledger ledger;
    private final Journal.End end;
    private final long journalSize;

    private StoredSweep(Path source, Ledger ledger, Journal.End end, long journalSize) {
        this.source = source;
        this.ledger = ledger;
        this.end = end;
        this.journalSize = journalSize;
    }

    /** From the directory's journal, or else its snapshot; with an empty ledger if it has neither, or does not exist. */
    public static StoredSweep ofDirectory(Path directory) {
        try {
            Path journal = directory.resolve(Journal.NAME);
            long size = journalSize(directory);
            Ledger ledger = new Ledger();
            Journal.End end = size > 0 ? JournalReader.replay(journal, ledger) : new Journal.End(0, 0);
            List<Path> snapshots = end.lines() == 0 ? snapshots(directory) : List.of();
            if (snapshots.size() > 1) {
                throw new BadInputException(
                        directory + " has no journal, and several snapshots; name the one to use: " + snapshots);
            }
            return snapshots.isEmpty() ? new StoredSweep(directory, ledger, end, size) : ofSnapshot(snapshots.get(0));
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
            throw new BadInputException(file
                    + " is not a snapshot; give a sweep's directory, or its coordinator-<label>" + SNAPSHOT_SUFFIX);
        }
        try {
            Snapshot snapshot = Json.MAPPER.treeToValue(root, Snapshot.class);
            snapshot.validate();
            Ledger ledger = new Ledger();
            ledger.apply(new Event.Restored(snapshot));
            return new StoredSweep(file, ledger, new Journal.End(0, 0), 0);
        } catch (JsonProcessingException | RuntimeException e) {
            throw new BadInputException(
                    file + ": the snapshot is damaged (" + JsonFile.reason(e)
                            + "). Copy it again, or use the sweep's directory.",
                    e);
        }
    }

    /** A sweep with no launch yet. */
    public static StoredSweep empty(Path directory) {
        return new StoredSweep(directory, new Ledger(), new Journal.End(0, 0), 0);
    }

    /** Whether the directory has a journal or a snapshot, sound or not. */
    public static boolean existsIn(Path directory) {
        try {
            return Files.exists(directory.resolve(Journal.NAME))
                    || !snapshots(directory).isEmpty();
        } catch (IOException e) {
            throw new BadInputException("cannot read " + directory + ": " + JsonFile.reason(e), e);
        }
    }

    public Ledger ledger() {
        return ledger;
    }

    /** The directory or the snapshot that it was read from. */
    public Path source() {
        return source;
    }

    /** Who may read the sweep that is stored at this path: a directory, a snapshot or a history. */
    public static FileAccess access(Path path) {
        try {
            FileAccess access = FileAccess.of(Files.isDirectory(path) ? path.resolve(Journal.NAME) : path);
            for (Path snapshot : Files.exists(path.resolve(Journal.NAME)) ? List.<Path>of() : snapshots(path)) {
                access = access.and(FileAccess.of(snapshot));
            }
            return access;
        } catch (IOException e) {
            throw new BadInputException("cannot read " + path + ": " + JsonFile.reason(e), e);
        }
    }

    /** Whether both go back to one first launch. Neither may be empty. */
    public boolean isSameSweepAs(StoredSweep other) {
        return ledger.snapshot().launches().get(0).started()
                == other.ledger.snapshot().launches().get(0).started();
    }

    static boolean isSnapshot(JsonNode root) {
        return root.has("definition");
    }

    /** Where this ledger ends in the directory's journal; at 0 if it came from elsewhere. */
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
            return files.filter(file -> file.getFileName().toString().matches("coordinator-.*\\" + SNAPSHOT_SUFFIX))
                    .sorted()
                    .toList();
        }
    }
}
