package org.blocktune.cli.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.blocktune.model.BadInputException;
import org.blocktune.transport.launcher.ProgramOutput;
import org.blocktune.worker.command.CommandCheck;
import org.blocktune.worker.machine.NetworkAddresses;
import org.blocktune.worker.machine.Programs;

/** The launcher's command line and environment that {@code --ranks} stands for. */
final class LaunchCommand {
    /** Variables by which a batch system or the user names hosts to a launcher. */
    private static final List<String> HOST_LISTS = List.of(
            "PBS_NODEFILE",
            "LSB_HOSTS",
            "LSB_MCPU_HOSTS",
            "PE_HOSTFILE",
            "COBALT_NODEFILE",
            "HYDRA_HOST_FILE",
            "I_MPI_HYDRA_HOST_FILE",
            "OMPI_MCA_orte_default_hostfile",
            "OMPI_MCA_orte_default_dash_host",
            "PRTE_MCA_prte_default_hostfile",
            "PRTE_MCA_prte_default_dash_host");

    private static final Pattern HOST_OPTION =
            Pattern.compile("-H|-f|--?(hosts?|hostlist|hostfile|machinefile|machine|default-hostfile|rankfile)(=.*)?");
    private static final Pattern MAP_OPTION = Pattern.compile("-N|--?(map-by|npernode|ppn|perhost)(=.*)?");
    /** What ranks need of the user's environment on a host that Open MPI reaches by ssh, which passes none of it. */
    private static final Pattern EXPORTED = Pattern.compile(
            "PATH|LD_LIBRARY_PATH|JAVA_HOME|PYTHONPATH|VIRTUAL_ENV|CONDA_PREFIX"
                    + "|OMP_NUM_THREADS|NO_COLOR|MALLOC_ARENA_MAX|BLOCKTUNE_(JAVA_HOME|JAVA_OPTS|PYTHON|MPI_LIBRARY|LAUNCH_MARK|LAUNCH_TERMINAL|LAUNCH_RESTART_AFTER|LAUNCH_ORIGINAL_MALLOC.*)");
    /** A shell that srun started has these, and the new ranks would take them for their own. */
    private static final Pattern OUTER_TASK =
            Pattern.compile("PMI_(RANK|SIZE|FD|JOBID|PORT|ID)|PMIX_(?!MCA_|INSTALL_).*");

    private final MpiLauncher launcher;
    private final Map<String, String> env;
    private final List<String> usersOptions;
    private final boolean oneHost;

    LaunchCommand(MpiLauncher launcher, Map<String, String> inherited) {
        this.launcher = launcher;
        String options = inherited.getOrDefault("BLOCKTUNE_MPIRUN_OPTS", "").strip();
        usersOptions = options.isEmpty() ? List.of() : CommandCheck.split(options);
        oneHost = !SlurmJob.hasOtherHosts(inherited)
                && HOST_LISTS.stream().noneMatch(inherited::containsKey)
                && !userGives(HOST_OPTION);
        env = new HashMap<>(inherited);
        env.keySet().removeIf(OUTER_TASK.asMatchPredicate());
        if (SlurmJob.hasOtherHosts(inherited)) {
            SlurmJob.prepareForDaemons(env);
        }
        if (launcher.family() == MpiLauncher.Family.HYDRA) {
            env.putIfAbsent("I_MPI_PIN", "0"); // Unlike MPICH, Intel MPI binds each rank unless told.
            env.putIfAbsent("I_MPI_JOB_RESPECT_PROCESS_PLACEMENT", "0"); // And prefers Slurm's layout to its own flags.
            return;
        }
        env.put("OMPI_ALLOW_RUN_AS_ROOT", "1");
        env.put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
        if (oneHost) {
            // Probing fabrics takes time, and can fail for reasons that do not matter on one host.
            env.putIfAbsent("OMPI_MCA_pml", "ob1");
            env.putIfAbsent("OMPI_MCA_btl", launcher.isOpenMpi4() ? "self,vader" : "self,sm");
            env.putIfAbsent("OMPI_MCA_oob_tcp_if_include", "lo");
        }
    }

    static String blocktune() {
        return Path.of(System.getProperty("blocktune.home", "."), "bin", "blocktune")
                .toString();
    }

    /** Whether the user's options say where ranks go. */
    boolean isPlacedByUser() {
        return userGives(HOST_OPTION) || userGives(MAP_OPTION);
    }

