package org.blocktune.cli.defaults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.blocktune.cli.Cli;
import org.blocktune.model.Json;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sweeps in {@code src/test/fixtures/format-1-sweeps} were written by release 5453efc. Never write them again. */
@Tag("slow")
class StoredSweepsIT extends UserFolder {
    private static final Path FIXTURES = Cli.ROOT.resolve("cli/src/test/fixtures/format-1-sweeps");

    /** Gives what the release's {@code trials --json} printed of it. */
    private JsonNode copy(String name) {
        start(
                        "sh",
                        "-c",
                        "mkdir runs && cp -r \"$0/$1\" runs/s && mv runs/s/s.yaml . && rm runs/s/trials.json && cp \"$0/train.sh\" .",
                        FIXTURES.toString(),
                        name)
                .exits(0);
        return Cli.json(FIXTURES.resolve(name).resolve("trials.json"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"finished", "killed", "pruned", "unjournaled", "snapshot"})
    void opensWholeAndGoesOn(String name) throws IOException {
        JsonNode before = copy(name);
        JsonNode opened = Json.MAPPER.readTree(
                blocktune("trials", "runs/s", "--json").exits(0).out());
        assertThat(opened).hasSameSizeAs(before);
        before.forEach(trial -> assertKept(trial, opened.get(trial.get("id").asInt())));

        run("--trials", "8").exits(0);
        assertThat(history().get("goal").asText()).isEqualTo("minimize");
        assertThat(column("/state")).hasSize(8).doesNotContain("interrupted");
        before.valueStream()
                .filter(trial -> !trial.get("state").asText().equals("interrupted"))
                .forEach(trial -> assertKept(
                        trial, history().get("trials").get(trial.get("id").asInt())));
    }

    private static void assertKept(JsonNode before, JsonNode now) {
        before.forEachEntry((key, value) ->
                assertThat(now.get(key)).as(key).hasToString(value.toString().replaceAll("stored-\\w+-\\d+", "***")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"killed", "snapshot"})
    void readingWritesNothingToTheDirectory(String name) throws IOException {
        copy(name);
        // Permissions do not stop root, so the directory's time shows whether a file was created or removed.
        Path directory = Files.setLastModifiedTime(folder.resolve("runs/s"), FileTime.fromMillis(0));
        start("chmod", "-R", "a-w", "runs/s").exits(0);
        blocktune("status", "runs/s").exits(0);
        blocktune("trials", "runs/s").exits(0);
        blocktune("report", "runs/s", "--out", "report.html").exits(0);
        blocktune("resume", "runs/s", "--out", "copy", "--folder", ".", "--trials", "7")
                .exits(0);
        assertThat(Files.getLastModifiedTime(directory).toMillis()).isZero();
        assertThat(directory.resolve("coordinator-s.snapshot"))
                .hasSameBinaryContentAs(FIXTURES.resolve(name).resolve("coordinator-s.snapshot"));
    }

    @Test
    void aSavedResultIsAdoptedAndNotRunAgain() {
        copy("unjournaled");
        JsonNode saved = Cli.json(folder.resolve("runs/s/trials/3/blocktune-result.json"));
        run().exits(0);
        assertThat(history().at("/trials/3/value")).isEqualTo(saved.get("value"));
        assertThat(history().at("/trials/3/attempts").asInt()).isOne();
    }

    /** The release had fitted its model 7 times, last on 11 results. A search that began anew would count its first fit. */
    @ParameterizedTest
    @ValueSource(strings = {"runs/s", "runs/s/coordinator-s.snapshot"})
    void theFittedOptimizerGoesOnFromItsState(String source) {
        JsonNode before = copy("bayesian");
        blocktune("resume", source, "--out", "copy", "--folder", ".", "--trials", "13")
                .exits(0);
        assertThat(Cli.json(folder.resolve("copy/coordinator-s.snapshot")).at("/optimizer/numbers/fits"))
                .hasToString("[8.0,12.0]");
        JsonNode trials = Cli.json(folder.resolve("copy/coordinator-s.json")).get("trials");
        before.forEach(trial -> assertKept(trial, trials.get(trial.get("id").asInt())));
    }

    @Test
    void aGoalThatTheNameContradictsIsKeptAndPointedOut() {
        copy("finished");
        assertThat(run().exits(0).output()).contains("to minimize accuracy", "write goal: maximize");
        assertThat(run("--fresh").exits(0).out()).contains("to maximize accuracy");
    }

    @Test
    void aStoredSecretIsUsedButNeverPrintedOrCopiedAgain() throws IOException {
        copy("secrets");
        Files.delete(folder.resolve("s.yaml"));
        for (String words : List.of(
                "status runs/s",
                "trials runs/s/coordinator-s.json --json",
                "best runs/s --command",
                "report runs/s/coordinator-s.snapshot",
                "resume runs/s/coordinator-s.snapshot --out moved --folder . --trials 7",
                "resume runs/s --folder . --trials 7")) {
            assertThat(blocktune(words.split(" ")).exits(0).output()).as(words).doesNotContain("stored-");
        }
        assertThat(filesWith("stored-")).containsExactly("runs/s/journal.jsonl");
        assertThat(read("runs/s/journal.jsonl")
                                .substring(Files.readString(FIXTURES.resolve("secrets/journal.jsonl"))
                                        .length())
                        + read("runs/s/journal.2.jsonl"))
                .contains("<secret HF_TOKEN>")
                .doesNotContain("stored-");
    }
}
