package org.blocktune.cli.launch;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.model.BadInputException;
import org.blocktune.transport.launcher.ProgramOutput;

/**
 * The program that {@code --ranks} starts: mpirun or mpiexec, as bin/blocktune found it.
 *
 * @param version such as 4.1.4
 */
public record MpiLauncher(Path program, Family family, String version) {
    public static final String HOW_TO_GET = "Load your site's MPI module, or install one without root:"
            + " conda install -c conda-forge openmpi. Without MPI, --local auto uses all of this machine.";

    private static final Pattern OPEN_MPI =
            Pattern.compile("\\((?:Open ?(?:MPI|RTE)|IBM Spectrum MPI)\\) (\\d+(?:\\.\\d+)*)");
    private static final Pattern HYDRA =
            Pattern.compile("(?s)(?:HYDRA build|Intel\\(R\\) MPI).*?Version:?\\s+(\\d\\S*)");

    public enum Family {
        OPEN_MPI,
        /** The mpiexec of MPICH, Intel MPI and MVAPICH. */
        HYDRA
    }

    /** Throws {@link BadInputException}, with the fix, if there is none whose flags are known. */
    public static MpiLauncher find() {
        String name = System.getProperty("blocktune.mpirun", "");
        if (name.isEmpty()) {
            throw new BadInputException("there is no mpirun or mpiexec on PATH. " + HOW_TO_GET
                    + " Where MPI jobs start with srun alone, use: srun -n N blocktune run ...");
        }
        Path program = Path.of(name).toAbsolutePath();
        String answer = ProgramOutput.of(
                        List.of(program.toString(), "--version"), System.getenv(), Duration.ofSeconds(60))
                .text();
        Matcher openMpi = OPEN_MPI.matcher(answer);
        Matcher hydra = HYDRA.matcher(answer);
        if (openMpi.find()) {
            return new MpiLauncher(program, Family.OPEN_MPI, openMpi.group(1));
        } else if (hydra.find()) {
            return new MpiLauncher(program, Family.HYDRA, hydra.group(1));
        }
        throw new BadInputException("--ranks knows the launchers of Open MPI and of MPICH's family, and " + program
                + " --version says: " + answer.lines().findFirst().orElse("nothing")
                + ". Start the ranks with it yourself: "
                + program.getFileName() + " -n N blocktune run ...");
    }

    public String describe() {
        return (family == Family.OPEN_MPI ? "Open MPI " : "Hydra ") + version + " at " + program;
    }

    /** Open MPI's launcher was rewritten for version 5, with other flags. Spectrum MPI 10 is of the older kind. */
    boolean isOpenMpi4() {
        return family == Family.OPEN_MPI && version.matches("([1-4]|10)(\\..*)?");
    }
}
