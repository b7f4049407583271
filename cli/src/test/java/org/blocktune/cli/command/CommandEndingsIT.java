package org.blocktune.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.cli.command.ScriptSweep.FILE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** However a command's trial ends, all that it started ends with it. */
@Tag("slow")
class CommandEndingsIT {
    /**
     * Takes a lock that stands for the rank's GPU, and fails if anything of an earlier trial still holds it. Then starts
     * two data loaders that inherit it: one leaves the session, and one clears its environment.
     */
    private static final String LOADERS = """
            exec 9>"gpu-$RANK"
            flock -n 9 || exit 9
            (setsid sleep 600 >/dev/null 2>&1 &)
            (env -i TEST_RUN_MARK="$TEST_RUN_MARK" sleep 600 >/dev/null 2>&1 &)
            """;

    @TempDir
    Path folder;

    @Test
    void aHungTrialThatIgnoresTermIsKilledAndItsBlockGoesOn() throws IOException {
        ScriptSweep sweep = ScriptSweep.of(
                folder,
                "bash",
                "[ $BLOCKTUNE_TRIAL = 0 ] && trap '' TERM\n" + LOADERS
                        + "[ $BLOCKTUNE_TRIAL = 0 ] && sleep 600\necho loss=1",
                "trials: 2",
                "trial_timeout: 2s",
                "block_size: 2",
                "gpus_per_rank: 0");
        try (Cli cli = Cli.blocktune(folder, "run", FILE, "--local", "2")) {
            cli.exits(0).leavesNoProcess();
        }
        assertThat(sweep.column("state")).containsExactly("failed", "complete");
        assertThat(sweep.column("error").get(0)).contains("timeout");
    }

    @Test
    void aWholeBlockStopsWhenItIsPrunedOrAMemberFails() throws IOException {
        ScriptSweep sweep = ScriptSweep.of(
                folder,
                "bash",
                LOADERS + """
                case $BLOCKTUNE_TRIAL-$RANK in
                  3-0) for step in 1 2 3; do echo step=$step loss=50; done; sleep 600;;
                  4-2) echo 'out of memory'; exit 1;;
                  3-* | 4-*) sleep 600;;
                  *) for step in 1 2 3 4; do echo step=$step loss=$((10 - BLOCKTUNE_TRIAL)); done;;
                esac
                """,
                "trials: 6",
                "block_size: 4",
                "pruning: {type: asha, min_step: 3, factor: 3}",
                "gpus_per_rank: 0");
        try (Cli cli = Cli.mpirun(folder, 5, "run", FILE)) {
            cli.exits(0).leavesNoProcess();
        }
        assertThat(sweep.column("state"))
                .containsExactly("complete", "complete", "complete", "pruned", "failed", "complete");
        assertThat(sweep.column("attempts")).containsOnly("1");
        assertThat(sweep.trials().get(3).get("steps")).hasSize(3);
        assertThat(sweep.column("error").get(4)).contains("status 1", "out of memory");
    }

    @Test
    void nothingOutlivesAnInterruptionOrAKilledWorker() throws IOException {
        ScriptSweep sweep = ScriptSweep.of(
                folder,
                "bash",
                LOADERS + "echo attempt $BLOCKTUNE_ATTEMPT; sleep 600",
                "trials: 1",
                "gpus_per_rank: 0");
        try (Cli cli = Cli.blocktune(folder, "run", FILE)) {
            cli.runsUntil(() -> sweep.log(0, 0).contains("attempt 1"));
            Cli.signal("TERM", cli.process().pid());
            cli.exits(75).leavesNoProcess();
        }
        assertThat(sweep.column("state")).containsExactly("interrupted");

        try (Cli cli = Cli.mpirun(folder, 2, "run", FILE)) {
            cli.runsUntil(() -> sweep.log(0, 0).contains("attempt 2"));
            cli.rank(1).destroyForcibly();
            cli.leavesNoProcess();
        }
        assertThat(sweep.log(0, 0)).isEqualTo("attempt 1\nattempt 2\n");
    }

    @Test
    void theBatchSystemsWarningDoesNotReachPythonTrials() throws IOException {
        ScriptSweep sweep = ScriptSweep.of(folder, "python3", """
                import os, time
                print("started")
                while not os.path.exists("go"):
                    time.sleep(0.02)
                print("loss=1")
                """, "trials: 9", "gpus_per_rank: 0");
        try (Cli cli = Cli.mpirun(folder, 3, "run", FILE)) {
            cli.runsUntil(
                    () -> sweep.log(0, 0).contains("started") && sweep.log(1, 0).contains("started"));
            Cli.signal("USR1", cli.process().pid());
            cli.runsUntil(() ->
                    Files.readString(folder.resolve("runs/s/coordinator.log")).contains("USR1"));
            Files.createFile(folder.resolve("go"));
            cli.exits(75).leavesNoProcess();
        }
        assertThat(sweep.column("state")).containsExactly("complete", "complete");
    }
}
