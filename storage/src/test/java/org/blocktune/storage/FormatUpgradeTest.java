package org.blocktune.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.blocktune.model.Json;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.Snapshot;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.storage.file.JsonFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which parts of the stored files reach {@link FormatUpgrade}, in which order, and that its results are what is read. */
class FormatUpgradeTest {
    private static final Snapshot SNAPSHOT = SampleEvents.small().state.snapshot();
    private static final List<String> SNAPSHOT_CALLS =
            List.of("head with 0 trials", "trial 0", "trial 1", "trial 2", "trial 3", "trial 4", "trial 5");
    private final List<String> calls = new ArrayList<>();

    /** Doubles each event, and marks a snapshot's head and trials. */
    private final FormatUpgrade upgrade = new FormatUpgrade() {
        @Override
        List<ObjectNode> event(ObjectNode event) {
            calls.add(event.path("type").asText());
            return List.of(event, event);
        }

        @Override
        ObjectNode snapshotHead(ObjectNode head) {
            calls.add("head with " + head.get("trials").size() + " trials");
            return head.put("loaded", "upgraded");
        }

        @Override
        ObjectNode trial(ObjectNode trial) {
            calls.add("trial " + trial.get("id"));
            return trial.put("error", "upgraded");
        }
    };

    @TempDir
    Path folder;

    @Test
    void linesInFormat1AreUpgradedAndLinesInFormat2AreNot() throws IOException {
        Event clocked = new Event.Clocked(5, 1);
        Files.writeString(
                folder.resolve(Journal.NAME),
                line(1, 1, new Event.Restored(SNAPSHOT)) + line(1, 2, clocked) + line(2, 3, clocked));
        List<Event> events = new ArrayList<>();
        new JournalReader(new SegmentFiles(folder), events::add, upgrade).read();
        assertThat(calls)
                .containsExactlyElementsOf(Stream.concat(SNAPSHOT_CALLS.stream(), Stream.of("clocked"))
                        .toList());
        assertUpgraded(((Event.Restored) events.get(0)).snapshot());
        assertThat(events.subList(1, events.size())).containsExactly(clocked, clocked, clocked);
    }

    @Test
    void aSnapshotInFormat1IsUpgradedAndOneInFormat2IsNot() throws IOException {
        assertThat(readSnapshot(2)).isEqualTo(SNAPSHOT);
        assertThat(calls).isEmpty();
        assertUpgraded(readSnapshot(1));
        assertThat(calls).isEqualTo(SNAPSHOT_CALLS);
    }

    private Snapshot readSnapshot(int format) throws IOException {
        ObjectNode tree = Json.MAPPER.valueToTree(SNAPSHOT);
        Path path = Files.writeString(
                folder.resolve("coordinator-s.snapshot"),
                tree.put("format", format).toString());
        try (JsonFile file = JsonFile.open(path)) {
            return SnapshotFile.read(file, upgrade).snapshot();
        }
    }

    private static void assertUpgraded(Snapshot snapshot) {
        assertThat(snapshot.loaded()).isEqualTo("upgraded");
        assertThat(snapshot.trials())
                .hasSameSizeAs(SNAPSHOT.trials())
                .extracting(TrialRecord::error)
                .containsOnly("upgraded");
    }

    private static String line(int format, int n, Event event) throws IOException {
        return SampleEvents.line(Json.MAPPER
                .writeValueAsString(new JournalLine(format, n, event, null, null))
                .substring(1));
    }
}
