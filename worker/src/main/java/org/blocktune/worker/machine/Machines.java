package org.blocktune.worker.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.blocktune.model.host.ThisHost;
import org.blocktune.transport.message.GpuInventory;
import org.blocktune.transport.message.Machine;

/** Describes the host that this process runs on. */
public final class Machines {
    private static final String AFFINITY = "Cpus_allowed_list:";

    private Machines() {}

    /** Asks no name server. Only {@code wantGpus} may start a program, and the wait for it is bounded. */
    public static Machine probe(boolean wantGpus) {
        Map<String, String> env = System.getenv();

        String affinity = read("/proc/self/status")
                .lines()
                .filter(line -> line.startsWith(AFFINITY))
                .map(line -> line.substring(AFFINITY.length()).strip())
                .findFirst()
                .orElse("");
        return new Machine(
                ThisHost.name(),
                NetworkAddresses.address(env),
                Runtime.getRuntime().availableProcessors(),
                affinity,
                isOneCoreOfSeveral(affinity),
                wantGpus ? Gpus.find(env) : GpuInventory.NONE);
    }

    private static boolean isOneCoreOfSeveral(String affinity) {
        if (affinity.isEmpty() || affinity.equals(read("/sys/devices/system/cpu/online"))) {
            return false;
        }
        String first = affinity.split("[-,]")[0];
        return affinity.equals(first)
                || affinity.equals(read("/sys/devices/system/cpu/cpu" + first + "/topology/thread_siblings_list"));
    }

    /** A file of the kernel's, or nothing where this system lacks it. */
    static String read(String file) {
        try {
            return Files.readString(Path.of(file)).strip();
        } catch (IOException absent) {
            return "";
        }
    }
}
