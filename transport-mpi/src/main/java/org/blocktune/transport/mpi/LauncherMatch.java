package org.blocktune.transport.mpi;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.transport.launcher.LaunchedRank;
import org.blocktune.transport.launcher.LaunchedRank.Launcher;
import org.blocktune.transport.launcher.ProgramOutput;

/** Refuses a library that cannot talk to the launcher that started this rank. */
record LauncherMatch(LaunchedRank launched, MpiLibrary library) {
    /** For the pairs on which {@code MPI_Init} would abort, with a page of text from each rank. */
    void checkBeforeInit(Map<String, String> env) {
        boolean pmix = env.containsKey("PMIX_RANK");
        boolean pmi = Stream.of("PMI_RANK", "PMI_PORT", "PALS_RANKID", "I_MPI_PMI_LIBRARY")
                .anyMatch(env::containsKey);
        boolean srun = launched.launcher() == Launcher.SRUN;
        if (srun && !pmix && !pmi) {
            throw new BadInputException("srun started " + launched.size()
                    + " tasks with no MPI support, so each would run a sweep of its own. " + fix());
        }
        if (isOpenMpi() && (launched.launcher() == Launcher.HYDRA || (srun && !pmix && lacksPmi(env)))) {
            throw mismatch("the launcher speaks PMI, and this library only PMIx");
        }
        if (!isOpenMpi() && pmix && !pmi && !library.has("PMIx_Init")) {
            throw mismatch("the launcher speaks PMIx, and this library only PMI");
        }
    }

    /** Otherwise a library that does not understand its launcher does not fail: it makes each process a job of one. */
    void checkJob(MpiBinding.Comm world) {
        if (world.rank() != launched.rank() || (launched.size() > 0 && world.size() != launched.size())) {
            throw mismatch("the launcher started " + (launched.size() > 0 ? launched.size() : "several")
                    + " ranks, and this library sees a job of " + world.size());
        }
    }

    private BadInputException mismatch(String cause) {
        return new BadInputException(library.describe() + " does not match the launcher: " + cause + ". " + fix() + " "
                + LibrarySearch.HOW_TO_NAME);
    }

    private String fix() {
        return launched.launcher() == Launcher.SRUN
                ? "Give srun --mpi=" + (isOpenMpi() ? "pmix" : "pmi2")
                        + " (`srun --mpi=list` shows what your site has), or drop srun and add --ranks auto."
                : "Use the mpirun and the library of one MPI.";
    }

    private boolean isOpenMpi() {
        return library.abi() == Abi.OPEN_MPI || library.product().startsWith("Open MPI");
    }

    /** Open MPI 4 has PMI-2 only where it was configured so, and 5 never has. Without ompi_info, MPI_Init decides. */
    private boolean lacksPmi(Map<String, String> env) {
        Path beside = library.file().resolveSibling("../bin/ompi_info");
        ProgramOutput info = ProgramOutput.of(
                List.of(Files.isExecutable(beside) ? beside.toString() : "ompi_info", "--parsable"),
                env,
                Duration.ofSeconds(30));
        return info.succeeded() && info.text().lines().noneMatch(line -> line.matches("mca:pmix:(s1|s2|cray):.*"));
    }
}
