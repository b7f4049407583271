package org.blocktune.storage;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.blocktune.model.BadInputException;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.History;
import org.blocktune.storage.file.JsonFile;
import org.blocktune.storage.format.FormatUpgrade;
import org.blocktune.storage.history.HistoryReader;
import org.jspecify.annotations.Nullable;

/**
 * A stored sweep that was opened for reading, and whether its coordinator runs.
 *
 * @param directory null for a lone file, which has no logs beside it
 */
public record OpenedSweep(
        History history, Liveness liveness, @Nullable Path directory) {
    public enum Liveness {
        RUNNING,
        ENDED,
        CRASHED
    }

    /** Opens a sweep's directory, a snapshot or a {@code coordinator-*.json}; throws {@link BadInputException} otherwise. */
    public static OpenedSweep of(Path path) {
        requireExists(path);
        return Files.isDirectory(path) ? ofDirectory(path) : ofFile(path);
    }

    static void requireExists(Path path) {
        if (!Files.exists(path)) {
            throw new BadInputException(
                    path
                            + " does not exist; give a sweep's directory, such as runs/<label>, or its coordinator-<label>.json");
        }
    }

    private static OpenedSweep ofDirectory(Path directory) {
        // The lease is checked before and after the read, since a coordinator may start or end meanwhile.
        boolean wasHeld = Lease.isHeld(directory);
        SweepState sweepState = StoredSweep.ofDirectory(directory).state();
        if (sweepState.settings().isPresent()) {
            return ofState(sweepState, directory, wasHeld || Lease.isHeld(directory));
        }
        return ofFile(historyIn(directory));
    }

    /** The history of a directory that has no journal and no snapshot. */
    static Path historyIn(Path directory) {
        List<Path> histories = new ArrayList<>();
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(directory, "{coordinator-*,*-coordinator,coordinator}.json")) {
            files.forEach(histories::add);
        } catch (IOException e) {
            throw new BadInputException("cannot read " + directory + ": " + JsonFile.reason(e), e);
        }
        if (histories.size() != 1) {
            throw new BadInputException(directory
                    + (histories.isEmpty()
                            ? " holds no sweep: it has no journal.jsonl and no coordinator-*.json. A sweep's directory is runs/<label>, unless --out named another."
                            : " holds several histories; name one: " + histories));
        }
        return histories.get(0);
    }

    private static OpenedSweep ofFile(Path file) {
        Path parent = Objects.requireNonNull(file.toAbsolutePath().getParent());
        Path directory = Files.exists(parent.resolve(Journal.NAME)) ? parent : null;
        boolean held = directory != null && Lease.isHeld(directory);
        try (JsonFile json = JsonFile.open(file)) {
            if (SnapshotFile.isSnapshot(json)) {
                return ofState(SnapshotFile.read(json, new FormatUpgrade()), directory, held);
            }
            History history = HistoryReader.read(json);
            return new OpenedSweep(
                    history, history.launches().isEmpty() ? Liveness.ENDED : liveness(history, held), directory);
        }
    }

    private static OpenedSweep ofState(SweepState sweepState, @Nullable Path directory, boolean held) {
        if (!held) {
            sweepState.interruptRunning();
        }
        History history = sweepState.snapshot().history();
        return new OpenedSweep(history, liveness(history, held), directory);
    }

    private static Liveness liveness(History history, boolean held) {
        if (history.stopReason() != null) {
            return Liveness.ENDED;
        }
        return held ? Liveness.RUNNING : Liveness.CRASHED;
    }
}
