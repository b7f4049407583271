package org.blocktune.transport.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.transport.launcher.ProgramOutput;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compiles each ABI's numbers against the real header, and runs the comparison against the real library. */
@Tag("system")
class AbiIT {
    private static final Path ROOT = Path.of(System.getProperty("blocktune.root"));

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "OPEN_MPI, /usr/bin/mpicc.openmpi",
        "OPEN_MPI, .other-mpis/openmpi/bin/mpicc",
        "MPICH, .other-mpis/mpich/bin/mpicc",
        "STANDARD, .other-mpis/mpich/bin/mpicc_abi"
    })
    void everyNumberIsTheHeaders(Abi abi, String compiler) throws IOException {
        List<String> facts = new ArrayList<>(List.of(
                "sizeof(MPI_Status) == " + abi.statusBytes,
                "offsetof(MPI_Status, MPI_SOURCE) == " + abi.sourceOffset,
                "MPI_ANY_SOURCE == " + abi.anySource,
                "(intptr_t) MPI_IN_PLACE == " + abi.inPlace,
                "MPI_THREAD_MULTIPLE == " + abi.threadMultiple,
                "MPI_SUCCESS == 0",
                "MPI_MAX_LIBRARY_VERSION_STRING <= " + Abi.TEXT_BYTES,
                "MPI_MAX_ERROR_STRING <= " + Abi.TEXT_BYTES));
        for (String type : List.of("Comm", "Group", "Request", "Datatype", "Op", "Errhandler")) {
            facts.add("sizeof(MPI_" + type + ") == " + abi.handleBytes);
        }
        for (Abi.Handle handle : Abi.Handle.values()) {
            facts.add("(intptr_t) MPI_" + handle + " == "
                    + (abi == Abi.OPEN_MPI ? "(intptr_t) &" + handle.openMpiSymbol : abi.valueOf(handle, symbol -> 0)));
        }
        Stream.of(CFunctions.class.getDeclaredMethods())
                .filter(method -> Modifier.isNative(method.getModifiers()))
                .forEach(method -> facts.add("(intptr_t) " + CFunctions.nameOf(method.getName()) + " != 0"));
        Path source = Files.writeString(
                folder.resolve("abi.c"),
                "#include <mpi.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <stdio.h>\nint main(void) {\n"
                        + facts.stream()
                                .map(fact -> "if (%1$s) puts(\"%1$s\");\n".formatted(fact))
                                .collect(Collectors.joining())
                        + "}\n");
        String program = folder.resolve("abi").toString();

        Path wrapper = ROOT.resolve(compiler);
        run(wrapper.toString(), source.toString(), "-o", program, "-Wl,-rpath," + wrapper.resolveSibling("../lib"));

        assertThat(run(program).lines()).containsExactlyElementsOf(facts);
    }

    private static String run(String... command) {
        Map<String, String> env = new HashMap<>(System.getenv());
        env.putAll(Map.of("OMPI_CC", "gcc", "MPICH_CC", "gcc"));
        ProgramOutput output = ProgramOutput.of(List.of(command), env, Duration.ofMinutes(4));
        assertThat(output.status()).as(output.text()).isZero();
        return output.text();
    }
}
