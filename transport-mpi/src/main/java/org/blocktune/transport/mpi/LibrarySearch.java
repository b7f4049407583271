package org.blocktune.transport.mpi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.host.HomeFolder;
import org.blocktune.model.host.ThisHost;
import org.blocktune.transport.launcher.LaunchedRank.Launcher;
import org.jspecify.annotations.Nullable;

/** Finds the MPI library that belongs to the launcher. */
final class LibrarySearch {
    static final String VARIABLE = "BLOCKTUNE_MPI_LIBRARY";
    static final String HOW_TO_NAME =
            "To choose the library, set " + VARIABLE + " to its path, such as /opt/mpi/lib/libmpi.so.";

    private static final List<String> OPEN_MPI = List.of("libmpi.so.40", "libmpi.so.80", "libmpi_ibm.so.3");
    private static final List<String> MPICH =
            List.of("libmpi.so.12", "libmpich.so.12", "libmpi_cray.so.12", "libmpi_gnu.so", "libmpi_intel.so");
    /**
     * Names that do not show which MPI it is. The system's loader is not asked for these, since it may know another
     * MPI's.
     */
    private static final List<String> ANY = List.of("libmpi.so", "libmpi_abi.so.1");

    private static final List<String> SUBFOLDERS = List.of(
            "lib/release",
            "lib",
            "lib64",
            "lib/x86_64-linux-gnu",
            "lib/aarch64-linux-gnu",
            "lib/powerpc64le-linux-gnu");
    /** The programs that start ranks. Debian adds a suffix, as in {@code mpiexec.hydra}. */
    private static final Pattern STARTER =
            Pattern.compile("(mpirun|mpiexec|orterun|orted|prte|prterun|prted|(hydra_)?(pmi|bstrap)_proxy)(\\..*)?");

    private LibrarySearch() {}

    /** {@code launcher} is null outside a job. */
    static MpiLibrary load(@Nullable Launcher launcher, Map<String, String> env) {
        String named = env.getOrDefault(VARIABLE, "");
        if (!named.isEmpty()) {
            Path file = Path.of(HomeFolder.expand(named));
            if (named.contains("/") && !Files.isRegularFile(file)) {
                throw new BadInputException(VARIABLE + " is " + named + ", and on " + ThisHost.name()
                        + " that is not a file. " + HOW_TO_NAME + " Unset it to use the launcher's own.");
            }
            return load(named.contains("/") ? file.toAbsolutePath() : file);
        }
        List<String> names = launcher == Launcher.OPEN_MPI
                ? OPEN_MPI
                : launcher == Launcher.HYDRA
                        ? MPICH
                        : Stream.concat(OPEN_MPI.stream(), MPICH.stream()).toList();
        Optional<Path> onPath = Optional.of(System.getProperty("blocktune.mpirun", ""))
                .filter(name -> !name.isEmpty())
                .map(Path::of);
        Optional<Path> starter = launcher == null ? onPath : starter();
        List<Path> own = foldersBeside(starter);
        List<Path> others = Stream.concat(
                        Arrays.stream(env.getOrDefault("LD_LIBRARY_PATH", "").split(":"))
                                .filter(name -> !name.isEmpty())
                                .map(Path::of),
                        foldersBeside(onPath).stream())
                .toList();
        // The system's own folders hold every MPI that is installed, and so do not tell whose libmpi.so it is.
        List<Path> ownAlone =
                own.stream().filter(folder -> !isSystemFolder(folder)).toList();
        boolean anyFamily = launcher != Launcher.OPEN_MPI && launcher != Launcher.HYDRA;
        return first(own, names)
                .or(() -> first(ownAlone, ANY))
                .or(() -> first(others, names))
                .or(() -> anyFamily ? first(others, ANY) : Optional.empty())
                .map(LibrarySearch::load)
                .or(() -> names.stream()
                        .flatMap(name -> fromSystemLoader(name).stream())
                        .findFirst())
                .orElseThrow(() -> new BadInputException("found no MPI library on " + ThisHost.name() + ": there is no "
                        + names.get(0) + (anyFamily ? " or " + MPICH.get(0) : "")
                        + starter.map(program -> " beside " + program + ",").orElse("")
                        + " on LD_LIBRARY_PATH or in the system's folders. Load your MPI's module. " + HOW_TO_NAME));
    }

    static boolean isSystemFolder(Path folder) {
        return folder.toString().matches("(/usr)?/lib(64|/\\w+-linux-gnu)?");
    }

    private static MpiLibrary load(Path file) {
        try {
            return MpiLibrary.load(file);
        } catch (UnsatisfiedLinkError e) {
            // JNA's message is a heading, and then the loader's own reason for each name that it tried.
            String message = String.valueOf(e.getMessage());
            throw new BadInputException(
                    "cannot load the MPI library " + file + " on " + ThisHost.name() + ": "
                            + message.lines().skip(1).findFirst().orElse(message) + ". Load your MPI's module. "
                            + HOW_TO_NAME,
                    e);
        }
    }

    private static Optional<MpiLibrary> fromSystemLoader(String name) {
        try {
            return Optional.of(MpiLibrary.load(Path.of(name)));
        } catch (UnsatisfiedLinkError absent) {
            return Optional.empty();
        }
    }

    private static Optional<Path> first(List<Path> folders, List<String> names) {
        return folders.stream()
                .flatMap(folder -> names.stream().map(folder::resolve))
                .filter(Files::isRegularFile)
                .findFirst()
                .map(Path::toAbsolutePath);
    }

    /** The nearest ancestor of this process that starts ranks. Under srun there is none. */
    private static Optional<Path> starter() {
        return Stream.iterate(
                        ProcessHandle.current().parent(),
                        Optional::isPresent,
                        process -> process.flatMap(ProcessHandle::parent))
                .flatMap(process -> process.flatMap(found -> found.info().command()).stream())
                .map(Path::of)
                .filter(program ->
                        STARTER.matcher(String.valueOf(program.getFileName())).matches())
                .findFirst();
    }

    private static List<Path> foldersBeside(Optional<Path> program) {
        try {
            Path prefix = program.isEmpty()
                    ? null
                    : program.get().toRealPath().resolve("../..").normalize();
            return prefix == null
                    ? List.of()
                    : SUBFOLDERS.stream().map(prefix::resolve).toList();
        } catch (IOException removed) {
            return List.of();
        }
    }
}
