package org.blocktune.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Several hosts on this machine, each with its own name and network, joined by a bridge that leads nowhere else. They
 * share the file system. Needs root and iproute2. A namespace lives only as long as the processes in it, and each is
 * held by one that ends with this JVM, so even a killed test leaves nothing behind.
 */
public final class Hosts implements AutoCloseable {
    private static final String SUBNET = "10.77.0.";

    private final String prefix = "h" + UUID.randomUUID().toString().substring(0, 6) + "-";
    private final Path folder;
    private final Process bridge;
    private final List<Process> holders = new ArrayList<>();

    /** Keeps its scripts in {@code folder}, where commands run too. */
    public Hosts(Path folder, int count) throws IOException {
        this.folder = folder;
        bridge = hold();
        in(bridge, "ip link add br0 type bridge && ip link set br0 up");
        for (int host = 0; host < count; host++) {
            Process holder = hold();
            holders.add(holder);
            // As on Debian, a host's own name leads to loopback.
            StringBuilder names = new StringBuilder("127.0.0.1 localhost\n");
            for (int other = 0; other < count; other++) {
                names.append((other == host ? "127.0.1.1" : address(other)) + " " + name(other) + "\n");
            }
            Path file = Files.writeString(folder.resolve(name(host) + ".hosts"), names);
            in(
                    bridge,
                    "ip link add port%1$d type veth peer name eth0 netns %2$d && ip link set port%1$d master br0 up"
                            .formatted(host, holder.pid()));
            in(
                    holder,
                    ("hostname %s && mount --bind '%s' /etc/hosts && ip address add %s/24 dev eth0"
                                    + " && ip link set lo up && ip link set eth0 up")
                            .formatted(name(host), file, address(host)));
        }
        // Stands in for ssh: a host's name, and then a command for its shell.
        String cases = IntStream.range(0, count)
                .mapToObj(host -> name(host) + ") holder=" + holders.get(host).pid() + ";;")
                .collect(Collectors.joining(" "));
        Files.writeString(agent(), """
                #!/bin/sh
                case $1 in %s esac
                shift
                exec nsenter --net --uts --mount --target "$holder" sh -c "$*"
                """.formatted(cases)).toFile().setExecutable(true);
    }

    public String name(int host) {
        return prefix + host;
    }

    /** Variables under which any mpirun on host 0 fills these slots, host by host. Rank 0 takes one of the first's. */
    public Map<String, String> slots(int... slots) throws IOException {
        Path hostfile = Files.write(
                folder.resolve(prefix + "hostfile"),
                IntStream.range(0, slots.length)
                        .mapToObj(host -> name(host) + " slots=" + slots[host])
                        .toList());
        Map<String, String> env = new HashMap<>();
        Map.of(
                        "orte_default_hostfile", hostfile.toString(),
                        "plm_rsh_agent", agent().toString(),
                        "plm_rsh_no_tree_spawn", "1",
                        "routed", "direct",
                        "rtc", "^hwloc",
                        "pml", "ob1",
                        "btl", "self,vader,tcp",
                        "btl_tcp_if_include", "eth0",
                        "oob_tcp_if_include", "eth0",
                        "rmaps_base_mapping_policy", "slot")
                .forEach((name, value) -> env.put("OMPI_MCA_" + name, value));
        // The same for Open MPI 5 and for MPICH.
        Path hydraFile = Files.write(
                folder.resolve(prefix + "hydra"),
                IntStream.range(0, slots.length)
                        .mapToObj(host -> name(host) + ":" + slots[host])
                        .toList());
        env.putAll(Map.of(
                "PRTE_MCA_prte_default_hostfile", hostfile.toString(),
                "PRTE_MCA_plm_ssh_agent", agent().toString(),
                "PRTE_MCA_plm_ssh_no_tree_spawn", "1",
                "HYDRA_HOST_FILE", hydraFile.toString(),
                "HYDRA_LAUNCHER", "rsh",
                "HYDRA_LAUNCHER_EXEC", agent().toString(),
                "UCX_TLS", "self,tcp"));
        env.put("OMPI_ALLOW_RUN_AS_ROOT", "1");
        env.put("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
        return env;
    }

    /** Runs {@code bin/blocktune} on host 0. With {@link #slots} in {@code env}, {@code --ranks} spans the hosts. */
    public Cli blocktune(Map<String, String> env, String... args) {
        return start(
                0, env, Stream.concat(Stream.of(Cli.LAUNCHER), Stream.of(args)).toList());
    }

    /** Runs it under a plain mpirun on host 0. {@code env} must hold {@link #slots}. */
    public Cli mpirun(Map<String, String> env, int ranks, String... args) {
        Stream<String> mpirun = Stream.of("mpirun", "--bind-to", "none", "-n", "" + ranks, Cli.LAUNCHER);
        return start(0, env, Stream.concat(mpirun, Stream.of(args)).toList());
    }

    /** Starts any command on a host. The {@link Cli}'s process is the command's own. */
    public Cli start(int host, Map<String, String> env, List<String> command) {
        List<String> words = enter(holders.get(host), "cd \"$0\" && exec \"$@\"");
        words.add(folder.toString());
        words.addAll(command);
        return Cli.start(folder, env, words);
    }

    /** The live processes of a host. */
    public List<ProcessHandle> processes(int host) {
        ProcessHandle holder = holders.get(host).toHandle();
        String network = network(holder);
        return ProcessHandle.allProcesses()
                .filter(process -> !network.isEmpty()
                        && !process.equals(holder)
                        && network(process).equals(network))
                .toList();
    }

    /** Sends KILL to every process of a host. The host can be used again. */
    public void kill(int host) {
        Cli.waitUntil(() -> {
            List<ProcessHandle> left = processes(host);
            left.forEach(ProcessHandle::destroyForcibly);
            return left.isEmpty();
        });
    }

    /** Kills its processes, and nothing can be started on it any more. */
    public void powerOff(int host) {
        List<ProcessHandle> running = processes(host);
        holders.get(host).destroyForcibly().onExit().join();
        running.forEach(ProcessHandle::destroyForcibly);
    }

    /** Drops a host's packets silently, as a failed switch would. */
    public void cut(int host) {
        in(bridge, "ip link set port" + host + " nomaster");
    }

    public void restore(int host) {
        in(bridge, "ip link set port" + host + " master br0");
    }

    @Override
    public void close() {
        IntStream.range(0, holders.size()).forEach(this::kill);
        holders.forEach(Process::destroyForcibly);
        bridge.destroyForcibly();
    }

    private Path agent() {
        return folder.resolve(prefix + "agent");
    }

    public static String address(int host) {
        return SUBNET + (host + 1);
    }

    /** The process prints a line once it is in its namespaces. Entering it any sooner would change this machine's own. */
    private static Process hold() throws IOException {
        Process holder = new ProcessBuilder("unshare", "--net", "--uts", "--mount", "sh", "-c", "echo ready; exec cat")
                .redirectErrorStream(true)
                .start();
        String answer = holder.inputReader().readLine();
        if (!"ready".equals(answer)) {
            throw new IOException("could not make a network namespace, which needs root: " + answer);
        }
        return holder;
    }

    private static List<String> enter(Process holder, String script) {
        return new ArrayList<>(
                List.of("nsenter", "--net", "--uts", "--mount", "--target", "" + holder.pid(), "sh", "-c", script));
    }

    private void in(Process holder, String script) {
        try (Cli step = Cli.start(folder, Map.of(), enter(holder, script))) {
            step.exits(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String network(ProcessHandle process) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/ns/net"))
                    .toString();
        } catch (IOException gone) {
            return "";
        }
    }
}
