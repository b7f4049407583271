package org.blocktune.cli.asktell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.blocktune.model.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AskTellIT {
    @Test
    void answersEachLineAtOnceAndLearnsFromAWarmStart(@TempDir Path folder) throws IOException {
        double[][] points = new double[21][];
        double[] values = new double[points.length];
        for (int i = 0; i < points.length; i++) {
            points[i] = new double[] {i * 0.05};
            values[i] = Math.pow(points[i][0] - 0.73, 2);
        }
        Files.writeString(
                folder.resolve("old.json"),
                "{\"tell\": [{\"X\": %s, \"Y\": %s}]}"
                        .formatted(Json.MAPPER.writeValueAsString(points), Json.MAPPER.writeValueAsString(values)));
        Files.writeString(
                folder.resolve("s.yaml"), "space: {x: {type: real, low: 0, high: 1}}\nwarm_start: [old.json]");
        try (Cli cli = Cli.blocktune(folder, "ask-tell", "s.yaml", "--trials", "1")) {
            try (PrintStream in = new PrintStream(cli.process().getOutputStream(), true, StandardCharsets.UTF_8)) {
                in.println("{\"ask\": true}");
                cli.runsUntil(() -> cli.out().endsWith("\n"));
                assertThat(Json.MAPPER.readTree(cli.out()).at("/params/x").asDouble())
                        .isBetween(0.7, 0.76);
                in.println("nonsense\n{\"tell\": 0, \"value\": 0}\n{\"ask\": true}");
            }
            assertThat(cli.exits(0).out().lines().map(line -> line.split("\"")[1]))
                    .containsExactly("id", "error", "told", "id");
            assertThat(cli.err()).matches("Warm start: 21 results in .*old.json are used.\n");
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("old.json", "s.yaml");
    }

    @Test
    void aLineOf100MegabytesGetsAShortErrorInASmallHeapAndTheNextIsServed(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("s.yaml"), "space: {x: {type: real, low: 0, high: 1}}");
        try (Cli cli = Cli.blocktune(folder, Map.of("BLOCKTUNE_JAVA_OPTS", "-Xmx64m"), "ask-tell", "s.yaml")) {
            try (PrintStream in = new PrintStream(cli.process().getOutputStream(), true, StandardCharsets.UTF_8)) {
                in.print("{\"tell\": \"");
                for (int megabyte = 0; megabyte < 100; megabyte++) {
                    in.print("x".repeat(1_000_000));
                }
                in.println("\"}\n{\"ask\": true}");
            }
            assertThat(cli.exits(0).out())
                    .matches("\\{\"error\":\"this line has more than 1000000 characters.{0,150}\n\\{\"id\":0,.*\n");
            assertThat(cli.err()).isEmpty();
        }
    }

    @Test
    void anErrorInTheSweepFileQuotesOnlyAnExcerpt(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("s.yaml"), "space: {x: [1]}\nmetric: *" + "a".repeat(1_000_000));
        try (Cli cli = Cli.blocktune(folder, "ask-tell", "s.yaml")) {
            assertThat(cli.exits(2).err()).hasSizeLessThan(5000).contains("s.yaml:2", "If it is text, quote it.");
        }
    }
}
