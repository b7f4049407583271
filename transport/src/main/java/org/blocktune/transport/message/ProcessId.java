package org.blocktune.transport.message;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.blocktune.model.host.ThisHost;

/**
 * A process of a job.
 *
 * @param namespace its host and its namespace of process ids: within one of these, an id means one process
 */
public record ProcessId(String namespace, long pid) {
    public static final ProcessId CURRENT = new ProcessId(
            ThisHost.name() + " " + pidNamespace(), ProcessHandle.current().pid());

    private static String pidNamespace() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString();
        } catch (IOException notLinux) {
            return "";
        }
    }
}
