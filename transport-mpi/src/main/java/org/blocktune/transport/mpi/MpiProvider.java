package org.blocktune.transport.mpi;

import com.sun.jna.NativeLibrary;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.blocktune.model.BadInputException;
import org.blocktune.transport.Transport;
import org.blocktune.transport.TransportProvider;
import org.blocktune.transport.launcher.LaunchedRank;
import org.blocktune.transport.launcher.LaunchedRank.Launcher;
import org.blocktune.transport.launcher.ProgramOutput;
import org.jspecify.annotations.Nullable;

/** Chooses the library and the binding, joins the job, and checks that it is the job that the launcher started. */
public final class MpiProvider implements TransportProvider {
    private final Map<String, String> env = System.getenv();
    private final Optional<LaunchedRank> launched = LaunchedRank.of(env);
    private @Nullable MpiLibrary library;

    @Override
    public String describe() {
        return library().describe() + (javaBindingsMatch() ? ", through its Java bindings" : ", through its C library");
    }

    @Override
    public Transport open() {
        Optional<LauncherMatch> match = launched.map(rank -> new LauncherMatch(rank, library()));
        match.ifPresent(pair -> pair.checkBeforeInit(env));
        try {
            MpiBinding binding = javaBindingsMatch() ? javaBinding() : new CBinding(library());
            boolean threadsAllowed = binding.initialize();
            MpiBinding.Comm world = binding.world();
            match.ifPresent(pair -> pair.checkJob(world));
            if (!threadsAllowed) {
                throw new BadInputException(library().describe()
                        + " does not grant MPI_THREAD_MULTIPLE. Load an MPI that is built with it.");
            }
            return new MpiTransport(binding);
        } catch (MpiFailure | ReflectiveOperationException | LinkageError e) {
            throw new BadInputException(
                    "cannot start " + describe() + ": " + Objects.requireNonNullElse(e.getCause(), e) + ". "
                            + LibrarySearch.HOW_TO_NAME,
                    e);
        }
    }

    /** Open MPI's mpirun ends the job when a rank fails. srun does not, and neither does Hydra before {@code MPI_Init}. */
    @Override
    public void abort(int status) {
        Launcher launcher = launched.map(LaunchedRank::launcher).orElse(Launcher.OTHER);
        if (launcher == Launcher.SRUN) {
            String step = env.get("SLURM_JOB_ID") + "." + env.get("SLURM_STEP_ID");
            ProgramOutput.of(List.of("scancel", "--signal=TERM", step), env, Duration.ofSeconds(15));
        } else if (launcher == Launcher.HYDRA && env.containsKey("PMI_FD")) {
            // What MPI_Abort would send, in PMI-1's wire protocol. Java itself cannot write to a numbered descriptor.
            byte[] command = ("cmd=abort exitcode=" + status + "\n").getBytes(StandardCharsets.US_ASCII);
            NativeLibrary.getProcess()
                    .getFunction("write")
                    .invokeLong(new Object[] {Integer.valueOf(env.get("PMI_FD")), command, (long) command.length});
        }
    }

    private MpiLibrary library() {
        if (library == null) {
            library = LibrarySearch.load(launched.map(LaunchedRank::launcher).orElse(null), env);
        }
        return library;
    }

    /**
     * The bindings use Open MPI's internals, so they must be of the same build: installed with it, or made by scripts/setup
     * for this version of the system's package. A library that the user names is used through C.
     */
    private boolean javaBindingsMatch() {
        Path folder = library().file().getParent();
        if (library().abi() != Abi.OPEN_MPI
                || folder == null
                || !env.getOrDefault(LibrarySearch.VARIABLE, "").isEmpty()
                || getClass().getResource("JavaBinding.class") == null) {
            return false;
        }
        return Arrays.stream(System.getProperty("java.class.path").split(":"))
                .map(Path::of)
                .filter(jar -> jar.endsWith("mpi.jar") && Files.exists(jar.resolveSibling("libmpi_java.so")))
                .anyMatch(jar -> isFor(jar, folder));
    }

    private boolean isFor(Path jar, Path libraryFolder) {
        try {
            return Files.isSameFile(jar.resolveSibling("."), libraryFolder)
                    || (LibrarySearch.isSystemFolder(libraryFolder)
                            && library()
                                    .product()
                                    .equals("Open MPI "
                                            + Files.readString(jar.resolveSibling("version"))
                                                    .strip()));
        } catch (IOException noVersion) {
            return false;
        }
    }

    /** By name, since a build without mpi.jar leaves that class out. */
    private MpiBinding javaBinding() throws ReflectiveOperationException {
        return Class.forName(getClass().getPackageName() + ".JavaBinding")
                .asSubclass(MpiBinding.class)
                .getDeclaredConstructor()
                .newInstance();
    }
}
