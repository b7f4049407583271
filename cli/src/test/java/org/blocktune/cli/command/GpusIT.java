package org.blocktune.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.blocktune.cli.command.ScriptSweep.FILE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.cli.Cli;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With a stand-in nvidia-smi that lists two cards, whatever the batch system says. */
@Tag("slow")
class GpusIT {
    @TempDir
    Path folder;

    private ScriptSweep sweep;
    private final Map<String, String> env = new HashMap<>();

    @BeforeEach
    void writeFiles() throws IOException {
        Path program = Files.writeString(folder.resolve("nvidia-smi"), """
                #!/bin/sh
                echo 'GPU 0: NVIDIA H100 80GB HBM3 (UUID: GPU-00000000-aaaa-bbbb-cccc-000000000000)'
                echo 'GPU 1: NVIDIA H100 80GB HBM3 (UUID: GPU-11111111-aaaa-bbbb-cccc-000000000000)'
                """);
        assertThat(program.toFile().setExecutable(true)).isTrue();
        env.put("PATH", folder + ":" + System.getenv("PATH"));
        // Neither trial ends before the other has started, so they run on different blocks.
        sweep = ScriptSweep.of(folder, "bash", """
                echo "[$CUDA_VISIBLE_DEVICES] ${LOCAL_RANK:-0}"
                touch started-$BLOCKTUNE_TRIAL
                until [ -e started-0 -a -e started-1 ]; do sleep 0.02; done
                echo loss=1
                """, "trials: 2");
    }

    /** A variable of null is unset, since the machine that runs the tests may have a list of its own. */
    private Cli run(String visible, String... flags) {
        Stream<String> variable = visible == null ? Stream.of() : Stream.of("CUDA_VISIBLE_DEVICES=" + visible);
        return Cli.start(
                folder,
                env,
                Stream.of(
                                Stream.of("env", "-u", "CUDA_VISIBLE_DEVICES", "-u", "ROCR_VISIBLE_DEVICES"),
                                variable,
                                Stream.of(Cli.LAUNCHER, "run", FILE),
                                Stream.of(flags))
                        .flatMap(words -> words)
                        .toList());
    }

    /** Each trial's list, which its members must all have seen, and the history must hold. */
    private List<String> lists(int blockSize) throws IOException {
        List<String> lists = new ArrayList<>();
        for (int trial = 0; trial < 2; trial++) {
            String list =
                    String.join(",", ScriptSweep.texts(sweep.trials().get(trial).get("gpus")));
            for (int member = 0; member < blockSize; member++) {
                assertThat(sweep.log(trial, member)).startsWith("[" + list + "] " + member);
            }
            lists.add(list);
        }
        return lists;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "4,5,6,7|4,5|6,7",
                "GPU-aa,GPU-bb,GPU-cc,GPU-dd|GPU-aa,GPU-bb|GPU-cc,GPU-dd",
                "''|''|''",
                "NoDevFiles|''|''"
            })
    void onlyTheBatchSystemsGpusAreHandedOut(String visible, String one, String other) throws IOException {
        try (Cli cli = run(visible, "--local", "4", "--block-size", "2")) {
            cli.exits(0).leavesNoProcess();
        }
        assertThat(lists(2)).containsExactlyInAnyOrder(one, other);
    }

    @Test
    void aHostWhoseDriverFailsRunsNoTrialOnItsCpu() throws IOException {
        Files.writeString(folder.resolve("nvidia-smi"), "#!/bin/sh\necho 'Failed to initialize NVML'; exit 18");
        try (Cli cli = run(null, "--local", "auto")) {
            assertThat(cli.exits(2).err()).contains("Failed to initialize NVML", "gpus_per_rank: 0");
        }
        assertThat(folder.resolve("runs/s/trials")).doesNotExist();
    }

    @Test
    void localAutoStartsAWorkerForEachGpu() throws IOException {
        try (Cli cli = run("5,7", "--local", "auto")) {
            assertThat(cli.exits(0).out()).contains("2 blocks of 1 rank").doesNotContain("MPI");
        }
        assertThat(lists(1)).containsExactlyInAnyOrder("5", "7");
    }

    @Test
    void tooFewGpusAreRefusedAndAutoStartsAWorkerForEach() throws IOException {
        try (Cli cli = run(null, "--local", "3")) {
            assertThat(cli.exits(2).leavesNoProcess().err()).contains("2 GPUs", "3 worker ranks", "gpus_per_rank: 0.5");
        }
        assertThat(folder.resolve("runs/s/trials")).doesNotExist();

        try (Cli cli = run(null, "--ranks", "auto")) {
            cli.exits(0).leavesNoProcess();
        }
        assertThat(lists(1))
                .containsExactlyInAnyOrder(
                        "GPU-00000000-aaaa-bbbb-cccc-000000000000", "GPU-11111111-aaaa-bbbb-cccc-000000000000");
    }
}
