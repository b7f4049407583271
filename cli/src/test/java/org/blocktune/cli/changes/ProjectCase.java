package org.blocktune.cli.changes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.blocktune.cli.Main;
import org.blocktune.cli.ProcessCase;

/** A project's folder, with a script {@code t.sh} whose {@code $1} is x, and a sweep file {@code s.yaml}. */
abstract class ProjectCase extends ProcessCase {
    static final String SCRIPT = "objective: {command: [sh, t.sh, '{x}']}";
    static final String GRID = "optimizer: grid";

    final Map<String, String> env = new HashMap<>();

    static String upTo(int last) {
        return "space: {x: {type: int, low: 1, high: " + last + "}}";
    }

    void write(String name, String... lines) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, String.join("\n", lines) + "\n");
    }

    boolean exists(String name) {
        return Files.exists(folder.resolve(name));
    }

    void shell(String script) {
        tracked(Cli.start(folder, env, List.of("sh", "-ec", script))).exits(0);
    }

    Cli blocktune(String... args) {
        return tracked(Cli.blocktune(folder, env, args));
    }

    Cli run(String... flags) {
        return blocktune(
                Stream.concat(Stream.of("run", "s.yaml"), Stream.of(flags)).toArray(String[]::new));
    }

    /** The output of a command that starts no trial, run in this JVM. {@code path} starts from the folder. */
    String inspect(int status, String command, String path, String... flags) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);
        String[] args = Stream.concat(Stream.of(command, folder.resolve(path).toString()), Stream.of(flags))
                .toArray(String[]::new);
        assertThat(Main.commandLine().setOut(writer).setErr(writer).execute(args))
                .as("%s", output)
                .isEqualTo(status);
        return output.toString();
    }

    JsonNode history() {
        return Cli.json(folder.resolve("runs/s/coordinator-s.json"));
    }

    /** What each trial has at that JSON pointer, as text. */
    List<String> column(String pointer) {
        return history()
                .get("trials")
                .valueStream()
                .map(trial -> trial.at(pointer).asText())
                .toList();
    }

    double bestValue() {
        return history().at("/best/value").doubleValue();
    }
}
