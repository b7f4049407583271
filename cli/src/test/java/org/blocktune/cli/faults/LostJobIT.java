package org.blocktune.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.cli.faults.GatedSweep.FILE;
import static org.blocktune.cli.faults.GatedSweep.heartbeatTimeout;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults that end the whole job. Each must leave no process. */
@Tag("slow")
class LostJobIT {
    @TempDir
    Path folder;

    @Test
    void whenRankZeroDiesTheWorkersEndTheirCommandsAndTheLauncherReturns() throws IOException {
        loseRankZero("KILL", "heartbeat_timeout: 1h", "rank 0 died");
    }

    @Test
    void whenRankZeroFreezesTheWorkersEndTheirCommandsAndTheLauncherReturns() throws IOException {
        loseRankZero("STOP", heartbeatTimeout(2), "run the same command");
    }

    @Test
    void aKilledLauncherLeavesNothingThoughMpirunWouldWaitForAFrozenRank() throws IOException {
        GatedSweep sweep = GatedSweep.of(folder, "trials: 2");
        try (Cli job = sweep.launch(2)) {
            Cli.signal("STOP", sweep.awaitPart(job, 0, 1, 0).rank());

            job.process().destroyForcibly();

            job.leavesNoProcess();
            sweep.stoppedWith("interrupted", "interrupted");
        }
    }

    @Test
    void aRankThatDiesBeforeItJoinsDoesNotHangTheLauncher() throws IOException {
        Path pid = folder.resolve("pid");
        try (Cli job = launchWithRankOneRunning("ln -s $$ pid; kill -s STOP $$")) {
            job.runsUntil(
                    () -> Files.isSymbolicLink(pid) && job.processes().stream().anyMatch(LostJobIT::hasLoadedMpi));
            Cli.signal("KILL", Long.parseLong(Files.readSymbolicLink(pid).toString()));

            job.exits(1).leavesNoProcess();
            assertThat(job.err()).contains("before all ranks had started");
        }
    }

    @Test
    void aRankThatDiesTooSoonToBeSeenDoesNotHangTheLauncher() throws IOException {
        try (Cli job = launchWithRankOneRunning("exit 1")) {
            job.exits(1).leavesNoProcess();
            assertThat(job.err()).contains("before all ranks had started");
        }
    }

    @Test
    void underAPlainMpirunAKilledRankAbortsTheJobAndTheSameCommandResumes() throws IOException {
        GatedSweep sweep = GatedSweep.of(folder, "trials: 3");
        sweep.finish(0, 1);
        try (Cli job = Cli.mpirun(folder, 2, "run", FILE)) {
            Cli.signal("KILL", sweep.awaitPart(job, 1, 1, 0).rank());

            assertThat(job.exit()).isNotZero();
            job.leavesNoProcess();
        }
        sweep.finishAll();
        try (Cli again = Cli.mpirun(folder, 2, "run", FILE)) {
            again.exits(0).leavesNoProcess();
            sweep.stoppedWith("budget", "1", "12", "21");
        }
    }

    /** Rank 1 runs these shell commands in place of its JVM. */
    private Cli launchWithRankOneRunning(String commands) throws IOException {
        GatedSweep.of(folder, "trials: 2", "heartbeat_timeout: 1h");
        Path bin = Files.createDirectories(folder.resolve("jdk/bin"));
        Files.writeString(bin.resolve("java"), """
                        #!/bin/sh
                        [ "$OMPI_COMM_WORLD_RANK" != 1 ] || { %s; }
                        exec '%s/bin/java' "$@"
                        """.formatted(commands, System.getProperty("java.home")))
                .toFile()
                .setExecutable(true);
        return Cli.blocktune(
                folder, Map.of("JAVA_HOME", folder.resolve("jdk").toString()), "run", FILE, "--ranks", "2");
    }

    private void loseRankZero(String signal, String timeout, String message) throws IOException {
        GatedSweep sweep = GatedSweep.of(folder, "trials: 2", timeout);
        try (Cli job = sweep.launch(2)) {
            sweep.awaitPart(job, 0, 1, 0);

            Cli.signal(signal, job.rank(0).pid());

            job.exits(75).leavesNoProcess();
            assertThat(job.output()).contains(message);
        }
    }

    private static boolean hasLoadedMpi(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/maps")).contains("libmpi_java");
        } catch (IOException gone) {
            return false;
        }
    }
}
