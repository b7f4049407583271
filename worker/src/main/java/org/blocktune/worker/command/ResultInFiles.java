package org.blocktune.worker.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.blocktune.model.FileAccess;
import org.blocktune.model.Threads;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.secret.Redactor;
import org.blocktune.worker.metricfile.MetricFiles;
import org.blocktune.worker.metricfile.MetricPaths;
import org.blocktune.worker.output.EarlierOutput;
import org.blocktune.worker.output.OutputLine;
import org.blocktune.worker.output.PrintedMetrics;
import org.blocktune.worker.output.WantedMetrics;
import org.blocktune.worker.runner.AttemptContext;
import org.blocktune.worker.runner.StepValue;
import org.jspecify.annotations.Nullable;

/**
 * Reads the result from the files that {@code objective.read} names. They are polled on another thread, so that a slow
 * disk cannot keep the command from being stopped.
 */
final class ResultInFiles implements ResultReader, MetricFiles.Listener {
    private static final Executor THREADS = Executors.newCachedThreadPool(Threads.named("metric-files"));
    private static final long SHORTEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LONGEST_USUAL_PAUSE = TimeUnit.SECONDS.toNanos(1);

    /** Where the files are. {@code shared} is whether other trials write there too. */
    record Place(MetricPaths paths, boolean shared, FileAccess access) {}

    private final Place place;
    private final AttemptContext context;
    private final Path directory;
    private final Redactor redactor;
    private final PrintedMetrics printed;
    private final MetricFiles files;
    private final long started = System.nanoTime();
    /** Held by the thread that uses {@link #files}. */
    private final Semaphore turn = new Semaphore(1);

    private volatile long nextPoll = started + SHORTEST_PAUSE;
    private volatile double latestStep;
    private volatile boolean succeeded;
    private volatile @Nullable String problem;

    /** Notes what the files hold now, so the command must not have started. */
    ResultInFiles(WantedMetrics wanted, Place place, EarlierOutput earlier, AttemptContext context, Redactor redactor)
            throws IOException {
        this.place = place;
        this.context = context;
        this.redactor = redactor;
        directory = context.directory();
        printed = new PrintedMetrics(wanted, earlier, redactor);
        files = new MetricFiles(
                place.paths(),
                wanted,
                printed,
                () -> !succeeded && context.stop().isDone(),
                this);
        files.begin(context.attempt(), directory, place.access(), place.shared());
    }

    @Override
    public void accept(OutputLine line) {
        printed.accept(line);
    }

    @Override
    public void poll() {
        if (System.nanoTime() - nextPoll >= 0 && turn.tryAcquire()) {
            THREADS.execute(this::readNow);
        }
    }

    @Override
    public boolean hasGivenUp() {
        return problem != null;
    }

    @Override
    public double latestStep() {
        return latestStep;
    }

    @Override
    public void commandEnded(boolean hasSucceeded) throws InterruptedException {
        succeeded = hasSucceeded;
        while (!turn.tryAcquire(1, TimeUnit.SECONDS)) {
            if (context.stop().isDone()) {
                problem = "its files could not be read in time";
                return;
            }
        }
        if (problem == null && !hasSucceeded && !context.stop().isDone()) {
            files.poll();
        }
        if (problem == null) {
            long deadline = System.nanoTime() + LONGEST_USUAL_PAUSE;
            files.keep(directory, place.access(), place.shared(), () -> System.nanoTime() - deadline > 0);
        }
    }

    @Override
    public Outcome outcome() {
        String known = problem;
        Outcome outcome = known != null ? Outcome.failed(known) : files.outcome();
        String error = outcome.error();
        String source = outcome.line();
        return new Outcome(
                outcome.kind(),
                outcome.value(),
                outcome.metrics(),
                error == null ? null : redactor.redact(error),
                source == null ? null : redactor.redact(source),
                outcome.readout());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A command cannot wait for the verdict, which comes as a stop.
    public void valueRead(StepValue value) {
        latestStep = value.step();
        context.report(value);
    }

    @Override
    public void restartSteps() {
        context.restartSteps();
    }

    /** The pause grows to a second as the trial goes on, and beyond that where reading would take over 2% of the time. */
    private void readNow() {
        long before = System.nanoTime();
        try {
            files.poll();
            problem = files.pastLimit();
        } catch (RuntimeException | Error e) {
            problem = "its files could not be read: " + e;
        } finally {
            long now = System.nanoTime();
            long usual = Math.min((now - started) / 100, LONGEST_USUAL_PAUSE);
            long forCost = Math.min(50 * (now - before), (now - started) / 20);
            nextPoll = now + Math.max(SHORTEST_PAUSE, Math.max(usual, forCost));
            turn.release();
        }
    }
}
