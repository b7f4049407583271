package org.blocktune.worker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.blocktune.model.FileAccess;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.secret.Redactor;
import org.blocktune.worker.runner.AttemptContext;
import org.blocktune.worker.runner.ReportHistory;
import org.blocktune.worker.runner.StepValue;

/** Passes on a Java trial's steps and collects its metrics, after those of the attempts that it continues. Thread-safe. */
final class TrialReports implements AutoCloseable {
    private final AttemptContext context;
    private final ReportHistory history;
    private final Map<String, Double> metrics = new LinkedHashMap<>();
    private CompletableFuture<Void> judged = CompletableFuture.completedFuture(null);
    private boolean replayed;

    TrialReports(AttemptContext context, FileAccess access) throws IOException {
        this.context = context;
        history = new ReportHistory(context, access);
    }

    /** See {@link AttemptContext#report}. */
    synchronized CompletableFuture<Void> report(long step, double value) {
        replayUpTo(step);
        history.report(step, value);
        pass(step, value);
        return judged;
    }

    synchronized void record(String name, double value) {
        history.record(name, value);
        metrics.put(name, value);
    }

    synchronized void keepOnDisk() {
        history.startWriting();
    }

    /** For a trial that has returned. If it reported nothing, it had finished its steps before it was interrupted. */
    synchronized void finish() {
        replayUpTo(Long.MAX_VALUE);
    }

    synchronized Map<String, Double> metrics() {
        Map<String, Double> finite = new LinkedHashMap<>(metrics);
        finite.values().removeIf(value -> !Double.isFinite(value));
        return finite;
    }

    /** The leader's outcome: a failure if the last value of a needed metric is not finite. */
    synchronized Outcome outcome(double value, Redactor redactor) {
        Outcome outcome = Outcome.of(value, metrics(), null);
        for (String name : context.neededMetrics()) {
            Double last = metrics.get(name);
            if (outcome.value() != null && last != null && !Double.isFinite(last)) {
                return Outcome.failed(redactor.redact("its " + name + " is " + last
                                + ", not a finite number. `metrics` or `constraints` needs it. It recorded "
                                + String.join(", ", metrics.keySet())))
                        .withMetrics(outcome.metrics());
            }
        }
        return outcome;
    }

    @Override
    public synchronized void close() {
        if (context.stop().isDone()) {
            history.startWriting();
        }
        history.close();
    }

    private void replayUpTo(long firstStep) {
        if (replayed) {
            return;
        }
        replayed = true;
        Map<String, Double> own = new LinkedHashMap<>(metrics);
        metrics.clear();
        try {
            history.replay(firstStep, new ReportHistory.Replay() {
                @Override
                public void report(long step, double value) {
                    pass(step, value);
                }

                @Override
                public void record(String name, double value) {
                    metrics.put(name, value);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read what earlier attempts reported", e);
        } finally {
            metrics.putAll(own);
        }
    }

    private void pass(long step, double value) {
        Map<String, Double> recorded = metrics();
        judged = context.report(new StepValue(0, (double) step, value, () -> false, () -> recorded));
    }
}
