package org.blocktune.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.storage.OpenedSweep;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged files, failing disks, second coordinators, and the files of earlier releases. */
class StorageIT extends SweepCase {
    @Test
    void aDamagedJournalIsRefusedAndMovingItAsideWorks() throws IOException {
        sweep("", "optimizer: random", "trials: 5");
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
        assertThat(OpenedSweep.of(directory).history().trials())
                .isEqualTo(OpenedSweep.of(fixture.resolve("coordinator-s.json"))
                        .history()
                        .trials())
                .extracting(TrialRecord::state)
                .contains(TrialState.COMPLETE, TrialState.PRUNED, TrialState.FAILED, TrialState.INTERRUPTED);

        Path saved = Files.createDirectories(directory.resolve("trials/13")).resolve("blocktune-result.json");
        Files.copy(fixture.resolve("trials/13/blocktune-result.json"), saved);
        Files.copy(fixture.resolve("train.sh"), folder.resolve("train.sh"));
        blocktune("resume runs/s --trials 16 --folder .").exits(0);
        for (int id = 0; id < 13; id++) {
            // The history has gained keys, so each trial must hold all that it held.
            assertThat(history().get("trials").get(id).properties())
                    .containsAll(stored.get("trials").get(id).properties());
        }
        assertThat(history().at("/trials/13/value")).isEqualTo(Cli.json(saved).get("value"));
        assertThat(column("/attempts").get(13)).isEqualTo("1");
        assertThat(column("/state")).hasSize(16).doesNotContain("interrupted", "running");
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
        blocktune("run s.yaml --local 2 --accept-changes").exits(0);
        List<String> attempts = column("/attempts");
        assertThat(column("/state")).hasSize(budget).containsOnly("complete");
        assertThat(printed).allMatch(id -> attempts.get(id).equals("1"));
    }
}