    /** {@code arguments} are Blocktune's own, which every rank is given again. */
    ProcessBuilder job(JobLayout layout, Map<String, String> variables, List<String> arguments) {
        Map<String, String> all = new HashMap<>(env);
        all.putAll(variables);
        // In a session of its own, Ctrl-C does not reach the launcher, which would give the ranks one second.
        List<String> words = new ArrayList<>(List.of("setsid"));
        words.addAll(start(layout.ranks(), layout.ranksByHost(), layout.roundRobin()));
        if (launcher.family() == MpiLauncher.Family.OPEN_MPI) {
            words.addAll(
                    launcher.isOpenMpi4() ? List.of("--enable-recovery") : List.of("--runtime-options", "recoverable"));
            all.keySet().stream()
                    .filter(EXPORTED.asMatchPredicate())
                    .sorted()
                    .forEach(name -> words.addAll(List.of("-x", name)));
        }
        words.add(blocktune());
        words.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(words);
        builder.environment().clear();
        builder.environment().putAll(all);
        return builder;
    }

    /** Whether the launcher can start processes in that layout. */
    boolean canStart(JobLayout layout, Duration timeout) {
        List<String> words = start(layout.ranks(), layout.ranksByHost(), layout.roundRobin());
        words.add("true");
        Map<String, String> marked = new HashMap<>(env);
        String mark = UUID.randomUUID().toString();
        marked.put(SupervisorLink.VARIABLE, mark);
        boolean started = ProgramOutput.of(words, marked, timeout).succeeded();
        // When one host fails, Hydra exits and leaves its proxies for the others waiting.
        ProcessHandle.allProcesses()
                .filter(process -> StartingRanks.environmentOf(process).contains(mark))
                .forEach(ProcessHandle::destroyForcibly);
        return started;
    }

    private List<String> start(int ranks, Map<String, Integer> ranksByHost, boolean roundRobin) {
        List<String> words = new ArrayList<>(List.of(programName(), "-n", Integer.toString(ranks)));
        words.addAll(
                launcher.family() == MpiLauncher.Family.HYDRA
                        ? hydraPlacement(ranksByHost, roundRobin)
                        : openMpiPlacement(ranksByHost, roundRobin));
        for (int at = 0; at < usersOptions.size(); at++) {
            String word = usersOptions.get(at);
            if (ranksByHost.isEmpty()
                    || !(HOST_OPTION.matcher(word).matches()
                            || MAP_OPTION.matcher(word).matches())) {
                words.add(word);
            } else if (!word.contains("=")) {
                at++; // After a host is lost, the list of those that are left replaces the user's.
            }
        }
        return words;
    }

    private List<String> hydraPlacement(Map<String, Integer> ranksByHost, boolean roundRobin) {
        if (oneHost) {
            // Otherwise its proxy calls back to this host's name, which a laptop often cannot resolve.
            return List.of(
                    "-launcher", "fork", "-hosts", NetworkAddresses.LOOPBACK, "-localhost", NetworkAddresses.LOOPBACK);
        } else if (ranksByHost.isEmpty()) {
            return roundRobin && !userGives(MAP_OPTION) ? List.of("-ppn", "1") : List.of();
        }
        try {
            // Intel MPI takes a count for each host only from a file.
            Path file = Files.createTempFile("blocktune-hosts-", "");
            file.toFile().deleteOnExit();
            Files.write(
                    file,
                    ranksByHost.entrySet().stream()
                            .map(host -> host.getKey() + ":" + host.getValue())
                            .toList());
            return List.of("-machinefile", file.toString());
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot write the list of hosts for " + launcher.program() + ": " + e
                            + ". Name another folder with BLOCKTUNE_JAVA_OPTS=-Djava.io.tmpdir=FOLDER",
                    e);
        }
    }

    /** Slurm's task count seldom allows for rank 0, hence the oversubscribing. Inside an allocation, only seq keeps to a list. */
    private List<String> openMpiPlacement(Map<String, Integer> ranksByHost, boolean roundRobin) {
        List<String> words = new ArrayList<>(
                userGives(Pattern.compile("--?bind-to(=.*)?")) ? List.of() : List.of("--bind-to", "none"));
        if (!ranksByHost.isEmpty()) {
            String hostOfEachRank = ranksByHost.entrySet().stream()
                    .flatMap(host -> Collections.nCopies(host.getValue(), host.getKey()).stream())
                    .collect(Collectors.joining(","));
            words.addAll(List.of("--host", hostOfEachRank, "--map-by", "seq:OVERSUBSCRIBE"));
        } else {
            words.addAll(
                    roundRobin && !userGives(MAP_OPTION)
                            ? List.of("--map-by", "node:OVERSUBSCRIBE")
                            : List.of("--oversubscribe"));
        }
        return words;
    }

    private boolean userGives(Pattern option) {
        return usersOptions.stream().anyMatch(option.asMatchPredicate());
    }

    /**
     * Started by its full path, Open MPI's mpirun puts its folder first on every rank's PATH. A build of the user's own
     * needs that, but {@code /usr/bin} there would hide the python3 of a virtual environment.
     */
    private String programName() {
        String name = String.valueOf(launcher.program().getFileName());
        return Programs.onPath(name, env, Path.of("")).equals(Optional.of(launcher.program()))
                ? name
                : launcher.program().toString();
    }
}
