package org.blocktune.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.blocktune.cli.faults.GatedSweep.FILE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.blocktune.cli.Cli;
import org.blocktune.cli.faults.GatedSweep.Part;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Signals and deadlines stop a sweep early, at no cost to its budget. */
@Tag("slow")
class StoppingIT {
    private static final String GO_ON = "To go on, run the same command again";

    @TempDir
    Path folder;

    @Test
    void termAndCtrlCInterruptTheTrialAndUseNoBudget() throws IOException {
        GatedSweep sweep = GatedSweep.of(folder, "trials: 1");
        try (Cli job = sweep.launch(2)) {
            sweep.awaitPart(job, 0, 1, 0);
            Cli.signal("TERM", job.process().pid());
            wasInterrupted(job, sweep);
        }
        // A shell starts a background job, as this test may be, with INT ignored.
        List<String> foreground =
                List.of("setsid", "env", "--default-signal=INT", Cli.LAUNCHER, "run", FILE, "--ranks", "2");
        try (Cli job = Cli.start(folder, Map.of(), foreground)) {
            sweep.awaitPart(job, 0, 2, 0);
            String group = "-" + job.process().pid();
            try (Cli terminal = Cli.start(folder, Map.of(), List.of("bash", "-c", "kill -s INT -- $0", group))) {
                terminal.exits(0);
            }
            wasInterrupted(job, sweep);
        }
        try (Cli job = Cli.blocktune(folder, "run", FILE)) {
            // A batch system signals every process, and may reach the command first.
            Cli.signal("TERM", sweep.awaitPart(job, 0, 3, 0).command());
            job.process().toHandle().destroy();
            wasInterrupted(job, sweep);
        }
        sweep.finishAll();
        try (Cli job = Cli.blocktune(folder, "run", FILE)) {
            job.exits(0);
            sweep.stoppedWith("budget", "4");
        }
    }

    @Test
    void theWarningToTheLauncherLetsPythonTrialsFinish() throws IOException {
        GatedSweep sweep = pythonSweep();
        try (Cli job = sweep.launch(2)) {
            drains(job, sweep);
        }
    }

    @Test
    void theWarningToAPlainMpirunLetsPythonTrialsFinish() throws IOException {
        GatedSweep sweep = pythonSweep();
        try (Cli job = Cli.mpirun(folder, 2, "run", FILE)) {
            drains(job, sweep);
        }
    }

    @Test
    void theTimeLimitInterruptsTheRunningTrial() throws IOException {
        GatedSweep sweep = GatedSweep.of(folder, "trials: 2");
        untilATrialBegins(
                sweep,
                seconds -> Cli.blocktune(folder, "run", FILE, "--ranks", "2", "--set", "time_limit=" + seconds + "s"));
    }

    @Test
    void soDoesTheEndOfTheSlurmJob() throws IOException {
        GatedSweep sweep = GatedSweep.of(folder, "trials: 2", "time_limit: 1h");
        untilATrialBegins(sweep, seconds -> {
            String end = "" + Instant.now().plusSeconds(seconds).getEpochSecond();
            return Cli.blocktune(folder, Map.of("SLURM_JOB_END_TIME", end), "run", FILE);
        });
    }

    /** On a busy machine a short limit passes during the start, so it is doubled until it does not. */
    private static void untilATrialBegins(GatedSweep sweep, IntFunction<Cli> launch) throws IOException {
        for (int seconds = 4; seconds < 200; seconds *= 2) {
            Instant late = Instant.now().plusSeconds(4L * seconds);
            try (Cli job = launch.apply(seconds)) {
                Cli.waitUntil(() -> !job.process().isAlive() || Instant.now().isAfter(late));
                if (!job.process().isAlive() && !sweep.history().get("trials").isEmpty()) {
                    job.exits(75).leavesNoProcess();
                    assertThat(job.out()).contains(GO_ON);
                    sweep.stoppedWith("time_limit", "interrupted");
                    return;
                }
            }
        }
        fail("no launch stopped a trial at its deadline");
    }

    private static void wasInterrupted(Cli job, GatedSweep sweep) {
        job.exits(75).leavesNoProcess();
        assertThat(job.out()).contains(GO_ON);
        assertThat(sweep.history().get("tell")).isEmpty();
        sweep.stoppedWith("interrupted", "interrupted");
    }

    /** This Python dies of a SIGUSR1 that reaches it. */
    private GatedSweep pythonSweep() throws IOException {
        GatedSweep sweep = GatedSweep.of(folder, "trials: 5");
        Files.writeString(folder.resolve("trial.sh"), """
                exec python3 -c '
                import os, signal, time
                signal.signal(signal.SIGUSR1, signal.SIG_DFL)
                with open("begun", "a") as begun:
                    print("0-1 0", os.getpid(), os.getppid(), file=begun)
                while not os.path.exists("open"):
                    time.sleep(0.1)
                print("loss=7")'
                """);
        return sweep;
    }

    private static void drains(Cli job, GatedSweep sweep) throws IOException {
        Part python = sweep.awaitPart(job, 0, 1, 0);

        Cli.signal("USR1", job.process().pid());
        job.runsUntil(() -> job.err().contains("no new trial starts"));
        assertThat(python.isRunning()).isTrue();
        sweep.finishAll();

        job.exits(75).leavesNoProcess();
        assertThat(job.out()).contains(GO_ON);
        sweep.stoppedWith("interrupted", "7");
    }
}
