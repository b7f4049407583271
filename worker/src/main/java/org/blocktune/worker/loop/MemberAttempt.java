package org.blocktune.worker.loop;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.transport.message.Job;
import org.blocktune.transport.message.Message;
import org.blocktune.worker.runner.Context;
import org.blocktune.worker.runner.Lockstep;
import org.blocktune.worker.runner.StepValue;

/** This rank's part of one attempt. */
final class MemberAttempt implements Context {
    private final Job job;
    private final Message.Start start;
    private final Reports reports;
    private final Lockstep lockstep;
    private final CompletableFuture<Void> stop = new CompletableFuture<>();
    private boolean done;

    MemberAttempt(Job job, Message.Start start, Reports reports) {
        this.job = job;
        this.start = start;
        this.reports = reports;
        lockstep = new Lockstep(start.renew());
    }

    @Override
    public Attempt attempt() {
        return start.attempt();
    }

    @Override
    public int port() {
        return start.port();
    }

    @Override
    public Path directory() {
        return Context.created(job.trialDirectory(attempt().trial()));
    }

    @Override
    public CompletableFuture<Void> stop() {
        return stop;
    }

    @Override
    public CompletableFuture<Void> report(StepValue value) {
        return reports.add(value);
    }

    @Override
    public void endStep() {
        reports.endStep();
    }

    @Override
    public Lockstep lockstep() {
        return lockstep;
    }

    long run() {
        return start.run();
    }

    Reports reports() {
        return reports;
    }

    void end() {
        stop.complete(null);
        reports.close();
    }

    void markDone() {
        done = true;
    }

    boolean isDone() {
        return done;
    }
}
