package org.blocktune.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.assertj.core.util.DoubleComparator;
import org.blocktune.model.BadInputException;
import org.blocktune.model.FileAccess;
import org.blocktune.model.Json;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.Snapshot;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.Goal;
import org.blocktune.storage.file.JsonFile;
import org.blocktune.storage.format.FormatUpgrade;
import org.blocktune.storage.history.HistoryJson;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotTest {
    private static final Snapshot SNAPSHOT = SampleEvents.small().state.snapshot();
    private static final List<String> JUNK =
            List.of("null", "-1", "99", "1e999", "\"text\"", "[]", "[null]", "{}", "{\"a\":[]}");

    @TempDir
    Path folder;

    @Test
    void theSnapshotAndTheHistoryReadBackEqual() throws IOException {
        new SnapshotWriter(folder, FileAccess.EVERYONE, Term.proposed(1)).finish(SNAPSHOT);
        assertThat(SampleEvents.read(folder)).isEqualTo(SNAPSHOT);
        assertThat(folder.resolve("coordinator-sample.snapshot"))
                .content()
                .startsWith("{\"format\":2,")
                .containsOnlyOnce("\"format\"");
        assertThat(OpenedSweep.of(folder.resolve("coordinator-sample.json")).history())
                .usingRecursiveComparison()
                .ignoringFields("batches", "trials.curve.shape")
                .withComparatorForFields(
                        new DoubleComparator(5e-7), "usage.utilization") // The history keeps 6 decimals.
                .isEqualTo(SNAPSHOT.history());
    }

    @Test
    void mapsReadBackInTheirOrder() throws IOException {
        Map<String, Double> metrics = new LinkedHashMap<>();
        "qwertyuiop".chars().forEach(letter -> metrics.put(Character.toString(letter), (double) letter));
        Snapshot snapshot = new SampleEvents()
                .launch(1)
                .end(0, Outcome.of(1, metrics, null))
                .state
                .snapshot();
        new SnapshotWriter(folder, FileAccess.EVERYONE, Term.proposed(1)).finish(snapshot);
        assertThat(SampleEvents.read(folder).trials().get(0).metrics())
                .containsExactlyEntriesOf(snapshot.trials().get(0).metrics());
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        Path file = Files.writeString(folder.resolve("coordinator-x.snapshot"), "{\"format\": 3}");
        assertThatThrownBy(() -> StoredSweep.ofSnapshot(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(file.toString(), "format 3", "Upgrade");
    }

    @Test
    void aSweepFileIsNotCalledDamaged() throws IOException {
        Path file = Files.writeString(folder.resolve("a.yaml"), "# A sweep.\ntrials: 3\n");
        assertThatThrownBy(() -> OpenedSweep.of(file))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("runs/<label>")
                .hasMessageNotContaining("damaged");
    }

    @Test
    void aFileWithOnlyTellWarmStartsByColumn() throws IOException {
        Path file = Files.writeString(
                folder.resolve("coordinator-old.json"),
                "{\"tell\": [{\"X\": [[0.5, \"a\"], [1, null], [2, \"b\"]], \"Y\": [3, 4.5, NaN]}]}");
        assertThat(warmStart(file, Goal.MINIMIZE, "lr", "kind"))
                .containsExactly(
                        new WarmStartResult(Map.of("lr", 0.5, "kind", "a"), 3),
                        new WarmStartResult(Map.of("lr", 1L), 4.5));
        assertThatThrownBy(() -> warmStart(file, Goal.MINIMIZE, "lr"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("2 values", "1 parameters");
    }

    @Test
    void aQuotedValueInTellIsReadAsItsNumber() throws IOException {
        Path file = Files.writeString(folder.resolve("coordinator-old.json"), """
        {"tell": [{"X": [[1], [2], [3], [4]], "Y": ["0.25", " 1e1 ", "nan", "1f"], "fY": "10"}]}""");
        assertThat(warmStart(file, Goal.MAXIMIZE, "x"))
                .containsExactly(new WarmStartResult(Map.of("x", 1L), 0.25), new WarmStartResult(Map.of("x", 2L), 10));
        assertThatThrownBy(() -> warmStart(file, Goal.MINIMIZE, "x"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("a sweep to maximize");
    }

    @Test
    void aWarmStartGivesTheSameFromAJournalASnapshotAndAHistory() throws IOException {
        new SnapshotWriter(folder, FileAccess.EVERYONE, Term.proposed(1)).finish(SNAPSHOT);
        Path journaled = Files.createDirectory(folder.resolve("journaled"));
        Files.write(journaled.resolve(Journal.NAME), SampleEvents.journal());
        for (Path path : List.of(journaled, folder, folder.resolve("coordinator-sample.json"))) {
            assertThat(warmStart(path, Goal.MINIMIZE, "x"))
                    .as("%s", path)
                    .containsExactly(
                            new WarmStartResult(Map.of("x", 0.0), 0.5),
                            new WarmStartResult(Map.of("x", 0.02), 1e300),
                            new WarmStartResult(Map.of("x", 0.03), 1e-300));
            assertThat(WarmStart.read(path, List.of("x"), "é\n\"", Goal.MAXIMIZE, null, List.of()))
                    .as("%s", path)
                    .containsExactly(new WarmStartResult(Map.of("x", 0.03), 2));
        }
    }

    @Test
    void aWarmStartLeavesOutValuesThatWereATrialsBestForTheOppositeGoal() throws IOException {
        SweepState state = StoredSweep.ofSnapshot(FormatUpgradeTest.file("kinds", ".snapshot"))
                .state();
        long later = state.launches().get(0).started() + 60_000;
        ObjectNode maximizing = Json.MAPPER
                .<ObjectNode>valueToTree(state.settings().orElseThrow())
                .put("goal", "MAXIMIZE");
        state.apply(new Event.Launched(later, Json.MAPPER.treeToValue(maximizing, SweepSettings.class), null, null));
        state.apply(new Event.Started(later, 2, Map.of("x", 0.5), null, 0, List.of(), List.of(), List.of(), null));
        state.apply(new Event.Finished(
                later, 2, TrialState.COMPLETE, Map.of("loss", 7.0), null, 1, state.batches(), Readout.UNKNOWN));
        new SnapshotWriter(folder, FileAccess.EVERYONE, Term.proposed(1)).finish(state.snapshot());
        for (Path path : List.of(folder, folder.resolve("coordinator-kinds.json"))) {
            assertThat(warmStart(path, Goal.MAXIMIZE, "x")).containsExactly(new WarmStartResult(Map.of("x", 0.5), 7));
        }
    }

    @Test
    void anOpenFileKeepsItsContentsWhenItIsReplaced() throws IOException {
        SnapshotWriter writer = new SnapshotWriter(folder, FileAccess.EVERYONE, Term.proposed(1));
        writer.finish(SNAPSHOT);
        try (JsonFile file = JsonFile.open(folder.resolve("coordinator-sample.snapshot"))) {
            writer.finish(new SampleEvents().launch(1).state.snapshot());
            assertThat(SnapshotFile.read(file, new FormatUpgrade()).snapshot()).isEqualTo(SNAPSHOT);
        }
    }

    @Property(seed = "1", tries = 50)
    void anySweepReadsBackEqual(@ForAll String error, @ForAll long bits, @ForAll @IntRange(max = 9) int trials)
            throws IOException {
        SampleEvents events = new SampleEvents().launch(2).end(1, Outcome.failed(error));
        IntStream.range(0, trials)
                .forEach(n -> events.end(0, Outcome.of(n, Map.of(error, 1.0), null))
                        .report(0, 1, Double.longBitsToDouble(bits)));
        assertThat(open(encode(events.state.snapshot())).state().snapshot()).isEqualTo(events.state.snapshot());
    }

    @Property(seed = "2", tries = 100)
    void aTruncatedSnapshotIsRefused(@ForAll int where) throws IOException {
        byte[] bytes = encode(SNAPSHOT);
        assertThatThrownBy(() -> open(Arrays.copyOf(bytes, Math.floorMod(where, bytes.length))))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("again");
    }

    @Property(seed = "3", tries = 2000)
    void anyBytesOrEditGiveASweepOrAClearError(
            @ForAll byte[] bytes, @ForAll int field, @ForAll int junk, @ForAll @IntRange(min = 1, max = 2) int format)
            throws IOException {
        ObjectNode root = (ObjectNode) Json.MAPPER.readTree(
                format == 1 ? Files.readAllBytes(FormatUpgradeTest.file("prune", ".snapshot")) : encode(SNAPSHOT));
        int trials = root.get("trials").size();
        List<Map.Entry<ObjectNode, String>> fields = new ArrayList<>();
        collect(root, fields);
        var chosen = fields.get(Math.floorMod(field, fields.size()));
        chosen.getKey()
                .putRawValue(
                        chosen.getValue(),
                        new com.fasterxml.jackson.databind.util.RawValue(JUNK.get(Math.floorMod(junk, JUNK.size()))));
        for (byte[] file : List.of(bytes, Json.MAPPER.writeValueAsBytes(root))) {
            try {
                ByteArrayOutputStream history = new ByteArrayOutputStream();
                HistoryJson.write(open(file).state().snapshot().history(), history);
                assertThat(Json.MAPPER.readTree(history.toByteArray()).get("trials"))
                        .hasSize(trials);
            } catch (BadInputException e) {
                assertThat(e).hasMessageContaining(".snapshot");
            }
        }
    }

    private static List<WarmStartResult> warmStart(Path path, Goal goal, String... parameters) {
        return WarmStart.read(path, List.of(parameters), "loss", goal, null, List.of());
    }

    private static void collect(JsonNode node, List<Map.Entry<ObjectNode, String>> fields) {
        node.fieldNames().forEachRemaining(name -> fields.add(Map.entry((ObjectNode) node, name)));
        node.forEach(child -> collect(child, fields));
    }

    private static StoredSweep open(byte[] bytes) throws IOException {
        Path file = Files.write(Files.createTempFile("coordinator-", ".snapshot"), bytes);
        try {
            return StoredSweep.ofSnapshot(file);
        } finally {
            Files.delete(file);
        }
    }

    private static byte[] encode(Snapshot snapshot) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        SnapshotFile.write(snapshot, bytes);
        return bytes.toByteArray();
    }
}
