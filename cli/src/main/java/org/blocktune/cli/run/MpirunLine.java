package org.blocktune.cli.run;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.blocktune.cli.install.OpenMpi;
import org.blocktune.worker.command.CommandCheck;
import org.blocktune.worker.machine.Programs;

/** The mpirun command that {@code --ranks} stands for. */
final class MpirunLine {
    /** Variables by which a batch system or the user names hosts to Open MPI. */
    private static final List<String> HOST_LISTS = List.of(
            "PBS_NODEFILE",
            "LSB_HOSTS",
            "LSB_MCPU_HOSTS",
            "PE_HOSTFILE",
            "OMPI_MCA_orte_default_hostfile",
            "OMPI_MCA_orte_default_dash_host",
            "PRTE_MCA_prte_default_hostfile",
            "PRTE_MCA_prte_default_dash_host");
    /** What ranks need of the user's environment on a host that is reached by ssh, which passes none of it. */
    private static final List<String> EXPORTED = List.of(
            "PATH",
            "LD_LIBRARY_PATH",
            "JAVA_HOME",
            "PYTHONPATH",
            "VIRTUAL_ENV",
            "CONDA_PREFIX",
            "OMP_NUM_THREADS",
            "BLOCKTUNE_JAVA_OPTS",
            "NO_COLOR",
            Tether.VARIABLE);

    private MpirunLine() {}

    /** {@code arguments} are this command's own, which every rank is given again. */
    static ProcessBuilder of(OpenMpi mpi, AutoRanks size, Map<String, String> inherited, List<String> arguments) {
        String options = inherited.getOrDefault("BLOCKTUNE_MPIRUN_OPTS", "").strip();
        List<String> extra = options.isEmpty() ? List.of() : CommandCheck.split(options);
        Map<String, String> env = new HashMap<>(inherited);
        env.put(Tether.VARIABLE, "[" + UUID.randomUUID() + "]");
        env.put("OMPI_ALLOW_RUN_AS_ROOT", "1");
        env.put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
        // mpirun starts its daemons with srun, whose step would otherwise end with any one node. srun refuses "1".
        env.putIfAbsent("SLURM_NO_KILL", "set");
        if (isOneHost(env, extra)) {
            // Probing fabrics takes time, and can fail for reasons that do not matter on one host.
            env.putIfAbsent("OMPI_MCA_pml", "ob1");
            env.putIfAbsent("OMPI_MCA_btl", mpi.major() < 5 ? "self,vader" : "self,sm");
            env.putIfAbsent("OMPI_MCA_oob_tcp_if_include", "lo");
        }

        // In a session of its own, Ctrl-C does not reach mpirun, which would give the ranks one second.
        List<String> words =
                new ArrayList<>(List.of("setsid", name(mpi.mpirun(), env), "-n", Integer.toString(size.ranks())));
        words.addAll(mpi.major() < 5 ? List.of("--enable-recovery") : List.of("--runtime-options", "recoverable"));
        if (!extra.contains("--bind-to")) {
            words.addAll(List.of("--bind-to", "none"));
        }
        words.addAll(
                size.mpirunArguments().isEmpty() || extra.contains("--map-by")
                        ? List.of("--oversubscribe")
                        : size.mpirunArguments());
        EXPORTED.stream().filter(env::containsKey).forEach(name -> words.addAll(List.of("-x", name)));
        words.addAll(extra);
        words.add(Path.of(System.getProperty("blocktune.home", "."), "bin", "blocktune")
                .toString());
        words.addAll(arguments);

        ProcessBuilder builder = new ProcessBuilder(words);
        builder.environment().putAll(env);
        return builder;
    }

    /**
     * Started by its full path, mpirun puts its folder first on every rank's PATH. A build of the user's own needs that, but
     * {@code /usr/bin} there would hide the python3 of a virtual environment.
     */
    private static String name(Path mpirun, Map<String, String> env) {
        return Programs.onPath("mpirun", env, Path.of(""))
                .filter(mpirun::equals)
                .map(onPath -> "mpirun")
                .orElse(mpirun.toString());
    }

    private static boolean isOneHost(Map<String, String> env, List<String> extra) {
        return env.getOrDefault("SLURM_JOB_NUM_NODES", "1").equals("1")
                && HOST_LISTS.stream().noneMatch(env::containsKey)
                && extra.stream()
                        .noneMatch(word ->
                                word.matches("-H|--?(host|hostfile|machinefile|default-hostfile|rankfile)(=.*)?"));
    }
}
