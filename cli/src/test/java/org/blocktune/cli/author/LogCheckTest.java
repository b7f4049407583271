package org.blocktune.cli.author;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.blocktune.cli.Main;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogCheckTest {
    private static final String SWEEP = """
            objective:
              command: [echo, "{args}"]
            metrics: {acc: maximize, ms: minimize}
            space:
              width: {type: int, low: 1, high: 9}
            constraints: [size <= 50, ms < 5 and acc > 0.5, size <= 10 * width]
            trials: 5
            """;

    @TempDir
    Path folder;

    @Test
    void showsTheNeededMetricsAndTheConstraints() throws IOException {
        assertThat(check(0, "size=60\nacc=0.9\nms=3\n"))
                .contains(
                        "Its objective ms=3",
                        "Its constrained metric size=60",
                        "size <= 50 is broken",
                        "ms < 5 and acc > 0.5 holds",
                        "size <= 10 * width depends on the trial's parameters");
    }

    @Test
    void failsAsATrialWouldWithoutOne() throws IOException {
        assertThat(check(2, "size=60\nacc=0.9\nlatency=3\n"))
                .contains("would fail its trial: printed no ms", "latency");
    }

    private String check(int status, String output) throws IOException {
        Path sweep = Files.writeString(folder.resolve("sweep.yaml"), SWEEP);
        Path log = Files.writeString(folder.resolve("old.log"), output);
        StringWriter said = new StringWriter();
        PrintWriter writer = new PrintWriter(said, true);
        int actual = Main.commandLine()
                .setOut(writer)
                .setErr(writer)
                .execute("check", sweep.toString(), "--log", log.toString());
        assertThat(actual).as(said.toString()).isEqualTo(status);
        return said.toString();
    }
}
