package org.blocktune.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.blocktune.model.Json;
import org.blocktune.model.sweep.Curve;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.storage.OpenedSweep;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged files, failing disks, second coordinators, and the files of earlier releases. */
@Tag("slow")
class StorageIT extends SweepCase {
    @Test
    void aDamagedJournalIsRefusedAndMovingItAsideWorks() throws IOException {
        sweep("", "optimizer: random", "trials: 5");
        blocktune("run s.yaml --trials 3").exits(0);
        blocktune("run s.yaml").exits(0);
        Path journal = folder.resolve("runs/s/journal.jsonl");
        Files.writeString(journal, Files.readString(journal).replaceFirst("\"n\":4,", "\"n\":5,"));
        Map<Path, String> before = files();
        assertThat(blocktune("run s.yaml --trials 7").exits(2).err())
                .contains("journal.jsonl: line 4 is damaged", "move it aside");
        assertThat(files()).isEqualTo(before);

        Files.move(journal, folder.resolve("aside"));
        blocktune("run s.yaml --trials 7").exits(0);
        assertThat(column("/state")).hasSize(7).containsOnly("complete");
        assertThat(calls()).hasSize(7);
    }

    @Test
    void aLiveCoordinatorKeepsASecondOutAndADeadOneDoesNot() throws IOException {
        sweep("hold_from: 1", "optimizer: random", "trials: 2");
        Cli first = blocktune("run s.yaml").runsUntil(() -> calls().size() == 2);
        Cli fresh = blocktune("run s.yaml --fresh");
        assertThat(blocktune("run s.yaml").exits(2).err())
                .contains("another coordinator", "process " + first.process().pid());
        fresh.exits(2);
        first.kill();
        Files.createFile(folder.resolve("go"));
        blocktune("run s.yaml").exits(0);
        assertThat(column("/attempts")).containsExactly("1", "2");
    }

    /** The frozen coordinator keeps its lock, as a dead host does on NFS. */
    @Test
    void anOldLeaseIsTakenDespiteItsLockAndItsHolderWakesToChangeNothing() throws IOException {
        sweep("hold_from: 1", "optimizer: random", "trials: 3");
        Cli frozen = blocktune("run s.yaml").runsUntil(() -> calls().size() == 2);
        Cli.signal("STOP", frozen.process().pid());
        Files.writeString(
                folder.resolve("runs/s/coordinator.lease"),
                "{\"host\":\"node9\",\"pid\":7,\"token\":\"t\",\"renewed\":%d}"
                        .formatted(System.currentTimeMillis() - 3_600_000));
        Files.createFile(folder.resolve("go"));
        blocktune("run s.yaml").exits(0);
        JsonNode finished = history();
        String trials = blocktune("trials runs/s --json").exits(0).out();

        Cli.signal("CONT", frozen.process().pid());
        assertThat(frozen.exits(1).err()).contains("another coordinator has taken the directory over");
        assertThat(frozen.out()).doesNotContain("trial 1 complete");
        assertThat(history()).isEqualTo(finished);
        assertThat(blocktune("trials runs/s --json").exits(0).out()).isEqualTo(trials);

        assertThat(state()).isEqualTo("finished");
    }

    @Tag("system")
    @Test
    void ofHostsThatStartAtOnceWithLocksOfTheirOwnExactlyOneRuns() throws IOException {
        sweep("hold_from: 1", "optimizer: random", "trials: 2");
        Files.createFile(Files.createDirectories(folder.resolve("runs/s")).resolve("coordinator.lock"));
        String script = """
        hostname "$1" && touch "$1.lock" && mount --bind "$1.lock" runs/s/coordinator.lock || exit 99
        exec "$0" run s.yaml
        """;
        List<Cli> hosts = Stream.of("node1", "node2", "node3")
                .map(host -> tracked(Cli.start(
                        folder,
                        Map.of(),
                        List.of("unshare", "--mount", "--uts", "bash", "-c", script, Cli.LAUNCHER, host))))
                .toList();
        Cli.waitUntil(
                () -> hosts.stream().filter(host -> host.process().isAlive()).count() <= 1);
        Files.createFile(folder.resolve("go"));
        assertThat(hosts).extracting(Cli::exit).containsExactlyInAnyOrder(0, 2, 2);
        assertThat(calls()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mv runs/s moved",
                "mv runs moved",
                "until rm -rf runs/s; do :; done",
                "mv runs/s moved && cp -r moved runs/s"
            })
    void aDirectoryThatGoesStopsTheSweepEvenWhileNoTrialEnds(String command) throws IOException {
        sweep("hold_from: 1", "optimizer: random", "trials: 2");
        Cli run = blocktune("run s.yaml").runsUntil(() -> calls().size() == 2);
        tracked(Cli.start(folder, Map.of(), List.of("sh", "-c", command))).exits(0);
        assertThat(run.exits(1).err()).contains("runs/s", "was moved, deleted or replaced");
        assertThat(Files.exists(folder.resolve("runs/s"))).isEqualTo(command.contains("cp"));
    }

