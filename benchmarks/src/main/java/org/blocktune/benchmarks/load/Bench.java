package org.blocktune.benchmarks.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.model.sweep.History;
import org.blocktune.storage.OpenedSweep;

/** A sweep file of {@link Sleeper} in a folder of its own, on the checkout's disk. */
record Bench(Path folder) {
    static final Path ROOT = Path.of(System.getProperty("blocktune.root"));

    static Bench of(int dimensions, String args, String... lines) throws IOException {
        Bench bench = new Bench(Files.createTempDirectory(ROOT.resolve("benchmarks/target"), "load"));
        String space = IntStream.range(0, dimensions)
                .mapToObj(i -> "x" + i + ": {type: real, low: -5, high: 10}")
                .collect(Collectors.joining(", "));
        Files.writeString(
                bench.file(),
                "objective: {class: %s, classpath: [../classes], args: {%s}}%nspace: {%s}%ngpus_per_rank: 0%n%s%n"
                        .formatted(Sleeper.class.getName(), args, space, String.join("\n", lines)));
        return bench;
    }

    Path file() {
        return folder.resolve("load.yaml");
    }

    Path directory() {
        return folder.resolve("runs/load");
    }

    Path output() {
        return folder.resolve("output");
    }

    Process start(String flags) throws IOException {
        return start(flags, Map.of());
    }

    Process start(String flags, Map<String, String> variables) throws IOException {
        List<String> command =
                new ArrayList<>(List.of(ROOT.resolve("bin/blocktune").toString(), "run", file().toString()));
        command.addAll(List.of(flags.split(" ")));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(variables);
        return builder.directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output().toFile())
                .start();
    }

    History run(String flags) throws IOException, InterruptedException {
        return finish(start(flags));
    }

    /** Returns once the output holds this text. */
    void await(Process process, String text) throws IOException, InterruptedException {
        while (!Files.readString(output()).contains(text)) {
            if (process.waitFor(20, TimeUnit.MILLISECONDS)
                    && !Files.readString(output()).contains(text)) {
                throw new IllegalStateException("the sweep ended too soon: see " + output());
            }
        }
    }

    History finish(Process process) throws InterruptedException {
        if (process.waitFor() != 0) {
            throw new IllegalStateException("the sweep failed: see " + output());
        }
        return OpenedSweep.of(directory()).history();
    }
}
