package org.blocktune.cli.interruption;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;

/** A test's folder, with a sweep named {@code s}. */
record TrialFolder(Path path) {
    static final String FILE = "s.yaml";

    static TrialFolder of(Path path, String objective, String... keys) throws IOException {
        Files.createDirectories(path);
        Files.writeString(path.resolve(FILE), """
                objective: {%s}
                space: {x: {type: real, low: 0, high: 1}}
                optimizer: random
                gpus_per_rank: 0
                %s
                """.formatted(objective, String.join("\n", keys)));
        return new TrialFolder(path);
    }

    TrialFolder with(String name, String text) throws IOException {
        Files.writeString(path.resolve(name), text);
        return this;
    }

    boolean has(String name) {
        return Files.exists(path.resolve(name));
    }

    /** Empty while the file is missing. */
    String text(String name) throws IOException {
        return has(name) ? Files.readString(path.resolve(name)) : "";
    }

    String log(int trial) throws IOException {
        return text("runs/s/trials/" + trial + "/rank-0.log");
    }

    Cli run(String... options) {
        return Cli.blocktune(
                path, Stream.concat(Stream.of("run", FILE), Stream.of(options)).toArray(String[]::new));
    }

    List<JsonNode> trials() {
        return Cli.json(path.resolve("runs/s/coordinator-s.json"))
                .get("trials")
                .valueStream()
                .toList();
    }

    List<String> column(String key) {
        return trials().stream().map(trial -> trial.get(key).asText()).toList();
    }

    /** Of each trial, what an interruption must not change. */
    List<String> results() {
        return trials().stream()
                .map(trial -> Stream.of("id", "state", "value", "step", "metrics", "steps")
                        .map(key -> key + "=" + trial.required(key))
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
