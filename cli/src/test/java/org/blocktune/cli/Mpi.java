package org.blocktune.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The MPIs that the tests run on. All but Debian's Open MPI 4 come from {@code scripts/other-mpis}. */
public enum Mpi {
    OPEN_MPI_4("", "", "Open MPI 4\\.1.*through its Java bindings"),
    OPEN_MPI_4_C("", "libmpi.so.40", "Open MPI 4\\.1.*through its C library"),
    OPEN_MPI_5("openmpi", "", "Open MPI 5\\.0.*through its C library"),
    MPICH("mpich", "", "MPICH 5\\.0\\S* \\(.*through its C library"),
    MPICH_STANDARD_ABI("mpich", "libmpi_abi.so.1", "MPICH 5\\.0\\S* with the standard ABI.*through its C library");

    /** A pattern of the line that says which library and which binding are in use. */
    public final String description;

    private final String folder;
    private final String library;

    Mpi(String folder, String library, String description) {
        this.folder = folder;
        this.library = library;
        this.description = description;
    }

    public Path prefix() {
        return folder.isEmpty()
                ? Path.of("/usr")
                : Cli.ROOT.resolve(".other-mpis").resolve(folder);
    }

    public boolean isMpich() {
        return folder.equals("mpich");
    }

    /** What loading its module would set. */
    public Map<String, String> loaded() {
        Map<String, String> env = new HashMap<>();
        env.put(
                "PATH",
                (folder.isEmpty() ? "" : prefix().resolve("bin") + ":") + Cli.ROOT.resolve("bin") + ":"
                        + System.getenv("PATH"));
        if (!library.isEmpty()) {
            env.put(
                    "BLOCKTUNE_MPI_LIBRARY",
                    folder.isEmpty()
                            ? library
                            : prefix().resolve("lib").resolve(library).toString());
        }
        return env;
    }

    /** The same, kept to loopback and shared memory. */
    public Map<String, String> onThisHost() {
        Map<String, String> env = loaded();
        env.putAll(Cli.LOCAL_MPI);
        env.put("UCX_TLS", "self,sm");
        return env;
    }

    /** Its own launcher, by its full path, with these words after it. */
    public List<String> launch(int ranks, String... command) {
        List<String> words = new ArrayList<>(List.of(
                prefix().resolve(isMpich() ? "bin/mpiexec" : "bin/mpirun").toString()));
        words.addAll(isMpich() ? List.of("-localhost", "127.0.0.1") : List.of("--oversubscribe", "--bind-to", "none"));
        words.addAll(List.of("-n", "" + ranks));
        words.addAll(List.of(command));
        return words;
    }
}
