package org.blocktune.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.blocktune.cli.Mpi;
import org.blocktune.model.host.ThisHost;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Launches that need only the system's Open MPI. */
@Tag("slow")
class LaunchIT extends LaunchCase {
    @Test
    void doctorStartsARealJob() {
        String out = blocktune(Map.of("CUDA_VISIBLE_DEVICES", "4,5"), "doctor --ranks 3")
                .exits(0)
                .leavesNoProcess()
                .out();
        assertThat(out.lines()
                        .filter(line -> line.matches("rank \\d on " + ThisHost.name() + ": \\d+ cores? .*GPUs 4,5; "
                                + Mpi.OPEN_MPI_4.description)))
                .hasSize(3);
        assertThat(out).contains("is 3 on all 3 ranks");
    }

    @Test
    void aSweepUnderACapOnAddressSpaceLeavesTheHomeFolderAndItsTrialsVariablesAlone() throws IOException {
        sweep(
                "[ -z \"${MALLOC_ARENA_MAX+set}${UCX_ERROR_SIGNALS+set}\" ]; [ $IPATH_NO_BACKTRACE = mine ]",
                "trials: 14",
                "gpus_per_rank: 0");
        Path home = Files.createDirectory(folder.resolve("home"));
        Map<String, String> env = Mpi.OPEN_MPI_4_C.loaded();
        env.putAll(Map.of(
                "HOME", home.toString(), "BLOCKTUNE_JAVA_OPTS", "-Duser.home=" + home, "IPATH_NO_BACKTRACE", "mine"));

        Cli job = start(env, List.of("bash", "-c", "ulimit -v 4000000; blocktune run s.yaml --ranks 3"));

        assertThat(job.exits(0).leavesNoProcess().out())
                .containsOnlyOnce("MPI: ")
                .containsPattern(Mpi.OPEN_MPI_4_C.description)
                .contains("bayesian");
        assertOneLaunchCompleted(14);
        assertThat(home).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"/no/libmpi.so, not a file", "libm.so.6, not the C library of an MPI", "libnone.so.1, cannot load"})
    void aLibraryThatIsOfNoUseIsRefused(String library, String cause) throws IOException {
        sweep("");
        assertRefused(
                blocktune(Map.of("BLOCKTUNE_MPI_LIBRARY", library), "run s.yaml --ranks 3"),
                library,
                cause,
                "set BLOCKTUNE_MPI_LIBRARY");
    }

    @Test
    void aLauncherWhoseFlagsAreNotKnownIsRefused() throws IOException {
        sweep("");
        Files.writeString(folder.resolve("mpirun"), "#!/bin/sh\necho 'HPE MPT 2.25'")
                .toFile()
                .setExecutable(true);
        assertRefused(
                blocktune(Map.of("PATH", folder + ":" + System.getenv("PATH")), "run s.yaml --ranks 3"),
                "HPE MPT 2.25",
                "-n N blocktune run");
    }
}
