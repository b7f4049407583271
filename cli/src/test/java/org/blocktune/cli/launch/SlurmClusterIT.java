package org.blocktune.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionTimeoutException;
import org.blocktune.cli.Cli;
import org.blocktune.cli.Mpi;
import org.blocktune.cli.Slurm;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on a real Slurm of two nodes, where another job holds GPU 0 of the first. */
@Tag("system")
class SlurmClusterIT extends LaunchCase {
    private static final String TWO_BY_TWO = "--nodes=2 --gpus-per-node=2";
    private static Slurm slurm;

    @BeforeAll
    static void startSlurm(@TempDir Path state) throws IOException {
        slurm = new Slurm(state, 2);
        slurm.awaitState(
                slurm.run(
                        "sbatch", "--parsable", "--nodelist=" + slurm.name(0), "--gres=gpu:1", "--wrap=sleep infinity"),
                "RUNNING");
    }

    @AfterAll
    static void stopSlurm() throws IOException {
        slurm.close();
    }

    /** MPICH's own launcher would copy the first node's list of GPUs to the second. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "OPEN_MPI_4|blocktune run s.yaml --ranks auto",
                "OPEN_MPI_5|blocktune run s.yaml --ranks auto",
                "MPICH|blocktune run s.yaml --ranks auto",
                "MPICH|mpiexec -ppn 3 -n 5 blocktune run s.yaml",
                "OPEN_MPI_4|srun --mpi=pmix --overcommit -n 5 blocktune run s.yaml",
                "OPEN_MPI_5|srun --mpi=pmix --overcommit -n 5 blocktune run s.yaml",
                "MPICH|srun --mpi=pmi2 --overcommit -n 5 blocktune run s.yaml"
            })
    void eachWorkerGetsOneOfTheJobsOwnGpus(Mpi mpi, String command) throws IOException {
        sweep(
                barrierScript(4)
                        + "; echo \"sees $CUDA_VISIBLE_DEVICES.\"; [ -z \"$PMI_RANK$PMIX_RANK$SLURM_PROCID\" ]",
                "trials: 4");
        assertThat(batch(mpi, TWO_BY_TWO, command, 0)).containsPattern(mpi.description);
        assertThat(places()).containsExactlyInAnyOrder("0:1", "0:2", "1:0", "1:1");
        for (JsonNode trial : trials("s")) {
            assertThat(folder.resolve("runs/s/trials/" + trial.get("id") + "/rank-0.log"))
                    .content()
                    .contains("sees " + trial.at("/gpus/0").asText() + ".");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "OPEN_MPI_4|--gpus=7|0:1 0:2 0:3 1:0 1:1 1:2 1:3",
                "OPEN_MPI_4|--nodes=2 --ntasks-per-node=2 --gpus-per-task=1 --cpus-per-task=2|0:1 0:2 1:0 1:1",
                "MPICH|--nodes=2 --ntasks-per-node=2 --gpus-per-task=1 --cpus-per-task=2|0:1 0:2 1:0 1:1",
                "OPEN_MPI_4|--nodes=2 --gpus-per-node=1 --export=NONE|0:1 1:0"
            })
    void autoUsesEveryGpuHoweverTheJobAskedForThem(Mpi mpi, String options, String places) throws IOException {
        int count = places.split(" ").length;
        sweep(
                barrierScript(count) + "; [ \"$MINE $SLURM_CPUS_PER_TASK $SLURM_OVERLAP\" = \"$EXPECTED\" ]",
                "trials: " + count);
        batch(
                mpi,
                options,
                "export MINE=1 EXPECTED=\"1 $SLURM_CPUS_PER_TASK \" OMPI_MCA_rtc=^hwloc; " + Cli.LAUNCHER
                        + " run s.yaml --ranks auto",
                0);
        assertThat(places()).containsExactlyInAnyOrder(places.split(" "));
    }

    @Test
    void underSrunEachTaskKeepsTheGpuThatSlurmGaveIt() throws IOException {
        sweep(barrierScript(3), "trials: 3");
        batch(Mpi.MPICH, "--nodes=2 --ntasks-per-node=2 --gpus-per-task=1", "srun --mpi=pmi2 blocktune run s.yaml", 0);
        assertThat(places()).containsExactlyInAnyOrder("0:2", "1:0", "1:1");
    }

    /** The other job has one CPU of the first node, so the tasks lie unevenly. */
    @Test
    void aJobWithoutGpusFollowsItsTasksAndTakesNoGpu() throws IOException {
        sweep(barrierScript(9), "trials: 9");
        Files.writeString(folder.resolve("nvidia-smi"), "#!/bin/sh\necho 'GPU 0: T4 (UUID: GPU-aa)'")
                .toFile()
                .setExecutable(true);
        String output = batch(
                Mpi.OPEN_MPI_4,
                "--nodes=2 --ntasks=9",
                "echo tasks $SLURM_TASKS_PER_NODE; PATH=$PWD:$PATH blocktune run s.yaml --ranks auto",
                0);
        assertThat(output).contains("tasks 7,2", "Slurm gave this job none");
        assertThat(places()).containsExactlyInAnyOrder("0: 0: 0: 0: 0: 0: 0: 1: 1:".split(" "));
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "MPICH"})
    void afterSallocTheLauncherStaysOnTheLoginHost(Mpi mpi) throws IOException {
        sweep(barrierScript(2), "trials: 2");
        slurm.start(
                        mpi.loaded(),
                        "env",
                        "--chdir=" + folder,
                        "CUDA_VISIBLE_DEVICES=3",
                        "salloc",
                        "--nodelist=" + slurm.name(1),
                        "--gpus=2",
                        "blocktune",
                        "run",
                        "s.yaml",
                        "--ranks",
                        "auto")
                .exits(0);
        assertThat(places()).containsExactlyInAnyOrder("1:0", "1:1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "OPEN_MPI_4|srun --kill-on-bad-exit=0 -n 2 blocktune run s.yaml|no MPI support|--mpi=pmix",
                "OPEN_MPI_5|srun --mpi=pmi2 -n 2 blocktune run s.yaml|does not match the launcher|--mpi=pmix",
                "MPICH|srun --mpi=pmix -n 2 blocktune run s.yaml|does not match the launcher|--mpi=pmi2",
                "OPEN_MPI_4|SLURM_GRES=gpu:9 blocktune run s.yaml --ranks 3|srun: error: Unable to create step|SLURM_ variable",
                "OPEN_MPI_4|CUDA_VISIBLE_DEVICES=1 blocktune run s.yaml --ranks auto|shows only [1]|as Slurm set it"
            })
    void aLaunchThatCannotWorkSaysWhyOnce(Mpi mpi, String command, String cause, String fix) throws IOException {
        sweep("");
        assertThat(batch(mpi, TWO_BY_TWO, command, 2))
                .containsOnlyOnce("blocktune: ")
                .contains(cause, fix);
        assertThat(folder.resolve("runs")).doesNotExist();
    }

    /** Each inherits the variables of a step of two tasks. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "blocktune run s.yaml --ranks 3",
                "srun --overlap --overcommit --mpi=pmix -n 3 blocktune run s.yaml",
                "sbatch --wait --nodes=1 --ntasks=1 --wrap 'blocktune run s.yaml --local 2'"
            })
    void anInteractiveShellIsNoRank(String command) throws IOException {
        sweep(barrierScript(2), "trials: 2", "gpus_per_rank: 0");
        // As an interactive shell does, the task without the terminal ends at once.
        Files.writeString(folder.resolve("typed"), "[ -t 0 ] || exit 0\n" + command + "\nexit $?\n");
        slurm.start(
                        Map.of(),
                        "env",
                        "--chdir=" + folder,
                        "script",
                        "--quiet",
                        "--return",
                        "--command",
                        "srun --mpi=pmix --nodes=2 --ntasks=2 --pty bash typed",
                        "/dev/null")
                .exits(0);
        assertOneLaunchCompleted(2);
    }

    @Test
    void theWarningToSrunsTasksLetsTrialsFinish() throws IOException {
        sweep(
                "scancel --signal=USR1 $SLURM_JOB_ID.0; until grep -q 'no new trial' output; do sleep 0.1; done",
                "trials: 3",
                "gpus_per_rank: 0");
        batch(Mpi.OPEN_MPI_4, "--nodes=2", "srun --mpi=pmix -n 2 blocktune run s.yaml", 75);
        assertOneLaunchCompleted(1);
    }

    @Test
    void theDigitsSweepRunsAsOneBlockAcrossBothNodes() throws IOException {
        batch(
                Mpi.MPICH,
                "--nodes=2",
                "blocktune run '" + Cli.ROOT + "/examples/digits/sweep.yaml' --ranks auto --trials 2"
                        + " --set 'first=[{lr: 0.01, l2: 0.0001, hidden: 32, batch: 128, activation: relu, solver: adam}]' --set objective.args.epochs=6",
                0);
        assertThat(trials("digits"))
                .hasSize(2)
                .allSatisfy(trial -> assertThat(trial.get("hosts")).hasSize(2));
        assertThat(history("digits").at("/best/value").asDouble(1)).isLessThan(0.15);
    }

    @Test
    void thePyTorchExampleRunsAsOneBlockAcrossBothNodes() throws IOException {
        batch(
                Mpi.OPEN_MPI_5,
                "--nodes=2 --gpus-per-node=1",
                "PATH='" + Cli.ROOT + "/.env/bin':$PATH blocktune run '" + Cli.ROOT
                        + "/examples/pytorch/sweep.yaml' --ranks auto --trials 1 --set 'first=[{lr: 0.01, weight_decay: 0.001, width: 64}]'",
                0);
        JsonNode trial = trials("pytorch").get(0);
        assertThat(trial.get("hosts")).map(JsonNode::asText).containsExactly(slurm.name(0), slurm.name(1));
        assertThat(trial.at("/metrics/val_accuracy").asDouble()).isGreaterThan(0.9);
    }

    /** Runs a job to its end, checks its exit status, and gives its output. */
    private String batch(Mpi mpi, String options, String script, int status) throws IOException {
        List<String> words = new ArrayList<>(
                List.of("sbatch", "--parsable", "--output=output", "--chdir=" + folder, "--wrap=" + script));
        words.addAll(List.of(options.split(" ")));
        String job = slurm.start(mpi.loaded(), words.toArray(String[]::new))
                .exits(0)
                .out()
                .strip();
        try {
            slurm.awaitState(job, "COMPLETED", "FAILED");
        } catch (ConditionTimeoutException e) {
            slurm.run("scancel", job);
            throw new AssertionError(Files.readString(folder.resolve("output")), e);
        }
        String output = Files.readString(folder.resolve("output"));
        assertThat(slurm.run("scontrol", "show", "job", job)).as(output).contains(" ExitCode=" + status + ":0");
        Cli.waitUntil(() -> !slurm.isRunningBlocktune());
        return output;
    }

    /** Each trial's node, as 0 or 1, and its GPUs. */
    private List<String> places() {
        assertOneLaunchCompleted(trials("s").size());
        return trials("s").stream()
                .map(trial -> (trial.at("/hosts/0").asText().equals(slurm.name(0)) ? "0:" : "1:")
                        + trial.get("gpus").valueStream().map(JsonNode::asText).collect(Collectors.joining(",")))
                .toList();
    }
}
