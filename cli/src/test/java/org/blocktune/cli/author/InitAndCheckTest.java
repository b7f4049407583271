package org.blocktune.cli.author;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.cli.Main;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.space.Point;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitAndCheckTest {
    private Path file;

    @BeforeEach
    void nameTheFile(@TempDir Path folder) {
        file = folder.resolve("new/tune.yaml");
    }

    @Test
    void tunesWellKnownOptionsAndStartsFromTheirValues() {
        Sweep sweep = init(
                "--metric",
                "val: acc",
                "--maximize",
                "echo",
                "--lr",
                "0.5",
                "--batch-size=64",
                "--epochs",
                "3",
                "--help");
        assertThat(words(sweep))
                .containsExactly("echo", "--lr", "{lr}", "--batch-size={batch_size}", "--epochs", "3", "--help");
        assertThat(sweep.first()).containsExactly(new Point(Map.of("lr", 0.5, "batch_size", 64)));
        assertThat(sweep.metric()).isEqualTo("val: acc");
        assertThat(sweep.goal()).isEqualTo(Goal.MAXIMIZE);
        assertThat(run(0, "check", file.toString()))
                .contains("50 trials", "lr = 0.5", "echo --lr 0.5 --batch-size=64 --epochs 3 --help")
                .doesNotContain("warning");
    }

    @Test
    void keepsEveryWordAndRunsItWhereItWasTyped() throws IOException {
        String[] command = {
            "echo", "a b", "it's \"x\"", "no", "null", "010", "#", "a: [b]", "", "x\ny", "é\\", "{gamma}"
        };
        Sweep sweep = init(command);
        assertThat(words(sweep)).containsExactly(command);
        assertThat(sweep.parameters()).containsExactly("gamma");
        assertThat(sweep.folder()
                        .resolve(((ObjectiveSpec.Command) sweep.objective()).workdir())
                        .normalize())
                .isEqualTo(Path.of("").toRealPath());
    }

    @Test
    void theCommentedKeysWorkOnceUncommented() throws IOException {
        assertThat(words(init("echo 'a b'"))).containsExactly("echo", "a b", "{args}");
        Files.writeString(file, Files.readString(file).replaceAll("(?m)^( *)# ([a-z_]+: )", "$1$2"));
        Sweep sweep =
                SweepFile.read(file, List.of(), SweepFile.EarlierLaunches.NONE).sweep();
        assertThat(sweep.parameters()).containsExactly("lr", "units", "solver", "decay", "amp");
        assertThat(sweep.pruner()).isNotNull();
    }

    @Test
    void neverOverwrites() throws IOException {
        init("echo");
        Files.writeString(file, "mine");
        assertThat(run(2, "init", "-o", file.toString(), "echo")).contains("exists");
        assertThat(file).hasContent("mine");
    }

    @Test
    void checkWarnsAndRefuses() {
        init("echo", "{lr}");
        String path = file.toString();
        assertThat(run(0, "check", path, "--set", "objective.command=echo", "--trials", "7"))
                .contains("warning", "never given a parameter", "7 trials");
        assertThat(run(2, "check", path, "--set", "space.unused=[a, b]")).contains("never given unused");
        assertThat(run(0, "check", path, "--set", "objective=")).contains("ask-tell only");
        assertThat(run(2, "check", path, "--set", "objective.command=no-such-program"))
                .contains("no-such-program")
                .hasLineCount(1);
    }

    private Sweep init(String... arguments) {
        run(
                0,
                Stream.concat(Stream.of("init", "-o", file.toString()), Stream.of(arguments))
                        .toArray(String[]::new));
        return SweepFile.read(file, List.of(), SweepFile.EarlierLaunches.NONE).sweep();
    }

    private static List<String> words(Sweep sweep) {
        return ((ObjectiveSpec.Command) sweep.objective()).words();
    }

    private static String run(int status, String... arguments) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);
        int actual = Main.commandLine().setOut(writer).setErr(writer).execute(arguments);
        assertThat(actual).as(output.toString()).isEqualTo(status);
        return output.toString();
    }
}
