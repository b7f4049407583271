package org.blocktune.worker.command;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shows at once that every process of the job was signalled, as Slurm does. The sentinel is an idle process, outside the
 * job's process group as the commands are, which any such signal ends. The kernel shows that as soon as the signal is
 * sent, while this JVM's own handler may run only after a command has exited. Thread-safe.
 */
final class SignalSentinel {
    private static @Nullable Process current;

    private final Process process;

    private SignalSentinel(Process process) {
        this.process = process;
    }

    /** Watches for signals from now on. The process reads a pipe from this JVM, and so ends with it. */
    static synchronized SignalSentinel start() throws IOException {
        if (current == null || !current.isAlive()) {
            ProcessBuilder builder = new ProcessBuilder(
                            SessionLauncher.inNewSession(List.of("/bin/sh", "-c", "read -r _", "blocktune-sentinel")))
                    .directory(new File("/"))
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD);
            CommandEnvironment.leaveOuterJob(builder.environment());
            current = builder.start();
        }
        return new SignalSentinel(current);
    }

    boolean wasSignalled() {
        return ProcessTree.isEndedOrSignalled(process.pid()) || !process.isAlive();
    }
}
