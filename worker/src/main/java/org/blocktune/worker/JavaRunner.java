package org.blocktune.worker;

import java.io.IOException;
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
import org.blocktune.transport.HeapReserve;
import org.blocktune.worker.runner.AttemptContext;
import org.blocktune.worker.runner.ExitCalls;
import org.blocktune.worker.runner.MissingModules;
import org.blocktune.worker.runner.Runner;
import org.blocktune.worker.runner.TrialLog;
import org.jspecify.annotations.Nullable;

/**
 * Calls an {@link Objective} on this rank, and turns what it returns or throws into an outcome. Internal: it is in this
 * package only because {@link LocalTrials} needs it.
 */
public final class JavaRunner implements Runner {
    private static final String OUT_OF_MEMORY =
            "out of memory: raise the heap of " + (Runtime.getRuntime().maxMemory() >> 20)
                    + " MB with -Xmx in BLOCKTUNE_JAVA_OPTS, or narrow the space. Under --local, all trials share that heap.\n";
    private static final int ROOM_FOR_ERRORS = 2 << 20;
    private static final int DEEPEST_CAUSE = 4;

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

    /** Freed when a trial throws, so that its error can be described while its data still fills the heap. */
    private byte @Nullable [] roomForErrors;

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
        this.gpus = List.copyOf(gpus);
        this.connect = connect;
    }

    @Override
    public Outcome run(AttemptContext context) {
        HeapReserve.renew();
        try {
            return attempt(context);
        } finally {
            HeapReserve.renew();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // An interrupt cannot fail.
    private Outcome attempt(AttemptContext context) {
        // Even an attempt that is already stopped connects, since the other ranks wait for it to.
        if (communicator == null || context.collectiveCounter().renew()) {
            communicator = connect.get();
        }
        TrialBlock block = new TrialBlock(communicator, context);
        Interrupter interrupter = new Interrupter();
        context.stop().thenRun(interrupter::fire);
        exitCalls.watch(interrupter::fire);
        try (TrialLog log = TrialLog.open(context, block.rank(), access);
                TrialReports reports = new TrialReports(context, access)) {
            try {
                double value = evaluate(new RunningTrial(
                        context, Params.of(context.attempt().params()), args, sweepFolder, gpus, block, reports));
                if (exitCalls.made() instanceof Error exit) {
                    throw exit;
                }
                // A trial may catch the stop and return what it has so far, which is no result.
                block.checkStopped();
                reports.finish();
                return block.isLeader() ? reports.outcome(value, redactor) : Outcome.done();
            } catch (Throwable thrown) { // Errors too: parameters can exhaust the memory or the stack.
                roomForErrors = null;
                boolean ranOutOfMemory = isOutOfMemory(thrown);
                if (ranOutOfMemory) {
                    // The next trial loads the class again, which frees what its fields and static fields hold.
                    objective = null;
                    Thread.currentThread().setContextClassLoader(Objective.class.getClassLoader());
                }
                if (context.stop().isDone()) {
                    return Outcome.stopped().withMetrics(reports.metrics());
                }
                Throwable cause = Objects.requireNonNullElse(exitCalls.made(), thrown);

                log.record(cause);
                return Outcome.failed((ranOutOfMemory ? OUT_OF_MEMORY : "") + describe(cause))
                        .withMetrics(reports.metrics());
            }
        } catch (IOException e) {
            return Outcome.failed("could not run the trial: " + e);
        } finally {
            interrupter.disarm();
        }
    }

    private double evaluate(RunningTrial trial) throws Exception {
        trial.block().checkStopped();
        if (roomForErrors == null) {
            roomForErrors = new byte[ROOM_FOR_ERRORS];
        }
        if (objective == null) {
            objective = factory.call();
        }
        Thread.currentThread().setContextClassLoader(objective.getClass().getClassLoader());
        return objective.evaluate(trial);
    }

    private static boolean isOutOfMemory(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE && !(cause instanceof OutOfMemoryError); depth++) {
            cause = cause.getCause();
        }
        return cause instanceof OutOfMemoryError;
    }

    /** The exception, where it was thrown, and its causes. */
    private String describe(Throwable thrown) {
        StringJoiner text = new StringJoiner("\n");
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            String line = redactor.redact(cause.toString());
            text.add((depth == 0 ? "" : "caused by ")
                    + line.replaceFirst("(?s)^(.{2000}).+", "$1…")
                    + (depth == 0 ? MissingModules.advice(thrown) : ""));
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
