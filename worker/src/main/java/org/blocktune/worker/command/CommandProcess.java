package org.blocktune.worker.command;

import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** A running command, in a process session of its own and under the {@link Guard}. Closing it ends all that it started. */
final class CommandProcess implements AutoCloseable {
    private static final AtomicLong COUNT = new AtomicLong();
    /**
     * Process ids cannot wrap around in this time, so those that were in use at the start need no look. On a host with
     * thousands of processes, that look would cost a short trial more than all else.
     */
    private static final Duration SHORT = Duration.ofSeconds(2);

    private final long number = COUNT.incrementAndGet();
    private final Set<String> before = Set.copyOf(ProcessTree.procEntries());
    private final long started = System.nanoTime();
    private final Process process;

    /** Both output streams share one pipe, which keeps them in the order that they were written in. Input is empty. */
    CommandProcess(ProcessBuilder builder) throws IOException {
        builder.command(Launcher.inNewSession(builder.command()))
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

    /** Whether the command has exited with status 0. Asks the kernel, since a JVM that was frozen has yet to hear of it. */
    boolean hasSucceeded() throws InterruptedException {
        return (ProcessTree.isZombie(process.pid()) || !process.isAlive()) && process.waitFor() == 0;
    }

    /** Tells the guard the session, for the processes that clear their environment. */
    void guard() throws IOException {
        Guard.watch(number, process.pid());
    }

    @Override
    public void close() {
        Set<String> strangers = System.nanoTime() - started < SHORT.toNanos() ? before : Set.of();
        ProcessTree family =
                new ProcessTree(Set.of(process.pid()), Guard.MARK + "=" + number + ".", Guard.STARTED, strangers);
        if (process.isAlive()) {
            family.add(process.pid());
        }
        family.end();
        Guard.release(number);
    }
}
