package org.blocktune.cli.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.blocktune.cli.Mpi;
import org.blocktune.cli.run.Probe;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Sweeps under MPIs that have no Java bindings. */
@Tag("system")
class OtherMpisIT extends LaunchCase {
    private static final String ALONE = """
            #include <mpi.h>
            int main(void) {
              int size;
              MPI_Init(0, 0);
              MPI_Comm_size(MPI_COMM_WORLD, &size);
              MPI_Finalize();
              return size != 1;
            }
            """;

    /** The launcher is not on PATH, where Open MPI 4 is. Each trial is an MPI program of its own. */
    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_5", "MPICH"})
    void theLauncherStartsOneSweepOnItsOwnLibrary(Mpi mpi) throws IOException {
        compile(
                mpi.prefix().resolve("bin/mpicc").toString(),
                ALONE,
                "-o",
                "alone",
                "-Wl,-rpath," + mpi.prefix().resolve("lib"));
        sweep(barrierScript(2) + "; ./alone", "trials: 2");
        Map<String, String> env = mpi.onThisHost();
        env.remove("PATH");

        Cli job = start(env, mpi.launch(3, Cli.LAUNCHER, "run", "s.yaml"));

        assertThat(job.exits(0).leavesNoProcess().out())
                .containsOnlyOnce("MPI: ")
                .containsPattern(mpi.description);
        assertOneLaunchCompleted(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH", "MPICH_STANDARD_ABI"})
    void ranksRunsAndPrunesJavaBlocksOnTheMpiThatIsLoaded(Mpi mpi) throws IOException {
        Files.writeString(folder.resolve("s.yaml"), """
                objective: {class: %s, classpath: ['%s'], args: {mode: steps}}
                space: {x: {type: real, low: 0, high: 1}}
                block_size: 3
                trials: 6
                pruning: {type: asha, min_step: 3, factor: 3}
                first: [{x: 0.1}, {x: 0.2}, {x: 0.3}, {x: 0.8}, {x: 0.9}, {x: 0.01}]
                """.formatted(Probe.class.getName(), Cli.TEST_CLASSES));

        Cli job = blocktune(mpi.onThisHost(), "run s.yaml --ranks 4").exits(0).leavesNoProcess();

        assertThat(job.out()).containsPattern(mpi.description);
        assertThat(job.err()).isEmpty();
        assertThat(trials("s")).map(trial -> trial.get("state").asText()).endsWith("pruned", "pruned", "complete");
        assertThat(history("s").at("/trials/5/metrics/mean_rank").asDouble()).isEqualTo(2);
        assertThat(history("s").at("/trials/5/metrics/mpi").asText()).isEqualTo("0.0");
    }

    @ParameterizedTest
    @CsvSource({
        "MPICH, OPEN_MPI_5, libmpi.so.40",
        "OPEN_MPI_4, MPICH, libmpi.so.12",
        "OPEN_MPI_5, OPEN_MPI_4, x86_64-linux-gnu/libmpi.so.40"
    })
    void anotherMpisLibraryIsRefused(Mpi launcher, Mpi other, String library) throws IOException {
        sweep("");
        Map<String, String> env = launcher.onThisHost();
        env.put(
                "BLOCKTUNE_MPI_LIBRARY",
                other.prefix().resolve("lib").resolve(library).toString());
        assertRefused(
                start(env, launcher.launch(3, Cli.LAUNCHER, "run", "s.yaml")), library, "does not match the launcher");
        assertRefused(blocktune(env, "run s.yaml --ranks 3"), library, "does not match the launcher");
    }

    @Test
    void aLauncherWithNoLibraryIsRefused() throws IOException {
        sweep("");
        String copy = "mkdir bin && cp \"$0\"/bin/{mpiexec,hydra_pmi_proxy} bin/";
        start(Map.of(), List.of("bash", "-c", copy, Mpi.MPICH.prefix().toString()))
                .exits(0);
        assertRefused(
                start(
                        Map.of(),
                        List.of("bin/mpiexec", "-localhost", "127.0.0.1", "-n", "3", Cli.LAUNCHER, "run", "s.yaml")),
                "found no MPI library",
                "beside " + folder.resolve("bin/hydra_pmi_proxy"),
                "BLOCKTUNE_MPI_LIBRARY");
    }

    @Test
    void aLibraryOfAnUnknownAbiIsRefused() throws IOException {
        sweep("");
        compile("gcc", """
                #include <string.h>
                int MPI_Get_library_version(char *text, int *length) { strcpy(text, "HPE MPT 2.25"); return 0; }
                """, "-shared", "-fPIC", "-o", "libmpi.so");
        assertRefused(
                blocktune(Map.of("BLOCKTUNE_MPI_LIBRARY", "./libmpi.so"), "run s.yaml --ranks 3"),
                "HPE MPT 2.25",
                "ABI");
    }
}
