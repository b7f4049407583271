package org.blocktune.cli.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.blocktune.cli.Cli;
import org.blocktune.cli.Main;
import org.blocktune.cli.Mpi;
import org.blocktune.cli.examples.Example.Mode;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class LatticeIT {
    private static final String ONE_TRIAL =
            "--trials 1 --blocks 1 --set first=[{\"rate\":1.25}] --set objective.args.steps=60";

    /** Compares the field with the wave's formula after 60 steps, at a viscosity of 0.1. */
    private static final String NUMPY_CHECK = """
            import sys
            import numpy as np
            field = np.load(sys.argv[1])
            assert field.shape == (47, 61, 3), field.shape
            y, x = np.mgrid[:47, :61]
            kx, ky = 2 * np.pi / 61, 2 * np.pi / 47
            k = np.hypot(kx, ky)
            speed = 0.01 * np.exp(-0.1 * k * k * 60) * np.sin(kx * x + ky * y)
            expected = np.dstack([np.ones_like(speed), -speed * ky / k, speed * kx / k])
            np.testing.assert_allclose(field, expected, rtol=0, atol=1e-4)
            """;

    @TempDir
    Path folder;

    @Test
    void theSweepFindsTheorysRate() throws IOException {
        JsonNode best =
                Example.bestTrial(example("sweep").run(Mode.LOCAL, 1, "--block-size 1 --set objective.args.steps=120"));

        assertThat(best.requiredAt("/params/rate").asDouble()).isCloseTo(1.25, withinPercentage(1));
        assertThat(best.requiredAt("/metrics/mass_drift").asDouble()).isLessThan(1e-12);
    }

    @Test
    void sixRanksWithMpiIoWriteWhatThreeDoOnTheCLibraryAndTwoThreadsWithoutMpiJar() throws IOException {
        Example withMpi = example("mpi");
        withMpi.run(Mode.MPIRUN, 6, ONE_TRIAL);

        // The launcher would find mpi.jar, so this starts the JVM by itself.
        Example without = example("plain");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command =
                new ArrayList<>(List.of(java, "-cp", Cli.ROOT + "/cli/target/lib/*", Main.class.getName()));
        command.addAll(List.of(without.arguments(ONE_TRIAL + " --local 2")));
        try (Cli cli = Cli.start(without.folder(), Map.of(), command)) {
            cli.exits(0);
        }

        Example onC = example("c");
        try (Cli cli = Cli.mpirun(onC.folder(), Mpi.OPEN_MPI_4_C.loaded(), 4, onC.arguments(ONE_TRIAL))) {
            assertThat(cli.exits(0).out()).containsPattern(Mpi.OPEN_MPI_4_C.description);
        }

        assertThat(withMpi.trialFile(0, "field.npy"))
                .hasSameBinaryContentAs(without.trialFile(0, "field.npy"))
                .hasSameBinaryContentAs(onC.trialFile(0, "field.npy"));
    }

    @Test
    @Tag("system")
    void numPyReadsTheWave() throws IOException {
        Example example = example("numpy");
        example.run(Mode.MPIRUN, 4, ONE_TRIAL);
        String python = Cli.ROOT.resolve(".env/bin/python").toString();
        String field = example.trialFile(0, "field.npy").toString();

        try (Cli cli = Cli.start(folder, Map.of(), List.of(python, "-c", NUMPY_CHECK, field))) {
            cli.exits(0);
        }
    }

    private Example example(String subfolder) throws IOException {
        return new Example("lattice", Files.createDirectory(folder.resolve(subfolder)));
    }
}