    /** As trees, these files would need several times the heap. */
    @Test
    void largeFilesAreStreamed() throws IOException {
        sweep("mode: steps", "optimizer: random", "trials: 1");
        blocktune("run s.yaml").exits(0);
        int count = 1500;
        ArrayNode steps = Json.MAPPER.createArrayNode();
        IntStream.range(0, 200)
                .forEach(step -> steps.addObject().put("step", step).put("value", 1 / (step + 3.0)));
        ObjectNode snapshot = (ObjectNode) Cli.json(folder.resolve("runs/s/coordinator-s.snapshot"));
        ObjectNode trial = (ObjectNode) snapshot.at("/trials/0");
        trial.withObjectProperty("curve").set("steps", steps);
        for (int id = 1; id < count; id++) {
            snapshot.withArray("trials").add(trial.deepCopy().put("id", id));
            snapshot.withArray("finish_order").add(id);
            snapshot.withArray("batches").addArray().add(id);
        }
        Json.MAPPER.writeValue(folder.resolve("large.snapshot").toFile(), snapshot);

        inSmallHeap("resume large.snapshot --out large --trials " + (count + 1));
        for (String path : List.of("large", "large/coordinator-s.json", "large/coordinator-s.snapshot")) {
            assertThat(inSmallHeap("status " + path)).contains((count + 1) + " complete");
            sweep("", "optimizer: random", "trials: 1", "warm_start: " + path);
            inSmallHeap("run s.yaml --fresh");
            assertThat(Cli.json(folder.resolve("runs/s/coordinator-s.snapshot")).get("warm_start"))
                    .hasSize(count + 1);
        }
    }

    @Test
    void aFileThatCannotGrowStopsTheSweepAndLosesNothing() throws IOException {
        sweep("", "optimizer: random", "trials: 300");
        Cli run = tracked(Cli.start(
                folder,
                Map.of(),
                List.of("bash", "-c", "ulimit -f 48; exec \"$0\" run s.yaml --local 2", Cli.LAUNCHER)));
        assertThat(run.exits(1).err()).contains("cannot write to runs/s", "File too large");
        goesOnWithAllThatWasPrinted(run, 300);
    }

    @Tag("system")
    @ParameterizedTest
    @CsvSource({"fill, No space left on device", "freeze, not permitted"})
    void aFullOrUnwritableDiskStopsTheSweepAndLosesNothing(String fault, String cause) throws IOException {
        sweep("hold_from: 3", "optimizer: random", "trials: 200");
        Files.createDirectory(folder.resolve("runs"));
        // In a mount namespace of its own, so that the small disk goes when the script does.
        String script = """
                mount -t tmpfs -o size=1m tmpfs runs || exit 99
                "$0" run s.yaml & sweep=$!
                until [ -e break ] && [ -e runs/s/coordinator-s.json ] && [ -e runs/s/coordinator-s.snapshot ]; do sleep 0.05; done
                if [ "$1" = fill ]; then cat /dev/zero >runs/filler 2>/dev/null; else chattr +i runs/s || exit 99; fi
                touch go; wait $sweep; status=$?
                cp -r runs/s kept; exit $status
                """;
        Cli run = tracked(Cli.start(
                        folder, Map.of(), List.of("unshare", "--mount", "bash", "-c", script, Cli.LAUNCHER, fault)))
                .runsUntil(() -> calls().size() == 4);
        Files.createFile(folder.resolve("break"));
        assertThat(run.exits(1).err()).contains("cannot write to runs/s", cause);
        Files.move(folder.resolve("kept"), folder.resolve("runs/s"));
        sweep("", "optimizer: random", "trials: 200");
        goesOnWithAllThatWasPrinted(run, 200);
    }

