package org.blocktune.cli.importing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.blocktune.cli.Main;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.worker.command.CommandCheck;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code import} in this process, and reads what it wrote with the sweep file's parser. */
abstract class ImportCase {
    /** Written by real Optuna, with the script beside them. */
    static final Path FIXTURES = Cli.ROOT.resolve("cli/src/test/fixtures/optuna");

    @TempDir
    Path folder;

    /** What the last command printed. */
    String printed = "";

    private int imports;

    /** The file of the last import. Each has a folder of its own. */
    Path output() {
        return folder.resolve("out" + imports + "/sweep.yaml");
    }

    Sweep imported(Path source, String... flags) {
        runImport(0, source, flags);
        return written().sweep();
    }

    Sweep importedWandb(String yaml, String... flags) {
        return imported(write("wandb.yaml", yaml), flags);
    }

    /** The one line of an import that is refused, and so writes nothing. */
    String refusal(Path source, String... flags) {
        runImport(2, source, flags);
        assertThat(output().getParent()).doesNotExist();
        assertThat(printed.lines()).hasSize(1);
        return printed;
    }

    String run(int status, String... args) {
        StringWriter text = new StringWriter();
        PrintWriter writer = new PrintWriter(text, true);
        int actual = Main.commandLine().setOut(writer).setErr(writer).execute(args);
        printed = text.toString();
        assertThat(actual).as(printed).isEqualTo(status);
        return printed;
    }

    SweepFile written() {
        return SweepFile.read(output(), List.of(), SweepFile.EarlierLaunches.NONE);
    }

    List<WarmStartResult> warmStart() {
        return written().checks().warmStart(true, note -> {});
    }

    String writtenText() {
        try {
            return Files.readString(output());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each text is on the terminal, and in a comment of the file. */
    void assertListed(String... texts) {
        assertThat(printed).contains(texts);
        assertThat(writtenText().replaceAll("\n *# +", " ")).contains(texts);
    }

    Path write(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ObjectiveSpec.Command command(Sweep sweep) {
        return (ObjectiveSpec.Command) Objects.requireNonNull(sweep.objective());
    }

    /** The command of a trial at this point, from its second word on. */
    static List<String> arguments(Sweep sweep, Map<String, Object> point) {
        List<String> words =
                CommandCheck.expand(command(sweep), sweep.valueNames(), new Attempt(0, 1, 0, point), Path.of("/trial"));
        return words.subList(1, words.size());
    }

    private void runImport(int status, Path source, String... flags) {
        imports++;
        run(
                status,
                Stream.concat(Stream.of("import", source.toString(), "-o", output().toString()), Stream.of(flags))
                        .toArray(String[]::new));
    }
}
