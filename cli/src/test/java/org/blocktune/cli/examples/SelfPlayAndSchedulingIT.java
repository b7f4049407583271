package org.blocktune.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.blocktune.cli.examples.Example.Mode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small forms of the two examples that learn by reinforcement. */
@Tag("slow")
class SelfPlayAndSchedulingIT {
    @TempDir
    Path folder;

    @Test
    void selfPlay() throws IOException {
        Example example = runBothWays(
                "selfplay", "iterations=2", "games=8", "steps=10", "arena_games=4", "score_games=8", "simulations=8");

        assertThat(evaluate(example)).containsPattern("trained against untrained +\\d+ won");
    }

    @Test
    void scheduling() throws IOException {
        Example example = runBothWays(
                "scheduling",
                "iterations=2",
                "validate_every=1",
                "episodes=2",
                "tasks=20",
                "beam_depth=2",
                "validation_file=instances.json");

        assertThat(evaluate(example)).contains("on 50 instances").containsPattern("untrained +\\d+\\.\\d+");
    }

    /** Processes and threads must give the same two trials, each with two steps. */
    private Example runBothWays(String name, String... args) throws IOException {
        String options = Stream.of(args)
                .map(arg -> " --set objective.args." + arg)
                .collect(Collectors.joining("", "--trials 2", ""));
        Example underMpi = new Example(name, Files.createDirectory(folder.resolve("mpirun")));
        JsonNode trials = underMpi.run(Mode.MPIRUN, 2, options).path("trials");
        JsonNode localTrials =
                new Example(name, folder).run(Mode.LOCAL, 2, options).path("trials");

        assertThat(trials.findValuesAsText("state")).containsExactly("complete", "complete");
        assertThat(trials.findValues("steps")).extracting(JsonNode::size).containsExactly(2, 2);
        assertThat(trials.findValues("steps")).isEqualTo(localTrials.findValues("steps"));
        assertThat(trials.findValues("metrics")).isEqualTo(localTrials.findValues("metrics"));
        return underMpi;
    }

    /** The README's command for the final figures. */
    private String evaluate(Example example) throws IOException {
        List<String> command = List.of(
                "bash",
                "-c",
                "java -cp \"$(\"$0\" classpath)\" \"$@\"",
                Cli.LAUNCHER,
                "org.blocktune.examples." + example.name() + ".Evaluate",
                example.trialFile(0, "").toString());
        try (Cli cli = Cli.start(folder, Map.of(), command)) {
            return cli.exits(0).out();
        }
    }
}