    /** These files were written by the first release. Never regenerate them: add a folder for each new format. */
    @ParameterizedTest
    @ValueSource(strings = {"journal.jsonl", "coordinator-s.snapshot"})
    void aSweepInFormat1OpensWholeAndGoesOn(String only) throws IOException {
        Path fixture = Cli.ROOT.resolve("cli/src/test/fixtures/format-1");
        Path directory = Files.createDirectories(folder.resolve("runs/s"));
        Files.copy(fixture.resolve(only), directory.resolve(only));
        JsonNode stored = Cli.json(fixture.resolve("coordinator-s.json"));
        // A history does not hold the steps at which pruning let a trial go on.
        assertThat(OpenedSweep.of(directory).history().trials())
                .map(trial ->
                        trial.withCurve(new Curve(trial.steps(), trial.curve().shape(), List.of()), trial.code()))
                .isEqualTo(OpenedSweep.of(fixture.resolve("coordinator-s.json"))
                        .history()
                        .trials())
                .extracting(TrialRecord::state)
                .contains(TrialState.COMPLETE, TrialState.PRUNED, TrialState.FAILED, TrialState.INTERRUPTED);

        Path saved = Files.createDirectories(directory.resolve("trials/13")).resolve("blocktune-result.json");
        Files.copy(fixture.resolve("trials/13/blocktune-result.json"), saved);
        Files.copy(fixture.resolve("train.sh"), folder.resolve("train.sh"));
        blocktune("resume runs/s --trials 16 --folder .").exits(0);
        // The first release reads only this file, and refuses a line in a newer format.
        assertThat(directory.resolve("journal.jsonl")).content().contains("\"format\":2,\"n\":");
        for (int id = 0; id < 13; id++) {
            // The history has gained keys, so each trial must hold all that it held.
            assertThat(history().get("trials").get(id).properties())
                    .containsAll(stored.get("trials").get(id).properties());
        }
        assertThat(history().at("/trials/13/value")).isEqualTo(Cli.json(saved).get("value"));
        assertThat(column("/attempts").get(13)).isEqualTo("1");
        assertThat(column("/state")).hasSize(16).doesNotContain("interrupted", "running");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "coordinator-s.snapshot"})
    void aSweepInFormat2GoesOn(String file) throws IOException {
        Files.writeString(folder.resolve("train.sh"), "echo epoch=2 loss=$1");
        blocktune("resume " + Format2FixtureTest.FIXTURE.resolve(file) + " --out runs/s --folder . --trials 7")
                .exits(0);
        assertThat(column("/state"))
                .hasSize(7)
                .startsWith("complete", "pruned", "complete", "failed")
                .doesNotContain("interrupted");
    }

    private String inSmallHeap(String words) {
        return tracked(Cli.blocktune(folder, Map.of("BLOCKTUNE_JAVA_OPTS", "-Xmx64m"), words.split(" ")))
                .exits(0)
                .out();
    }

    private String state() throws IOException {
        return Json.MAPPER
                .readTree(blocktune("status runs/s --json").exits(0).out())
                .get("state")
                .asText();
    }

    private void goesOnWithAllThatWasPrinted(Cli stopped, int budget) throws IOException {
        List<Integer> printed = stopped.out()
                .lines()
                .filter(line -> line.matches("trial \\d+ complete.*"))
                .map(line -> Integer.valueOf(line.split(" ")[1]))
                .toList();
        assertThat(printed).isNotEmpty().hasSizeLessThan(budget);
        for (String file : List.of("", "coordinator-s.json", "coordinator-s.snapshot")) {
            assertThat(OpenedSweep.of(folder.resolve("runs/s").resolve(file))
                            .history()
                            .label())
                    .isEqualTo("s");
        }
        assertThat(state()).isEqualTo("stopped");
        blocktune("run s.yaml --local 2 --accept-changes").exits(0);
        assertThat(history().at("/launches/0/stop_reason").asText()).isEqualTo("storage");
        List<String> attempts = column("/attempts");
        assertThat(column("/state")).hasSize(budget).containsOnly("complete");
        assertThat(printed).allMatch(id -> attempts.get(id).equals("1"));
    }
}
