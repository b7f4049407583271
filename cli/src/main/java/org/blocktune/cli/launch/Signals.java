package org.blocktune.cli.launch;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.blocktune.cli.output.StandardStreams;

/** The stop signals that this process has received. They are caught early, and kept until a handler is attached. */
public final class Signals {
    /** If a stop takes this long, something hangs, such as a disk. The journal is safe whenever the process ends. */
    private static final long STOP_TIMEOUT_SECONDS = 30;

    /** Time for the output to be read after a signal has ended the wait for it, and for the process to exit after that wait. */
    private static final long GRACE_SECONDS = 2;

    /** Completes when the current wait for the output's reader ends. */
    private static volatile CompletableFuture<Void> outputWait = CompletableFuture.completedFuture(null);
    /** Whether a signal has ended such a wait. */
    private static volatile boolean outputAbandoned;

    final CompletableFuture<Void> drain = new CompletableFuture<>();
    final CompletableFuture<Void> halt = new CompletableFuture<>();

    private Signals() {}

    @SuppressWarnings("FutureReturnValueIgnored") // Halting cannot fail.
    public static Signals catchAll() {
        Signals signals = new Signals();
        signals.install();
        signals.halt
                .thenComposeAsync(
                        stopping -> outputWait,
                        CompletableFuture.delayedExecutor(STOP_TIMEOUT_SECONDS - GRACE_SECONDS, TimeUnit.SECONDS))
                .thenRunAsync(
                        () -> Runtime.getRuntime().halt(SupervisedJob.STOPPED_EARLY),
                        CompletableFuture.delayedExecutor(GRACE_SECONDS, TimeUnit.SECONDS));
        return signals;
    }

    /** Waits until all output has been written, however long its reader takes, or until one more TERM, INT or HUP comes. */
    public static void awaitOutput() {
        if (!outputAbandoned) {
            CompletableFuture<Void> written = StandardStreams.written();
            outputWait = written;
            written.join();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Only the timeout's effect matters.
    private void stop() {
        halt.complete(null);
        CompletableFuture<Void> waiting = outputWait;
        if (!waiting.isDone()) {
            outputAbandoned = true;
            waiting.completeOnTimeout(null, GRACE_SECONDS, TimeUnit.SECONDS);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The actions only post a message.
    public void forward(Runnable onDrain, Runnable onHalt) {
        drain.thenRun(onDrain);
        halt.thenRun(onHalt);
    }

    /** Call again after MPI has started, since some of its libraries install handlers of their own. */
    void install() {
        handle("USR1", () -> drain.complete(null));
        Stream.of("TERM", "INT", "HUP").forEach(name -> handle(name, this::stop));
    }

    /** Returns sooner on TERM, INT or HUP. */
    void awaitHalt(Duration timeout) {
        halt.copy()
                .completeOnTimeout(null, timeout.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    boolean stopRequested() {
        return drain.isDone() || halt.isDone();
    }

    /**
     * {@code sun.misc.Signal} is the JDK's only way to catch SIGUSR1, and is exported for that reason (JEP 260). It is
     * reached by name, because javac's warning about it cannot be suppressed, and warnings fail the build.
     */
    private static void handle(String name, Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            Object proxy = Proxy.newProxyInstance(
                    handler.getClassLoader(), new Class<?>[] {handler}, (self, method, arguments) -> {
                        action.run();
                        return null;
                    });
            signal.getMethod("handle", signal, handler)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
        } catch (ReflectiveOperationException e) {
            System.err.println(
                    "blocktune: this JVM cannot catch SIG" + name + ": " + Objects.requireNonNullElse(e.getCause(), e));
        }
    }
}
