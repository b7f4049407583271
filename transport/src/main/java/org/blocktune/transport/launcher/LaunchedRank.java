package org.blocktune.transport.launcher;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * This process as one of a job's ranks, going by its launcher's variables. bin/blocktune reads the same ones.
 *
 * @param size how many ranks the launcher started; 0 where it does not say
 */
public record LaunchedRank(Launcher launcher, int rank, int size) {
    public enum Launcher {
        /** Open MPI's mpirun. */
        OPEN_MPI,
        /** The mpiexec of MPICH, Intel MPI and MVAPICH. */
        HYDRA,
        SRUN,
        /** Any other that speaks PMI, PMIx or Cray's PALS. */
        OTHER
    }

    /** Empty unless a launcher started this process. The daemons of mpirun are Slurm tasks, so Slurm's variables go last. */
    public static Optional<LaunchedRank> of(Map<String, String> env) {
        if (env.containsKey("OMPI_COMM_WORLD_RANK")) {
            return read(env, Launcher.OPEN_MPI, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE");
        }
        if (env.containsKey("MPI_LOCALNRANKS")) {
            return read(env, Launcher.HYDRA, env.containsKey("PMI_RANK") ? "PMI_RANK" : "PMI_ID", "PMI_SIZE");
        }
        for (String prefix : List.of("MV2_COMM_WORLD_", "MVP_COMM_WORLD_")) { // MVAPICH's mpirun_rsh
            if (env.containsKey(prefix + "RANK")) {
                return read(env, Launcher.OTHER, prefix + "RANK", prefix + "SIZE");
            }
        }
        // One task alone is only a way to get onto a node.
        if (env.containsKey("SLURM_STEP_NUM_TASKS")) {
            return read(env, Launcher.SRUN, "SLURM_PROCID", "SLURM_STEP_NUM_TASKS")
                    .filter(task -> task.size > 1 && !isShellOrJobScript(env));
        }
        return Stream.of("PMI_RANK", "PMIX_RANK", "PALS_RANKID")
                .flatMap(rank -> read(env, Launcher.OTHER, rank, "PMI_SIZE").stream())
                .findFirst()
                .filter(process -> process.size != 1);
    }

    /** The shell of {@code srun --pty} has a step's variables, and passes them on to any job that it submits. */
    private static boolean isShellOrJobScript(Map<String, String> env) {
        Path task = Path.of("/proc", env.getOrDefault("SLURM_TASK_PID", "0"));
        try {
            if (Files.isSameFile(task, Path.of("/proc/self"))) {
                return false;
            }
            // slurmd keeps each job script as slurm_script.
            return Files.readSymbolicLink(task.resolve("fd/0")).startsWith("/dev/pts")
                    || Files.readString(task.resolve("cmdline"), StandardCharsets.ISO_8859_1)
                            .contains("/slurm_script");
        } catch (IOException inAContainer) {
            return false;
        }
    }

    private static Optional<LaunchedRank> read(Map<String, String> env, Launcher launcher, String rank, String size) {
        return number(env, rank)
                .map(own -> new LaunchedRank(launcher, own, number(env, size).orElse(0)));
    }

    private static Optional<Integer> number(Map<String, String> env, String name) {
        return Optional.ofNullable(env.get(name))
                .filter(text -> text.matches("\\d{1,9}"))
                .map(Integer::valueOf);
    }
}
