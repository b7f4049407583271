package org.blocktune.cli.interruption;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A script that catches TERM and exits 0 has not finished. */
@Tag("slow")
class SignalledTrialsIT {
    /** The trial that {@code victim} names waits in its third epoch, once, and after over a second, so that a result would be saved. */
    private static final String SCRIPT = """
            trap 'cat parting; exit 0' TERM
            saved=$BLOCKTUNE_TRIAL_DIR/checkpoint
            for epoch in $(seq "$(cat "$saved" 2>/dev/null || echo 1)" 5); do
              echo "epoch=$epoch loss=$((epoch + 10 * BLOCKTUNE_TRIAL))"
              echo $((epoch + 1)) >"$saved"
              if [ "$epoch-$BLOCKTUNE_TRIAL" = "$(cat victim)" ]; then
                sleep 1
                echo $$ >pid.new; mv pid.new pid
                while :; do sleep 0.05; done
              fi
            done
            """;

    @TempDir
    Path folder;

    private TrialFolder sweep(String victim, String parting) throws IOException {
        return TrialFolder.of(folder, "command: [sh, trial.sh, '{x}']", "trials: 2")
                .with("trial.sh", SCRIPT)
                .with("victim", victim)
                .with("parting", parting);
    }

    private static void terminateTrial(TrialFolder sweep, Cli cli) throws IOException {
        long pid = Long.parseLong(sweep.text("pid").strip());
        Cli.signal("TERM", pid);
        cli.runsUntil(() -> ProcessHandle.of(pid).isEmpty() || !cli.process().isAlive());
    }

    private static void isInterruptedAndThenFinishes(TrialFolder sweep, int trial) throws IOException {
        assertThat(sweep.column("state").get(trial)).isEqualTo("interrupted");
        assertThat(sweep.has("runs/s/trials/" + trial + "/blocktune-result.json"))
                .isFalse();
        try (Cli cli = sweep.run()) {
            cli.exits(0);
        }
        assertThat(sweep.column("value")).containsExactly("5.0", "15.0");
        assertThat(sweep.trials().get(trial).get("steps")).hasSize(5);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aSilentExitJustBeforeTheJobStopsIsAnInterruption(int trial) throws IOException {
        TrialFolder sweep = sweep("3-" + trial, "");
        try (Cli cli = sweep.run()) {
            cli.runsUntil(() -> sweep.has("pid"));
            terminateTrial(sweep, cli);
            cli.process().destroy();
            cli.exits(75).leavesNoProcess();
        }
        isInterruptedAndThenFinishes(sweep, trial);
    }

    /** The trial has printed as much as a complete one, so only the other processes' signal shows what ended it. */
    @Test
    void aSignalToEveryProcessIsAnInterruptionEvenIfTheRankGetsItLast() throws IOException {
        TrialFolder sweep = sweep("5-1", "");
        try (Cli cli = sweep.run()) {
            cli.runsUntil(() -> sweep.has("pid"));
            cli.processes().stream()
                    .filter(process -> process.info().commandLine().orElse("").contains("blocktune-")
                            && process.pid() != cli.process().pid())
                    .forEach(ProcessHandle::destroy);
            terminateTrial(sweep, cli);
            cli.process().destroy();
            cli.exits(75).leavesNoProcess();
        }
        isInterruptedAndThenFinishes(sweep, 1);
    }

    @Test
    void aScriptThatSaysItWasSignalledFailsIfTheJobGoesOn() throws IOException {
        TrialFolder sweep = sweep("3-0", "[rank: 0] Received SIGTERM: 15\n");
        try (Cli cli = sweep.run()) {
            cli.runsUntil(() -> sweep.has("pid"));
            terminateTrial(sweep, cli);
            cli.exits(0);
        }
        assertThat(sweep.column("state")).containsExactly("failed", "complete");
        assertThat(sweep.column("error").get(0)).contains("Received SIGTERM", "a signal ended it early");
    }
}
