package org.blocktune.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.blocktune.cli.ProcessCase;

/** A folder with a small sweep {@code s.yaml}, whose trials run {@code trial.sh}. */
abstract class LaunchCase extends ProcessCase {

    /** Each trial runs the script, and then prints x as its loss. */
    void sweep(String script, String... keys) throws IOException {
        Files.writeString(folder.resolve("trial.sh"), "set -e\n" + script + "\necho loss=$1\n");
        Files.writeString(folder.resolve("s.yaml"), """
                objective: {command: [bash, trial.sh, "{x}"]}
                space: {x: {type: real, low: 0, high: 1}}
                """ + String.join("\n", keys));
    }

    /** No trial ends before this many have begun, so each runs on another block. */
    static String barrierScript(int trials) {
        return "touch met-$BLOCKTUNE_TRIAL; until [ $(ls met-* | wc -l) -ge " + trials + " ]; do sleep 0.1; done";
    }

    Cli start(Map<String, String> env, List<String> command) {
        return tracked(Cli.start(folder, env, command));
    }

    Cli blocktune(Map<String, String> env, String words) {
        return start(
                env,
                Stream.concat(Stream.of(Cli.LAUNCHER), Stream.of(words.split(" ")))
                        .toList());
    }

    JsonNode history(String label) {
        return Cli.json(folder.resolve("runs/%s/coordinator-%1$s.json".formatted(label)));
    }

    List<JsonNode> trials(String label) {
        return history(label).get("trials").valueStream().toList();
    }

    void assertOneLaunchCompleted(int trials) {
        assertThat(trials("s"))
                .map(trial -> trial.get("state").asText())
                .hasSize(trials)
                .containsOnly("complete");
        assertThat(history("s").get("launches")).hasSize(1);
    }

    /** The job ends with status 2 and one message, and leaves nothing. */
    void assertRefused(Cli job, String... said) {
        assertThat(job.exits(2).leavesNoProcess().output())
                .containsOnlyOnce("blocktune: ")
                .contains(said)
                .doesNotContain("Sweep s");
        assertThat(folder.resolve("runs")).doesNotExist();
    }

    /** Compiles C with one of the MPIs' wrappers, or with gcc. */
    void compile(String compiler, String source, String... options) throws IOException {
        Files.writeString(folder.resolve("source.c"), source);
        start(
                        Map.of("OMPI_CC", "gcc", "MPICH_CC", "gcc"),
                        Stream.concat(Stream.of(compiler, "source.c"), Stream.of(options))
                                .toList())
                .exits(0);
    }
}
