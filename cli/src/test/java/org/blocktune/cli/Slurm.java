package org.blocktune.cli;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A Slurm with its own key and state, on {@link Hosts}, so that its ports are not this machine's. Each node claims 8 CPUs and
 * 4 GPUs, which Slurm hands out as it would real ones. Clients run on the first node. Needs root, and Debian's slurmctld,
 * slurmd, slurm-client, munge and libpmix-dev.
 */
public final class Slurm implements AutoCloseable {
    /** PMIx needs a TmpFS for each node. Like many sites, this one ends a step when one of its tasks fails. */
    private static final String CONFIG = """
            ClusterName=test
            SlurmctldHost=%2$s(%3$s)
            SlurmUser=root
            AuthInfo=socket=%1$s/munge.socket
            StateSaveLocation=%1$s/state
            SlurmdSpoolDir=%1$s/spool-%%n
            TmpFS=%1$s/tmp-%%n
            SlurmctldPidFile=%1$s/slurmctld.pid
            SlurmdPidFile=%1$s/slurmd-%%n.pid
            ProctrackType=proctrack/linuxproc
            TaskPlugin=task/none
            MpiDefault=none
            KillOnBadExit=1
            MailProg=/bin/true
            SelectType=select/cons_tres
            SelectTypeParameters=CR_CPU
            SchedulerParameters=sched_interval=1,batch_sched_delay=0
            SlurmdParameters=config_overrides
            ReturnToService=2
            MessageTimeout=60
            OverTimeLimit=2
            GresTypes=gpu
            PartitionName=all Nodes=ALL Default=YES State=UP
            """;

    private final Hosts hosts;
    private final int size;
    private final Map<String, String> env;
    private final List<Cli> started = new ArrayList<>();
    private final List<Cli> daemons = new ArrayList<>();

    public Slurm(Path folder, int size) throws IOException {
        this.size = size;
        hosts = new Hosts(folder, size);
        StringBuilder config = new StringBuilder(CONFIG.formatted(folder, name(0), Hosts.address(0)));
        for (int node = 0; node < size; node++) {
            config.append("NodeName=%s NodeAddr=%s CPUs=8 Gres=gpu:4\n".formatted(name(node), Hosts.address(node)));
            Files.createDirectory(folder.resolve("tmp-" + name(node)));
        }
        Files.writeString(folder.resolve("gres.conf"), "Name=gpu File=" + folder + "/gpu[0-3]\n");
        Files.writeString(folder.resolve("cgroup.conf"), "CgroupPlugin=cgroup/v1\n");
        env = Map.of(
                "SLURM_CONF",
                Files.writeString(folder.resolve("slurm.conf"), config).toString(),
                "PATH",
                Cli.ROOT.resolve("bin") + ":/usr/sbin:" + System.getenv("PATH"),
                "OMPI_MCA_rtc",
                "^hwloc", // The nodes claim more CPUs than the machine has.
                "UCX_TLS",
                "self,tcp");
        // Slurm only needs a device file for each GPU.
        run("sh", "-c", "for gpu in 0 1 2 3; do mknod gpu$gpu c 1 $((gpu + 3)); done");
        byte[] key = new byte[128];
        new SecureRandom().nextBytes(key);
        Files.write(folder.resolve("munge.key"), key);
        // munged wants a socket that every user can reach, and here root is the only one.
        daemon(
                        0,
                        "munged",
                        "--foreground",
                        "--force",
                        "--key-file=" + folder.resolve("munge.key"),
                        "--socket=" + folder.resolve("munge.socket"),
                        "--pid-file=" + folder.resolve("munge.pid"),
                        "--seed-file=" + folder.resolve("munge.seed"))
                .runsUntil(() -> Files.exists(folder.resolve("munge.socket")));
        Cli controller = daemon(0, "slurmctld", "-D");
        controller.runsUntil(() -> controller.output().contains("Running as primary"));
        IntStream.range(0, size).forEach(node -> daemon(node, "slurmd", "-D"));
        node().runsUntil(() -> run("sinfo", "--noheader", "--format=%D %T").equals(size + " idle"));
    }

    public String name(int node) {
        return hosts.name(node);
    }

    /** Runs a client, and gives what it printed. */
    public String run(String... command) {
        return start(Map.of(), command).exits(0).out().strip();
    }

    /** Starts a client, with these variables as well. */
    public Cli start(Map<String, String> variables, String... command) {
        Map<String, String> all = new HashMap<>(env);
        all.putAll(variables);
        Cli cli = hosts.start(0, all, List.of(command));
        started.add(cli);
        return cli;
    }

    public String state(String job) {
        return run("squeue", "--noheader", "--states=all", "--jobs=" + job, "--format=%T");
    }

    /** Waits until the job is in one of these states, and gives it. */
    public String awaitState(String job, String... states) {
        return await().atMost(Cli.PATIENCE)
                .pollInterval(Duration.ofMillis(200))
                .until(() -> state(job), List.of(states)::contains);
    }

    /** Runs for as long as the first node does. */
    public Cli node() {
        return daemons.get(2);
    }

    /** As a power cut would, which Slurm then notices. */
    public void failNode(int node) {
        hosts.cut(node);
        hosts.kill(node);
        run("scontrol", "update", "NodeName=" + name(node), "State=DOWN", "Reason=test");
    }

    /** The jobs and the daemons' logs, to explain a failure. */
    public String describe() {
        return run("scontrol", "show", "jobs")
                + daemons.stream().map(Cli::output).collect(Collectors.joining("\n"));
    }

    /** Whether a JVM or an MPI's daemon is left on any node. */
    public boolean isRunningBlocktune() {
        return commands().anyMatch(command -> command.matches(".*/(java|orte.*|prte.*|mpiexec.*|hydra.*)"));
    }

    /** Whether any of a job's processes is left. */
    public boolean isRunningAJob() {
        return commands().anyMatch(command -> !command.matches(".*/(munged|slurmctld|slurmd)(-wlm)?"));
    }

    @Override
    public void close() throws IOException {
        hosts.close();
        for (Cli command : started) {
            command.close();
        }
    }

    private Stream<String> commands() {
        return IntStream.range(0, size)
                .boxed()
                .flatMap(node -> hosts.processes(node).stream())
                .flatMap(process -> process.info().command().stream());
    }

    private Cli daemon(int node, String... command) {
        Cli cli = hosts.start(node, env, List.of(command));
        started.add(cli);
        daemons.add(cli);
        return cli;
    }
}
