package org.blocktune.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.blocktune.cli.Mpi;
import org.blocktune.cli.ProcessCase;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A sweep goes on whatever the reader of its output does. */
@Tag("slow")
class UnreadOutputIT extends ProcessCase {
    private static final String LOCAL = "\"$0\" run s.yaml --local 2";
    private static final String RANKS = "\"$0\" run s.yaml --ranks 3";
    private static final String MPIRUN = "mpirun --oversubscribe --bind-to none -n 3 \"$0\" run s.yaml";
    /** With this option the output has to go through mpirun. */
    private static final String MERGING_MPIRUN =
            "mpirun --merge-stderr-to-stdout --oversubscribe --bind-to none -n 3 \"$0\" run s.yaml";

    private static final String PAUSED_READER = "{ until [ -e read ]; do sleep 0.1; done; cat; }";

    /** Each trial's line has 30 kB, so that 300 fill the pipes and the queue. The goal draws a warning. */
    private void sweep(String... keys) throws IOException {
        Files.writeString(
                folder.resolve("s.yaml"),
                """
            objective: {class: %s, classpath: ['%s']}
            space: {x: {type: real, low: 0, high: 1}, padding: [%s]}
            goal: maximize
            optimizer: random
            gpus_per_rank: 0
            """.formatted(Probe.class.getName(), Cli.TEST_CLASSES, "p".repeat(30_000)) + String.join("\n", keys));
    }

    private Cli shell(Map<String, String> env, String script) {
        return tracked(Cli.start(folder, env, List.of("bash", "-c", "set -o pipefail; " + script, Cli.LAUNCHER)));
    }

    private Cli shell(String script) {
        return shell(Cli.LOCAL_MPI, script);
    }

    private String stopReason() {
        Path history = folder.resolve("runs/s/coordinator-s.json");
        return Files.exists(history) ? Cli.json(history).path("stop_reason").asText() : "";
    }

    @ParameterizedTest
    @ValueSource(strings = {LOCAL, RANKS, MPIRUN, MERGING_MPIRUN})
    void theSweepFinishesWhileItsReaderIsPausedAndEveryLineIsPrintedOrCounted(String launch) throws IOException {
        sweep("trials: 300");
        Cli job = shell(launch + " 2>&1 | " + PAUSED_READER)
                .runsUntil(() -> stopReason().equals("budget"));
        Files.createFile(folder.resolve("read"));

        List<String> lines = job.exits(0)
                .leavesNoProcess()
                .out()
                .lines()
                .map(line -> line.replace("p".repeat(30_000), ""))
                .toList();
        long dropped = lines.stream()
                .filter(line -> line.contains(" dropped here"))
                .mapToLong(line -> Long.parseLong(line.split("[\\[ ]")[1]))
                .sum();
        // Open MPI keeps all that it is given, so nothing has to be dropped on the way through it.
        assertThat(dropped > 0 || launch.equals(MERGING_MPIRUN))
                .as("lines were dropped")
                .isTrue();
        assertThat(dropped
                        + lines.stream()
                                .filter(line -> line.startsWith("trial "))
                                .count())
                .isEqualTo(300);
        assertThat(String.join("\n", lines))
                .contains("warning: ", "\nStopped: the budget is used. 300 complete", "\nSee them with:")
                .doesNotContain("essential");
    }

    @ParameterizedTest
    @ValueSource(strings = {LOCAL, RANKS})
    void theTimeLimitHoldsWhileTheReaderIsPaused(String launch) throws IOException {
        sweep("trials: 1000000", "time_limit: 20s");
        Files.writeString(
                folder.resolve("s.yaml"),
                Files.readString(folder.resolve("s.yaml")).replace("']}", "'], args: {hold_from: 50}}"));
        Cli job = shell(launch + " 2>&1 | " + PAUSED_READER)
                .runsUntil(() -> stopReason().equals("time_limit"));
        Files.createFile(folder.resolve("read"));

        assertThat(job.exits(75).out()).contains("Stopped: the time limit is reached.");
    }

    @ParameterizedTest
    @ValueSource(strings = {LOCAL, RANKS, MPIRUN})
    void withAClosedPipeTheSweepFinishesAndItsSummaryGoesToStandardError(String launch) throws IOException {
        sweep("trials: 40");
        assertThat(shell(launch + " | head -n 1").exits(0).err()).contains("Stopped: the budget is used. 40 complete");
    }

    @ParameterizedTest
    @ValueSource(strings = {LOCAL, RANKS, MPIRUN})
    void theSweepFinishesWithBothStreamsClosed(String launch) throws IOException {
        sweep("trials: 40");
        shell(launch + " 2>&1 | true").exits(0);
        assertThat(stopReason()).isEqualTo("budget");
    }

    @Tag("system")
    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH"})
    void aClosedPipeDoesNotEndTheJobOfAnotherMpi(Mpi mpi) throws IOException {
        sweep("trials: 40");
        String launch = String.join(" ", mpi.launch(3, "\"$0\"", "run", "s.yaml"));
        assertThat(shell(mpi.onThisHost(), launch + " | head -n 1").exits(0).err())
                .contains("40 complete");
    }

    @Test
    void aSignalEndsTheWaitForAReaderThatNeverReads() throws IOException {
        sweep("trials: 40");
        Cli job = shell("mkfifo pipe; exec 3<>pipe; exec " + LOCAL + " >pipe")
                .runsUntil(() -> stopReason().equals("budget"));

        Cli.waitUntil(() -> {
            job.process().destroy();
            return !job.process().isAlive();
        });
        job.exits(0);
    }

    @Test
    void aRedirectionInsideTheJobIsRespected() throws IOException {
        sweep("trials: 3");
        Cli job = shell("mpirun --oversubscribe -n 2 sh -c 'exec \"$0\" run s.yaml >>log' \"$0\" | cat")
                .exits(0);
        assertThat(job.out()).isEmpty();
        assertThat(folder.resolve("log")).content().contains("3 complete");
    }
}
