package org.blocktune.storage;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.blocktune.model.SweepLayout;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.Snapshot;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.storage.file.CompactCollections;
import org.blocktune.storage.file.JsonFile;
import org.blocktune.storage.file.JsonSource;
import org.blocktune.storage.format.FormatUpgrade;

/** Reads and writes {@code coordinator-<label>.snapshot}, without ever holding its trials as a JSON tree. */
final class SnapshotFile {
    record Contents(int format, @JsonUnwrapped Snapshot snapshot) {}

    private SnapshotFile() {}

    static void write(Snapshot snapshot, OutputStream out) throws IOException {
        Json.MAPPER.writeValue(out, new Contents(FormatUpgrade.CURRENT, snapshot));
    }

    static boolean isSnapshot(JsonFile file) {
        return file.outline().has("batches");
    }

    /** Throws {@link BadInputException} unless the file is a valid snapshot. */
    static SweepState read(JsonFile file, FormatUpgrade upgrade) {
        boolean current = isInCurrentFormat(file);
        try {
            Snapshot snapshot = current
                    ? file.bind(CompactCollections.MAPPER, Snapshot.class)
                    : upgraded(file, "", file.tree("/trials"), upgrade);
            snapshot.validate();
            SweepState state = new SweepState();
            state.apply(new Event.Restored(snapshot));
            return state;
        } catch (IOException | RuntimeException e) {
            throw damaged(file, e);
        }
    }

    /** Passes each trial to {@code trials}, and returns the sweep's history without them. */
    static History scan(JsonFile file, Consumer<TrialRecord> trials) {
        boolean current = isInCurrentFormat(file);
        try {
            ObjectNode head = (ObjectNode) file.tree("/trials", "/evidence", "/warm_start", "/batches");
            if (current) {
                file.forEach("/trials", CompactCollections.MAPPER.readerFor(TrialRecord.class), trials);
            } else {
                head = upgradeParts(file, "", head, new FormatUpgrade(), trials);
            }
            return CompactCollections.MAPPER.treeToValue(head, Snapshot.class).history();
        } catch (IOException | RuntimeException e) {
            throw damaged(file, e);
        }
    }

    /** The snapshot in format 1 that is at {@code pointer}. {@code head} is that snapshot with its trials left out. */
    static Snapshot upgraded(JsonSource source, String pointer, JsonNode head, FormatUpgrade upgrade)
            throws IOException {
        // Jackson takes a tree's POJO node as it is, so the trials are not converted a second time.
        ArrayNode trials = Json.MAPPER.createArrayNode();
        ObjectNode upgraded = upgradeParts(source, pointer, head, upgrade, trials::addPOJO);
        return CompactCollections.MAPPER.treeToValue(upgraded.set("trials", trials), Snapshot.class);
    }

    private static ObjectNode upgradeParts(
            JsonSource source, String pointer, JsonNode head, FormatUpgrade upgrade, Consumer<TrialRecord> trials)
            throws IOException {
        if (!head.path("trials").isArray()) {
            throw new IllegalArgumentException("it has no list of trials");
        }
        ObjectNode upgraded = upgrade.snapshotHead((ObjectNode) head);
        source.<ObjectNode>forEach(
                pointer + "/trials",
                Json.MAPPER.readerFor(ObjectNode.class),
                trial -> trials.accept(bindTrial(upgrade.trial(trial))));
        return upgraded;
    }

    private static TrialRecord bindTrial(ObjectNode trial) {
        try {
            return CompactCollections.MAPPER.treeToValue(trial, TrialRecord.class);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(JsonFile.reason(e), e);
        }
    }

    /** Refuses a newer format, and a file that is no snapshot. */
    private static boolean isInCurrentFormat(JsonFile file) {
        int format = file.outline().path("format").asInt();
        JsonFile.requireFormat(file.path(), format, FormatUpgrade.CURRENT);
        if (!isSnapshot(file)) {
            throw new BadInputException(
                    file.path() + " is not a snapshot; give a sweep's directory, or its coordinator-<label>"
                            + SweepLayout.SNAPSHOT_SUFFIX);
        }
        return format == FormatUpgrade.CURRENT;
    }

    private static BadInputException damaged(JsonFile file, Exception e) {
        return new BadInputException(
                file.path() + ": the snapshot is damaged (" + JsonFile.reason(e)
                        + "). Copy it again, or use the sweep's directory.",
                e);
    }
}
