package org.blocktune.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.cli.command.ScriptSweep.texts;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.blocktune.cli.Hosts;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real PyTorch, from {@code scripts/python-env}, and real hosts. */
@Tag("system")
class MultiRankCommandIT {
    private static final Path EXAMPLE = Cli.ROOT.resolve("examples/pytorch");
    private static final String SWEEP = EXAMPLE.resolve("sweep.yaml").toString();
    private static final String GOOD_POINT = "first=[{lr: 0.01, weight_decay: 0.001, width: 64}]";
    private static final Map<String, String> PYTORCH =
            Map.of("PATH", Cli.ROOT.resolve(".env/bin") + ":" + System.getenv("PATH"), "CUDA_VISIBLE_DEVICES", "");

    @TempDir
    Path folder;

    private String log(int trial, int member) throws IOException {
        return Files.readString(folder.resolve("runs/pytorch/trials/" + trial + "/rank-" + member + ".log"));
    }

    private static void assertLearned(JsonNode trial) {
        assertThat(trial.get("state").asText()).isEqualTo("complete");
        assertThat(trial.at("/metrics/val_accuracy").asDouble()).isGreaterThan(0.9);
    }

    /** Under --ranks, which must leave the PATH as it is, or the trials would get another Python. With pruning, either trial could lose the race. */
    @Test
    void pytorchRunsAsTwoBlocksOfTwo() throws IOException {
        try (Cli cli = Cli.blocktune(
                folder,
                PYTORCH,
                "run",
                SWEEP,
                "--ranks",
                "5",
                "--trials",
                "2",
                "--set",
                GOOD_POINT,
                "--set",
                "pruning=")) {
            cli.exits(0).leavesNoProcess();
        }
        List<JsonNode> trials = ScriptSweep.trials(folder, "pytorch");
        assertThat(trials).map(trial -> trial.get("ranks").toString()).containsExactlyInAnyOrder("[1,2]", "[3,4]");
        assertLearned(trials.get(0));
        assertThat(trials.get(1).get("state").asText()).isEqualTo("complete");
        assertThat(log(1, 1)).contains("process 1 of 2 on cpu, with gloo");
    }

    @Test
    void pytorchRunsAsOneBlockAcrossTwoHostsAndContinuesFromItsCheckpoint() throws IOException {
        try (Hosts hosts = new Hosts(folder, 2)) {
            Map<String, String> env = hosts.slots(2, 1);
            env.putAll(PYTORCH);
            // A checkpoint of 2 epochs, which the trial is pointed at.
            List<String> alone = List.of(
                    "env",
                    "RANK=0",
                    "WORLD_SIZE=1",
                    "MASTER_ADDR=127.0.0.1",
                    "MASTER_PORT=29500",
                    "python3",
                    EXAMPLE.resolve("train.py").toString(),
                    "--lr=0.01",
                    "--epochs=2",
                    "--output_dir=earlier");
            try (Cli cli = hosts.start(0, env, alone)) {
                cli.exits(0);
            }
            // The other host's daemon gets its PATH from the stand-in for ssh, which passes the environment on.
            try (Cli cli = hosts.mpirun(
                    env,
                    3,
                    "run",
                    SWEEP,
                    "--trials",
                    "1",
                    "--set",
                    GOOD_POINT,
                    "--set",
                    "objective.allow=shared_output",
                    "--set",
                    "objective.command=[python3, train.py, '{args}', --output_dir, '" + folder.resolve("earlier")
                            + "']")) {
                cli.exits(0).leavesNoProcess();
            }
            JsonNode trial = ScriptSweep.trials(folder, "pytorch").get(0);
            assertThat(texts(trial.get("hosts"))).containsExactly(hosts.name(0), hosts.name(1));
            assertLearned(trial);
        }
        assertThat(log(0, 0)).contains("continuing after 2 epochs", "epoch=3 ").doesNotContain("epoch=2 ");
        assertThat(log(0, 1)).contains("process 1 of 2");
    }

    @Test
    void autoGivesEachHostAWorkerForEachGpuAndBlocksStayOnTheirHosts() throws IOException {
        ScriptSweep sweep = ScriptSweep.of(folder, "bash", """
                touch started-$BLOCKTUNE_TRIAL
                until [ -e started-0 -a -e started-1 ]; do sleep 0.02; done
                echo loss=1
                """, "trials: 2", "block_size: 2");
        try (Hosts hosts = new Hosts(folder, 2)) {
            Map<String, String> env = hosts.slots(1, 1);
            env.putAll(Map.of("SLURM_JOB_NUM_NODES", "2", "SLURM_GPUS_ON_NODE", "2", "CUDA_VISIBLE_DEVICES", "2,3"));
            try (Cli cli = hosts.blocktune(env, "run", ScriptSweep.FILE, "--ranks", "auto")) {
                cli.exits(0).leavesNoProcess();
            }
            assertThat(sweep.trials())
                    .map(trial -> texts(trial.get("hosts")) + " " + texts(trial.get("gpus")))
                    .containsExactlyInAnyOrder("[" + hosts.name(0) + "] [2, 3]", "[" + hosts.name(1) + "] [2, 3]");
        }
    }
}
