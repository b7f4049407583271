package org.blocktune.worker.loop;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.blocktune.model.attempt.CurveShape;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.transport.message.Message;
import org.blocktune.worker.runner.StepTracker;
import org.blocktune.worker.runner.StepValue;
import org.jspecify.annotations.Nullable;

/** Passes a leader's intermediate values to rank 0, and tells when they have been judged. Thread-safe. */
final class ReportSender {
    private static final CompletableFuture<Void> JUDGED = CompletableFuture.completedFuture(null);

    private final long run;
    private final boolean awaitsVerdicts;
    private final Consumer<Message> send;
    private StepTracker tracker = new StepTracker(this::pass);
    private int sent;
    private boolean open;
    private boolean restarted;
    private CompletableFuture<Void> verdict = JUDGED;

    ReportSender(long run, boolean leader, boolean awaitsVerdicts, Consumer<Message> send) {
        this.run = run;
        this.open = leader;
        this.awaitsVerdicts = awaitsVerdicts;
        this.send = send;
    }

    /** The future completes when every report so far has been judged, or the attempt is stopped. */
    synchronized CompletableFuture<Void> add(StepValue value) {
        if (open) {
            tracker.add(value);
        }
        return verdict;
    }

    synchronized void restart() {
        if (open) {
            restarted = sent > 0;
            tracker = new StepTracker(this::pass);
        }
    }

    synchronized boolean isOpen() {
        return open;
    }

    synchronized void endStep() {
        if (open) {
            tracker.endStep();
        }
    }

    synchronized void judged(int index) {
        if (index == sent) {
            verdict.complete(null);
        }
    }

    synchronized void close() {
        open = false;
        verdict.complete(null);
    }

    /** Closes, and gives the last step if it is yet to be sent. */
    synchronized @Nullable StepReport finish(boolean complete) {
        close();
        return tracker.finish(complete).orElse(null);
    }

    synchronized List<Step> all() {
        return tracker.steps();
    }

    synchronized @Nullable CurveShape shape() {
        return tracker.shape();
    }

    private void pass(StepReport report) {
        if (awaitsVerdicts && verdict.isDone()) {
            verdict = new CompletableFuture<>();
        }
        send.accept(new Message.Report(run, ++sent, report, restarted));
        restarted = false;
    }
}
