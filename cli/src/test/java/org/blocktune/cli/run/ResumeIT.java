package org.blocktune.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Going on with a sweep, and refusing to. */
@Tag("slow")
class ResumeIT extends SweepCase {
    @ParameterizedTest
    @ValueSource(
            strings = {"bayesian", "{type: genetic, population: 6}", "random", "sobol", "{type: grid, points: 25}"})
    void tenTrialsAndTenMoreAreTheSameAsTwenty(String optimizer) throws IOException {
        sweep("mode: steps", "optimizer: " + optimizer, "trials: 20", "pruning: median");
        Cli whole = blocktune("run s.yaml --out whole");
        blocktune("run s.yaml --trials 10").exits(0);
        blocktune("run s.yaml").exits(0);
        whole.exits(0);
        assertThat(column("/params/x")).hasSize(20).isEqualTo(column(history("whole"), "/params/x"));
        assertThat(column("/state")).isEqualTo(column(history("whole"), "/state"));
    }

    @Test
    void theSnapshotAloneGoesOnElsewhereWithItsWarmStart() throws IOException {
        Files.writeString(
                folder.resolve("old.json"),
                IntStream.rangeClosed(2, 9)
                        .mapToObj(n -> "{\"X\": [[0." + n + "]], \"Y\": [0." + n + "]}")
                        .collect(Collectors.joining(",", "{\"tell\": [", "]}")));
        sweep("", "trials: 4", "warm_start: [old.json]");
        blocktune("run s.yaml --out whole").exits(0);
        blocktune("run s.yaml --trials 2").exits(0);
        assertThat(column("/value")).hasSize(2).allMatch(value -> Double.parseDouble(value) < 0.2);

        Files.delete(folder.resolve("old.json"));
        Path copy = Files.copy(
                folder.resolve("runs/s/coordinator-s.snapshot"),
                Files.createDirectory(folder.resolve("far")).resolve("coordinator-s.snapshot"));
        blocktune("resume far/coordinator-s.snapshot --trials 4 --out there").exits(0);
        assertThat(column(history("there"), "/params/x")).isEqualTo(column(history("whole"), "/params/x"));
        assertThat(history("there").get("load").asText())
                .isEqualTo(copy.toRealPath().toString());

        blocktune("resume far/coordinator-s.snapshot --trials 6 --out there --local 2")
                .exits(0);
        assertThat(history("there").get("launches")).hasSize(3);
        assertThat(column(history("there"), "/state")).hasSize(6).containsOnly("complete");
    }

    @Test
    void aResumeWithANewWarmStartLeavesOutAFirstPointThatNoLongerFits() throws IOException {
        sweep("", "optimizer: random", "trials: 1", "first: [{x: 0.9}]");
        blocktune("run s.yaml").exits(0);
        String narrowed = "run s.yaml --trials 2 --set space.x.high=0.5 --set warm_start=[old.json]";
        assertThat(blocktune(narrowed).exits(2).err()).contains("warm_start", "old.json");

        Files.writeString(folder.resolve("old.json"), "{\"tell\": [{\"X\": [[0.2]], \"Y\": [0.2]}]}");
        assertThat(blocktune(narrowed).exits(0).err()).contains("This point is left out.");
        assertThat(column("/state")).containsExactly("complete", "complete");
    }

    @Test
    void blocksSetsTheSizeOnceAndAFinishedSweepGrowsOnOtherRanks() throws IOException {
        sweep("", "optimizer: random", "trials: 20");
        blocktune("run s.yaml --blocks 2 --local 4").exits(0);
        blocktune("run s.yaml --blocks 2 --local 6 --trials 30").exits(0);
        assertThat(column("/metrics/mean_rank")).hasSize(30).containsOnly("1.5");
        assertThat(history().get("launches").findValuesAsText("blocks")).containsExactly("2", "3");
        assertThat(blocktune("run s.yaml --blocks 3 --local 2 --out other")
                        .exits(2)
                        .err())
                .contains("--blocks 3 needs at least 3 worker ranks");
    }

    @Test
    void aTargetOrTheEndOfTheSpaceStopsTheSweep() throws IOException {
        sweep("", "target: 0", "first: [{x: 0.5}, {x: 0}]");
        blocktune("run s.yaml").exits(0);
        assertThat(history().get("stop_reason").asText()).isEqualTo("target");
        assertThat(column("/value")).containsExactly("0.5", "0.0");

        blocktune(
                        "run s.yaml --fresh --local 4 --set target=null --set first=null --set space.x={type:\tchoice,values:\t[1,2]} --set space.y={type:\tchoice,values:\t[a,b,c]}")
                .exits(0);
        assertThat(history().get("stop_reason").asText()).isEqualTo("exhausted");
        assertThat(history().get("trials").findValues("params")).hasSize(6).doesNotHaveDuplicates();
        assertThat(history("runs/s.old-1").get("trials")).hasSize(2);
    }

    @Test
    void aChangeOfMeaningIsRefusedByNameUntilItIsAccepted() throws IOException {
        sweep("depth: 1", "optimizer: random", "trials: 5");
        blocktune("run s.yaml").exits(0);
        Map<Path, String> before = files();
        sweep("depth: 2", "optimizer: sobol", "trials: 7", "goal: max");
        assertThat(blocktune("run s.yaml").exits(2).err())
                .contains("objective.args was {\"depth\":1}", "goal was minimize", "--accept-changes")
                .doesNotContain("sobol");
        assertThat(files()).isEqualTo(before);
        blocktune("run s.yaml --accept-changes").exits(0);
        assertThat(history().at("/best/value").asDouble())
                .isEqualTo(column("/value").stream()
                        .mapToDouble(Double::parseDouble)
                        .max()
                        .orElseThrow());
        assertThat(column("/state")).hasSize(7);
    }

    @Test
    void aTypoUsesNoBudgetAndTheSameCommandGoesOnAfterTheMend() throws IOException {
        sweep("mode: typo", "optimizer: random", "trials: 12");
        assertThat(blocktune("run s.yaml --local 3").exits(1).output())
                .contains("no module named torhc", "Probe.evaluate");
        assertThat(history().get("stop_reason").asText()).isEqualTo("failures");
        assertThat(column("/state")).hasSizeLessThan(12).containsOnly("interrupted");
        Files.createFile(folder.resolve("fixed"));
        blocktune("run s.yaml --local 3").exits(0);
        assertThat(column("/state")).hasSize(12).containsOnly("complete");
    }
}
