package org.blocktune.cli.defaults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.blocktune.cli.ProcessCase;

/** A user's folder, with a script and a sweep file {@code s.yaml}, in which {@code bin/blocktune} is run. */
abstract class UserFolder extends ProcessCase {

    final Map<String, String> env = new HashMap<>();

    Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    /** A grid, which runs a list of choices in its order. Unless the keys have a space, it is {@code x: [1]}. */
    void sweep(String objective, String... keys) throws IOException {
        String rest = String.join("\n", keys);
        write(
                "s.yaml",
                "objective: {" + objective + "}\noptimizer: grid\n"
                        + (rest.contains("space:") ? "" : "space: {x: [1]}\n") + rest + "\n");
    }

    /** A sweep of a shell script, whose {@code $1} is x. {@code more} has further keys of the objective. */
    void script(String script, String more, String... keys) throws IOException {
        write("train.sh", script);
        sweep("command: [sh, train.sh, \"{x}\"]" + (more.isEmpty() ? "" : ", " + more), keys);
    }

    static String upTo(int last) {
        return "space: {x: {type: int, low: 1, high: " + last + "}}";
    }

    Cli start(String... command) {
        return tracked(Cli.start(folder, env, List.of(command)));
    }

    Cli blocktune(String... args) {
        return start(Stream.concat(Stream.of(Cli.LAUNCHER), Stream.of(args)).toArray(String[]::new));
    }

    Cli run(String... flags) {
        return blocktune(
                Stream.concat(Stream.of("run", "s.yaml"), Stream.of(flags)).toArray(String[]::new));
    }

    /** The error of a sweep that is refused before any trial. */
    String refusal(String... flags) {
        String error = run(flags).exits(2).err();
        assertThat(folder.resolve("runs/s/trials")).doesNotExist();
        return error;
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

    /** The files that hold the text, by their paths in the folder. */
    List<String> filesWith(String text) throws IOException {
        List<String> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, StandardCharsets.ISO_8859_1).contains(text)) {
                    found.add(folder.relativize(file).toString());
                }
            }
        }
        return found;
    }
}
