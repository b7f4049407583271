package org.blocktune.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.blocktune.cli.Cli;
import org.blocktune.cli.Mpi;
import org.blocktune.model.Threads;
import org.blocktune.transport.local.LocalTransport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransportIT {
    @Test
    void threadsKeepTheContract() throws Exception {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        CompletableFuture<?>[] ranks = LocalTransport.create(TransportContract.RANKS).stream()
                .map(rank -> CompletableFuture.runAsync(
                        () -> TransportContract.play(rank, new PrintStream(out, true, StandardCharsets.UTF_8)),
                        task -> Threads.start("rank", task)))
                .toArray(CompletableFuture[]::new);
        CompletableFuture.allOf(ranks).get(Cli.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        assertThat(out.toString(StandardCharsets.UTF_8)).contains(TransportContract.PASSED);
    }

    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_4", "OPEN_MPI_4_C"})
    void bothBindingsKeepTheContract(Mpi mpi, @TempDir Path folder) throws Exception {
        Path bindings = Cli.ROOT.resolve(".mpi");
        List<String> command = mpi.launch(
                TransportContract.RANKS,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djna.tmpdir=" + folder,
                "-Djava.library.path=" + bindings,
                "-cp",
                System.getProperty("java.class.path") + ":" + bindings.resolve("mpi.jar"),
                TransportContract.class.getName());
        Map<String, String> env = mpi.onThisHost();
        env.put("UCX_ERROR_SIGNALS", "");
        try (Cli job = Cli.start(folder, env, command)) {
            assertThat(job.exits(0).out()).containsPattern(mpi.description).contains(TransportContract.PASSED);
        }
    }

    @Tag("system")
    @ParameterizedTest
    @EnumSource(names = {"OPEN_MPI_5", "MPICH", "MPICH_STANDARD_ABI"})
    void soDoTheOtherMpis(Mpi mpi, @TempDir Path folder) throws Exception {
        bothBindingsKeepTheContract(mpi, folder);
    }
}
