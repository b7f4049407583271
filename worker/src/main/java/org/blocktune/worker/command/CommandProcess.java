package org.blocktune.worker.command;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A running command, in a process session of its own and under the {@link Guard}. Closing it ends all that it started.
 */
final class CommandProcess implements AutoCloseable {
    private static final AtomicLong COUNT = new AtomicLong();
    /**
     * Process ids cannot wrap around in this time, so the processes that existed at the start need not be read. On a
     * host with thousands of them, reading them would be the main cost of a short trial.
     */
    private static final Duration SHORT = Duration.ofSeconds(2);

    private final long number = COUNT.incrementAndGet();
    private final Set<String> before = Set.copyOf(ProcessTree.procEntries());
    private final long started = System.nanoTime();
    private final Process process;

    /** Both output streams share one pipe, which keeps them in the order that they were written in. Input is empty. */
    CommandProcess(ProcessBuilder builder) throws IOException {
        builder.command(SessionLauncher.inNewSession(builder.command()))
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .environment()
                .put(Guard.MARK, number + ".");
        try {
            Guard.expect(number);
            process = builder.start();
        } catch (IOException e) {
            Guard.release(number);
            throw e;
        }
    }

    Process process() {
        return process;
    }

    /** Whether the command has exited with status 0. Asks the kernel, since the JVM learns it late after a freeze. */
    boolean hasSucceeded() throws InterruptedException {
        return (ProcessTree.isZombie(process.pid()) || !process.isAlive()) && process.waitFor() == 0;
    }

    /** Tells the guard the session, for the processes that clear their environment. */
    void guard() throws IOException {
        Guard.watch(number, process.pid());
    }

    @Override
    public void close() {
        Set<String> unrelated = System.nanoTime() - started < SHORT.toNanos() ? before : Set.of();
        ProcessTree tree =
                new ProcessTree(Set.of(process.pid()), Guard.MARK + "=" + number + ".", Guard.STARTED, unrelated);
        if (process.isAlive()) {
            tree.add(process.pid());
        }
        tree.end();
        Guard.release(number);
    }
}
