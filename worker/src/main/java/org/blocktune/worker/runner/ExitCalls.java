package org.blocktune.worker.runner;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What an objective's calls to {@code System.exit} and {@code Runtime.exit} are turned into, by {@code
 * ObjectiveLoader}: they end the trial, and not the JVM that the sweep runs in.
 */
public final class ExitCalls {
    /** Threads that a trial starts inherit it. */
    private static final InheritableThreadLocal<ExitCalls> CURRENT = new InheritableThreadLocal<>();

    private final AtomicReference<@Nullable ExitError> first = new AtomicReference<>();
    private volatile Runnable interrupt = () -> {};

    /** An error, so that {@code catch (Exception e)} does not keep the code running. */
    private static final class ExitError extends Error {
        private static final long serialVersionUID = 1;

        ExitError(int status) {
            super("the trial called System.exit(" + status + "). Return its value, or throw an exception, instead");
        }
    }

    public static void exit(int status) {
        ExitError exit = new ExitError(status);
        ExitCalls current = CURRENT.get();
        if (current != null && current.first.compareAndSet(null, exit)) {
            current.interrupt.run();
        }
        throw exit;
    }

    @SuppressWarnings("unused") // It has the operands of the call that it replaces.
    public static void exit(Runtime runtime, int status) {
        exit(status);
    }

    /** Halts the JVM, unless the status is 0, which would make the job look finished. */
    public static void halt(Runtime runtime, int status) {
        if (status != 0) {
            runtime.halt(status);
        }
        exit(status);
    }

    /** From now on, a call on this thread or on one that it starts counts for this trial, which it interrupts. */
    public void watch(Runnable interruptTrial) {
        first.set(null);
        interrupt = interruptTrial;
        CURRENT.set(this);
    }

    /** The call, if the trial has made one, whether or not its code caught the error. */
    public @Nullable Throwable made() {
        return first.get();
    }
}
