package org.blocktune.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.model.FileAccess;
import org.blocktune.model.Json;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.Snapshot;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.storage.history.HistoryJson;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sweeps in the resource folder {@code format-1} were written by release 5453efc. Never write them again. */
class FormatUpgradeTest {
    private static final Path FIXTURES = Path.of("src/test/resources/org/blocktune/storage/format-1");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"kinds", "prune", "secret"})
    void eachFileGivesTheTrialsThatTheReleaseWroteToItsHistory(String name) throws IOException {
        String stored = Files.readString(file(name, ".json")).replaceAll("stored-\\w+-\\d+", "***");
        JsonNode expected = Json.MAPPER.readTree(stored).get("trials");
        JsonNode ofJournal = written(FIXTURES.resolve(name)).get("trials");
        assertThat(ofJournal).hasSameSizeAs(expected);
        expected.forEach(trial ->
                assertThat(ofJournal.get(trial.get("id").asInt()).properties()).containsAll(trial.properties()));
        for (Path path : sources(name)) {
            assertThat(written(path).get("trials")).as("%s", path).isEqualTo(ofJournal);
        }
    }

    @Test
    void theSweepFileBecomesTypedSettings() {
        for (Path path : sources("kinds")) {
            SweepSettings settings = history(path).settings().orElseThrow();
            assertThat(settings.space())
                    .containsExactly(
                            Parameter.real("x", 0, 1),
                            Parameter.real("lr", 1e-5, 1).logScale(),
                            Parameter.real("q", 0, 1).withStep(0.25),
                            Parameter.integer("n", 1, 10).withStep(3),
                            Parameter.integer("w", 1, 1024).logScale(),
                            Parameter.choice("c", "a", 1, 2.5, true, "3.10", "010", 1e-3, 3.1),
                            Parameter.real("d", 0, 1).when("c", "a", true, 1).when("n", 1, 4, 7),
                            Parameter.integer("e", 0, 5).when("q", 0.0, 0.25, 1.0),
                            Parameter.choice("f", "u", "v").when("c", "a"));
            assertThat(settings.command())
                    .isEqualTo(new ObjectiveSpec.Command(
                            List.of("sh", "t.sh", "{x}", "{args}"),
                            "/srv/sweep",
                            null,
                            Map.of("A", "010"),
                            new ObjectiveSpec.ReadingRules("epoch", null, true, ObjectiveSpec.Restarts.AUTO),
                            ObjectiveSpec.StartRules.DEFAULT));
            assertThat(settings)
                    .extracting("optimizer", "seed", "budget", "timeLimitMillis")
                    .containsExactly(
                            "genetic", -5L, 2, Duration.parse("P1DT2H30M5S").toMillis());
            assertThat(settings.first())
                    .map(Point::new)
                    .containsExactly(history(path).trials().get(0).point());
        }
    }

    @Test
    void aGridPlansItsOwnSize() {
        assertThat(history(FIXTURES.resolve("prune")).settings().orElseThrow())
                .extracting("budget", "plannedTrials")
                .containsExactly(100, 9);
    }

    /** Trial 4 was stopped after step 3. Its second attempt began again, and was stopped after step 1. */
    @Test
    void everyStepThatATrialWentOnFromHasPassed() {
        SweepState state = StoredSweep.ofDirectory(FIXTURES.resolve("prune")).state();
        assertThat(state.trial(4).steps()).containsExactly(new Step(1, 1.04));
        assertThat(state.trial(4).curve().passed())
                .containsExactly(new Step(1, 1.04), new Step(2, 0.54), new Step(3, 0.373333));
        assertThat(state.results()).allMatch(trial -> trial.curve().passed().isEmpty());
        assertThat(state.trial(2).readout().step()).isEqualTo(1);
        assertThat(StoredSweep.ofSnapshot(file("prune", ".snapshot"))
                        .state()
                        .trial(4)
                        .curve()
                        .passed())
                .containsExactly(new Step(1, 1.04));
    }

    @Test
    void thePassesOfFormat1ComeBeforeTheEventsOfALaterSegment() throws IOException {
        Files.copy(FIXTURES.resolve("prune").resolve(Journal.NAME), folder.resolve(Journal.NAME));
        StoredSweep stored = StoredSweep.ofDirectory(folder);
        try (Journal journal = new Journal(new SegmentFiles(folder), 2, FileAccess.EVERYONE)) {
            journal.begin(stored.segmentEnds());
            journal.append(List.of(new Event.Passed(4, new Step(4, 0.29))));
        }
        assertThat(SampleEvents.read(folder).trials().get(4).curve().passed())
                .map(Step::step)
                .containsExactly(1.0, 2.0, 3.0, 4.0);
    }

    /** Trials 0 to 2 were run to minimize loss, and the later ones to maximize acc. Each printed both. */
    @Test
    void afterAChangeOfMetricEachTrialIsRankedByItsValueOfTheNewOne() {
        List<Double> accuracies = List.of(0.814632, 0.872789, 0.974388, 0.881101, 0.95363, 0.969671);
        for (Path path : Stream.concat(sources("change").stream(), Stream.of(FIXTURES.resolve("restored")))
                .toList()) {
            History history = history(path);
            assertThat(history.trials().subList(0, 6))
                    .as("%s", path)
                    .map(TrialRecord::value)
                    .isEqualTo(accuracies);
            assertThat(history.trials().subList(0, 6)).map(TrialRecord::launch).containsExactly(0, 0, 0, 1, 1, 1);
            assertThat(history.best().orElseThrow().id()).isEqualTo(2);
            assertThat(history.trials().get(0).steps()).isEmpty();
            assertThat(history.trials().get(0).metrics()).containsValue(0.260092);
            assertThat(WarmStart.read(path, List.of("x"), "acc", Goal.MAXIMIZE, null, List.of()))
                    .map(WarmStartResult::value)
                    .startsWith(accuracies.toArray(Double[]::new));
        }
    }

    @Test
    void aWarmStartsFilesGiveTheSameResults() {
        for (Path path : sources("secret")) {
            assertThat(WarmStart.read(path, List.of("x"), "loss", Goal.MINIMIZE, null, List.of()))
                    .containsExactly(
                            new WarmStartResult(Map.of("x", 0.965447683), 0.692821),
                            new WarmStartResult(Map.of("x", 0.311111315), 0.250123));
        }
    }

    @Test
    void storedSecretsAreGivenApartAndReachNoNewFile() throws IOException {
        for (StoredSweep stored : List.of(
                StoredSweep.ofDirectory(FIXTURES.resolve("secret")),
                StoredSweep.ofSnapshot(file("secret", ".snapshot")))) {
            assertThat(stored.secrets())
                    .isEqualTo(Map.of("HF_TOKEN", "stored-token-777", "API_KEY", "stored-key-12345"));
            assertThat(Json.MAPPER.writeValueAsString(stored.state().snapshot()))
                    .contains("<secret HF_TOKEN>", "bad token ***")
                    .doesNotContain("stored-");
        }
        assertThat(written(file("secret", ".json")).toString())
                .contains("<secret HF_TOKEN>")
                .doesNotContain("stored-");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kinds", "prune", "change", "restored"})
    void anUpgradedSweepReadsBackEqualFromTheCurrentFormat(String name) throws IOException {
        Snapshot upgraded = SampleEvents.read(FIXTURES.resolve(name));
        new SnapshotWriter(folder, FileAccess.EVERYONE, Term.proposed(1)).finish(upgraded);
        assertThat(Json.MAPPER.writeValueAsString(SampleEvents.read(folder)))
                .isEqualTo(Json.MAPPER.writeValueAsString(upgraded));
    }

    /** The journal, the snapshot and the history. */
    private static List<Path> sources(String name) {
        return List.of(FIXTURES.resolve(name), file(name, ".snapshot"), file(name, ".json"));
    }

    static Path file(String name, String suffix) {
        return FIXTURES.resolve(name).resolve("coordinator-" + name + suffix);
    }

    private static History history(Path path) {
        return OpenedSweep.of(path).history();
    }

    private static JsonNode written(Path path) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        HistoryJson.write(history(path), out);
        return Json.MAPPER.readTree(out.toByteArray());
    }
}
