package org.blocktune.cli.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.blocktune.cli.ProcessCase;

/** A folder with a sweep of {@link Probe} over x, into {@code runs/s}. */
abstract class SweepCase extends ProcessCase {

    void sweep(String args, String... lines) throws IOException {
        Files.writeString(
                folder.resolve("s.yaml"),
                """
                objective: {class: %s, classpath: ['%s'], args: {%s}}
                space:
                  x: {type: real, low: 0, high: 1}
                gpus_per_rank: 0
                """.formatted(Probe.class.getName(), Cli.TEST_CLASSES, args) + String.join("\n", lines));
    }

    Cli blocktune(String words) {
        return tracked(Cli.blocktune(folder, words.split(" ")));
    }

    Cli mpirun(int ranks, String words) {
        return tracked(Cli.mpirun(folder, ranks, words.split(" ")));
    }

    JsonNode history() {
        return history("runs/s");
    }

    JsonNode history(String directory) {
        return Cli.json(folder.resolve(directory).resolve("coordinator-s.json"));
    }

    List<String> column(String pointer) {
        return column(history(), pointer);
    }

    static List<String> column(JsonNode history, String pointer) {
        return history.get("trials")
                .valueStream()
                .map(trial -> trial.at(pointer).asText())
                .toList();
    }

    /** Lines of id, attempt and x. */
    List<String> calls() throws IOException {
        return Files.exists(folder.resolve("calls")) ? Files.readAllLines(folder.resolve("calls")) : List.of();
    }

    /** Every file of the sweep's directory, with its bytes. */
    Map<Path, String> files() throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(folder.resolve("runs"))) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                contents.put(path, Files.readString(path, StandardCharsets.ISO_8859_1));
            }
        }
        return contents;
    }
}
