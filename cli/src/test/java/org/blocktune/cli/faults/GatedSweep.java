package org.blocktune.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.blocktune.cli.Cli;

/**
 * A sweep whose trials run until the test lets them finish, so that a fault finds them where the test wants them. Attempt
 * a of trial t gives 10 t + a.
 */
record GatedSweep(Path folder) {
    static final String FILE = "s.yaml";

    private static final String SCRIPT = """
            name=$BLOCKTUNE_TRIAL-$BLOCKTUNE_ATTEMPT
            echo "$name ${RANK:-0} $$ $PPID" >>begun
            [ ! -e "fatal-$BLOCKTUNE_TRIAL" ] || kill -s KILL $PPID
            until [ -e open ] || [ -e "open-$name" ]; do
              [ ! -e "fail-$name" ] || exit 1
              sleep 0.2
            done
            echo "loss=$((10 * BLOCKTUNE_TRIAL + BLOCKTUNE_ATTEMPT))"
            """;

    /** One rank's part of an attempt: the process ids of its command and of its rank. */
    record Part(long command, long rank) {
        boolean isRunning() {
            // A zombie has no command.
            return ProcessHandle.of(command)
                    .flatMap(process -> process.info().command())
                    .isPresent();
        }
    }

    static GatedSweep of(Path folder, String... keys) throws IOException {
        Files.writeString(folder.resolve("begun"), "");
        Files.writeString(folder.resolve("trial.sh"), SCRIPT);
        Files.writeString(folder.resolve(FILE), """
                objective: {command: [sh, trial.sh, "{x}"]}
                space: {x: {type: real, low: 0, high: 1}}
                optimizer: random
                gpus_per_rank: 0
                %s
                """.formatted(String.join("\n", keys)));
        return new GatedSweep(folder);
    }

    /** A key that finds a dead rank soon, yet is not tripped by one that waits for a core on a busy machine. */
    static String heartbeatTimeout(int secondsWhenIdle) {
        double load = ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage();
        return "heartbeat_timeout: "
                + (secondsWhenIdle + (int) (load / Runtime.getRuntime().availableProcessors() / 2)) + "s";
    }

    Cli launch(int ranks) {
        return Cli.blocktune(folder, "run", FILE, "--ranks", "" + ranks);
    }

    /** Waits until that member of the block has begun that attempt. */
    Part awaitPart(Cli job, int trial, int attempt, int member) throws IOException {
        job.runsUntil(() -> part(trial, attempt, member).isPresent());
        return part(trial, attempt, member).orElseThrow();
    }

    Optional<Part> part(int trial, int attempt, int member) throws IOException {
        return Files.readAllLines(folder.resolve("begun")).stream()
                .filter(line -> line.startsWith(trial + "-" + attempt + " " + member + " "))
                .map(line -> line.split(" ", -1))
                .map(words -> new Part(Long.parseLong(words[2]), Long.parseLong(words[3])))
                .findFirst();
    }

    void finish(int trial, int attempt) throws IOException {
        touch("open-" + trial + "-" + attempt);
    }

    void finishAll() throws IOException {
        touch("open");
    }

    void fail(int trial, int attempt) throws IOException {
        touch("fail-" + trial + "-" + attempt);
    }

    /** Makes each attempt of the trial kill its rank. */
    void makeFatal(int trial) throws IOException {
        touch("fatal-" + trial);
    }

    JsonNode history() {
        return Cli.json(folder.resolve("runs/s/coordinator-s.json"));
    }

    /** Checks the reason, and each trial's value, or its state where it has none. */
    void stoppedWith(String reason, String... trials) {
        JsonNode history = history();
        List<String> found = history.get("trials")
                .valueStream()
                .map(trial -> trial.get("value").isNumber()
                        ? "" + trial.get("value").asInt()
                        : trial.get("state").asText())
                .toList();
        assertThat(found).as("trials of %s", history).containsExactly(trials);
        assertThat(history.get("stop_reason").asText()).isEqualTo(reason);
    }

    private void touch(String name) throws IOException {
        Files.writeString(folder.resolve(name), "");
    }
}
