package org.blocktune.worker;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.blocktune.model.FileAccess;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.secret.Redactor;
import org.blocktune.transport.Communicator;
import org.blocktune.worker.java.TrialLog;
import org.blocktune.worker.runner.AttemptContext;
import org.blocktune.worker.runner.ExitCalls;
import org.blocktune.worker.runner.Runner;
import org.jspecify.annotations.Nullable;

/**
 * Calls an {@link Objective} on this rank, and turns what it returns or throws into an outcome. Internal: it is in this
 * package only because {@link LocalTrials} needs it.
 */
public final class JavaRunner implements Runner {
    private final Callable<Objective> factory;
    private final Params args;
    private final Path sweepFolder;
    private final List<String> gpus;
    private final Supplier<Communicator> connect;
    private final Redactor redactor;
    private final FileAccess access;
    private final ExitCalls exitCalls = new ExitCalls();
    private @Nullable Objective objective;
    private @Nullable Communicator communicator;

    /** {@code connect} makes a new communicator, together with the block's other ranks. */
    public JavaRunner(
            Callable<Objective> factory,
            Map<String, Object> args,
            Path sweepFolder,
            List<String> gpus,
            Supplier<Communicator> connect,
            Redactor redactor,
            FileAccess access) {
        this.redactor = redactor;
        this.access = access;
        this.sweepFolder = sweepFolder;
        this.factory = factory;
        this.args = Params.of(args);
        this.gpus = gpus;
        this.connect = connect;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // An interrupt cannot fail.
    public Outcome run(AttemptContext context) {
        // Even an attempt that is already stopped connects, since the other ranks wait for it to.
        if (communicator == null || context.collectiveCounter().renew()) {
            communicator = connect.get();
        }
        RunningTrial trial = new RunningTrial(context, args, sweepFolder, gpus, new TrialBlock(communicator, context));
        Interrupter interrupter = new Interrupter();
        context.stop().thenRun(interrupter::fire);
        exitCalls.watch(interrupter::fire);
        try (TrialLog log = TrialLog.open(context, communicator.rank(), access)) {
            try {
                double value = evaluate(trial);
                if (exitCalls.made() instanceof Error exit) {
                    throw exit;
                }
                return communicator.rank() == 0 ? Outcome.of(value, trial.metrics(), null) : Outcome.done();
            } catch (Throwable thrown) { // Errors too: parameters can exhaust the memory or the stack.
                if (context.stop().isDone()) {
                    return Outcome.stopped().withMetrics(trial.metrics());
                }
                Throwable cause = Objects.requireNonNullElse(exitCalls.made(), thrown);
                log.record(cause);
                return Outcome.failed(describe(cause)).withMetrics(trial.metrics());
            } finally {
                interrupter.disarm();
            }
        }
    }

    private double evaluate(RunningTrial trial) throws Exception {
        trial.block().checkStopped();
        if (objective == null) {
            objective = factory.call();
        }
        Thread.currentThread().setContextClassLoader(objective.getClass().getClassLoader());
        return objective.evaluate(trial);
    }

    /** The exception, where it was thrown, and its causes. */
    private String describe(Throwable thrown) {
        StringJoiner text = new StringJoiner("\n");
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < 4; depth++, cause = cause.getCause()) {
            String line = redactor.redact(cause.toString());
            text.add((depth == 0 ? "" : "caused by ") + line.replaceFirst("(?s)^(.{2000}).+", "$1…"));
            Stream.of(cause.getStackTrace())
                    .filter(frame -> frame.getModuleName() == null
                            && !frame.getClassName().matches("org\\.blocktune\\.(worker|transport)\\..*"))
                    .limit(3)
                    .forEach(frame -> text.add("  at " + frame));
        }
        return text.toString();
    }

    /** Interrupts the thread that made it, but only until that thread has finished the attempt. */
    private static final class Interrupter {
        private @Nullable Thread thread = Thread.currentThread();

        synchronized void fire() {
            if (thread != null) {
                thread.interrupt();
            }
        }

        synchronized void disarm() {
            thread = null;
            Thread.interrupted();
        }
    }
}
