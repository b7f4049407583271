package org.blocktune.worker.command;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.transport.launcher.LaunchVariables;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Member;
import org.blocktune.worker.machine.Gpus;
import org.blocktune.worker.machine.NetworkAddresses;
import org.blocktune.worker.value.ValueText;

/** The variables of one member's commands. */
final class CommandEnvironment {
    /**
     * What tells a program that it is a rank of the outer job. MPI_Init aborts on the MPI launchers' variables.
     * Lightning looks for SLURM_NTASKS and JSM's, DeepSpeed and Accelerate for the MPI ones, and Open MPI takes
     * SLURM_STEP_ID to mean that srun started it. What describes the allocation, as SLURM_JOB_ID does, stays.
     */
    private static final Pattern OUTER_JOB = Pattern.compile(
            "(OMPI|ORTE|PRTE|PMIX|PMI|HYDRA|HYDI|PALS|MV2_COMM_WORLD|MVP_COMM_WORLD|JSM_NAMESPACE|TORCHELASTIC)_.*"
                    + "|MPI_LOCAL(RANKID|NRANKS)|MPIR_CVAR_(CH3|NEMESIS)_INTERFACE_HOSTNAME|NODE_RANK|BLOCKTUNE_LAUNCH.*"
                    + "|SLURM_(NTASKS.*|NPROCS|PROCID|LOCALID|NODEID|GTIDS|TASK_PID|STEP.*|SRUN_COMM_.*|CPU_BIND.*|PMI.*)");
    /** The user's or the site's settings, which a command that uses MPI for itself needs too. */
    private static final Pattern SETTINGS = Pattern.compile("OMPI_(ALLOW_RUN_AS_ROOT.*|CC|CXX|FC|[A-Z]*FLAGS|LIBS"
            + "|MCA_(btl|pml|mtl|osc|coll|io|oob_tcp_if|opal_cuda|opal_warn)(_.*)?)|PMIX_INSTALL_PREFIX");

    /** Where torchrun's variables are inherited, they describe the outer job. */
    private static final Pattern TORCHRUN = Pattern.compile("(|LOCAL_|GROUP_|ROLE_)(RANK|WORLD_SIZE)|ROLE_NAME");
    /** Wide enough that {@code rich} does not separate a name from its number. */
    private static final String COLUMNS = "1000";

    private final String label;
    private final Member self;
    private final List<String> gpus;
    private final boolean distributed;
    private final boolean spansHosts;
    private final Map<String, String> fixed = new HashMap<>();
    private final Map<String, String> defaults = new HashMap<>();

    /** Accelerate and the Trainer go distributed on seeing {@code LOCAL_RANK}, so a block of one has to ask for it. */
    CommandEnvironment(String label, BlockPlan block, int memberIndex, boolean torchrunEnv) {
        this.label = label;
        List<Member> members = block.members();
        self = members.get(memberIndex);
        List<Member> onHost =
                members.stream().filter(m -> m.host().equals(self.host())).toList();
        List<String> hosts = members.stream().map(Member::host).distinct().toList();
        boolean confined = hasConfinedRanks(members);
        List<Member> local = confined ? List.of(self) : onHost;
        gpus = local.stream().flatMap(m -> m.gpus().stream()).toList();
        distributed = torchrunEnv || members.size() > 1;
        spansHosts = hosts.size() > 1;
        if (distributed) {
            Map.of(
                            "RANK",
                            memberIndex,
                            "WORLD_SIZE",
                            members.size(),
                            "ROLE_RANK",
                            memberIndex,
                            "ROLE_WORLD_SIZE",
                            members.size(),
                            "LOCAL_RANK",
                            local.indexOf(self),
                            "LOCAL_WORLD_SIZE",
                            local.size(),
                            "GROUP_RANK",
                            confined ? memberIndex : hosts.indexOf(self.host()),
                            "GROUP_WORLD_SIZE",
                            confined ? members.size() : hosts.size())
                    .forEach((name, value) -> fixed.put(name, value.toString()));
            fixed.putAll(Map.of(
                    "ROLE_NAME", "default", "TORCHELASTIC_RESTART_COUNT", "0", "TORCHELASTIC_MAX_RESTARTS", "0"));
        }
        fixed.put("MASTER_ADDR", spansHosts ? members.get(0).address() : NetworkAddresses.LOOPBACK);
        fixed.put("PYTHONUNBUFFERED", "1");
        defaults.put("OMP_NUM_THREADS", Integer.toString(self.threads()));
        defaults.put("COLUMNS", COLUMNS);
    }

    /**
     * Whether two ranks of a host know their GPUs by the same id, as when Slurm confines each task to its own. A rank
     * then
     * cannot open its neighbour's, and so is told that it is alone on its host.
     */
    private static boolean hasConfinedRanks(List<Member> members) {
        List<String> gpus = members.stream()
                .flatMap(m -> m.gpus().stream().map(id -> m.host() + " " + id))
                .toList();
        return Set.copyOf(gpus).size() < gpus.size();
    }

    /** Whether the command gets torchrun's variables. */
    boolean isDistributed() {
        return distributed;
    }

    /** Whether a trial may have this variable although the launch does not. */
    static boolean isSetForTrials(String name) {
        return TORCHRUN.matcher(name).matches()
                || name.matches(
                        "(BLOCKTUNE|MASTER|TORCHELASTIC|SLURM|PBS|LSB)_.*|.*_VISIBLE_DEVICES|OMP_NUM_THREADS|COLUMNS");
    }

    /** The variables that tell a command which trial it is, but for its directory. */
    static Map<String, String> ofAttempt(Attempt attempt) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("BLOCKTUNE_TRIAL", Integer.toString(attempt.trial()));
        variables.put("BLOCKTUNE_ATTEMPT", Integer.toString(attempt.number()));
        variables.put("BLOCKTUNE_SEED", Long.toString(attempt.seed()));
        variables.put("BLOCKTUNE_REPEAT", Integer.toString(attempt.repeat()));
        variables.put("BLOCKTUNE_PARAMS", json(attempt.params()));
        return variables;
    }

    static void leaveOuterJob(Map<String, String> env) {
        LaunchVariables.restore(env);
        env.keySet()
                .removeIf(name -> OUTER_JOB.matcher(name).matches()
                        && !SETTINGS.matcher(name).matches());
    }

    /** Turns a copy of the worker's own environment into the attempt's. */
    void apply(Map<String, String> env, Attempt attempt, Path directory, int port) {
        leaveOuterJob(env);
        env.keySet().removeIf(TORCHRUN.asMatchPredicate());
        Gpus.show(gpus, env);
        env.putAll(fixed);
        defaults.forEach(env::putIfAbsent);
        if (spansHosts && !env.containsKey("GLOO_SOCKET_IFNAME")) {
            NetworkAddresses.deviceIfNameIsLocal(self.address())
                    .ifPresent(device -> env.put("GLOO_SOCKET_IFNAME", device));
        }
        env.put("MASTER_PORT", Integer.toString(port));
        if (distributed) {
            env.put("TORCHELASTIC_RUN_ID", label + "-" + attempt.trial() + "-" + attempt.number());
        }
        env.putAll(ofAttempt(attempt));
        env.put("BLOCKTUNE_TRIAL_DIR", directory.toString());
    }

    /** In ASCII, which reads the same in any locale, and with numbers as the arguments have them. */
    private static String json(Map<String, Object> params) {
        return params.entrySet().stream()
                .map(param -> ValueText.json(param.getKey()) + ":" + ValueText.json(param.getValue()))
                .collect(Collectors.joining(",", "{", "}"));
    }
}
