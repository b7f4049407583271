package org.blocktune.worker.loop;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.blocktune.model.Threads;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.secret.Redactor;
import org.blocktune.transport.Transport;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Job;
import org.blocktune.transport.message.Message;
import org.blocktune.worker.command.CommandRunner;
import org.blocktune.worker.java.JavaRunner;
import org.blocktune.worker.java.ObjectiveClass;
import org.blocktune.worker.runner.Runner;
import org.jspecify.annotations.Nullable;

/** This rank's place in its block: runs its part of each trial, and on the leader, leads. Used on the loop's thread. */
final class BlockMember {
    /** How long a part has to end once it is told to. A command gets TERM and then KILL within this time. */
    static final long GRACE_MILLIS = 7000;

    private final Transport transport;
    private final Job job;
    private final BlockPlan block;
    private final List<Integer> ranks;
    private final Executor loop;
    private final Runner runner;
    private final ExecutorService trialThread;

    private @Nullable MemberAttempt part;
    private @Nullable AttemptLeader gang;
    private long stoppedUpTo;
    private boolean retired;
    private long retiredAt;
    private boolean renew;

    BlockMember(Transport transport, Job job, BlockPlan block, Executor loop) {
        this.transport = transport;
        this.job = job;
        this.block = block;
        this.loop = loop;
        ranks = block.ranks();
        int member = ranks.indexOf(transport.rank());
        runner = job.objective() instanceof ObjectiveSpec.JavaClass spec
                ? new JavaRunner(
                        () -> ObjectiveClass.instantiate(spec),
                        spec.args(),
                        Path.of(job.folder()),
                        block.members().get(member).gpus(),
                        () -> transport.connect(ranks),
                        new Redactor(job.secrets()).with(System.getenv()),
                        job.access())
                : new CommandRunner(job, (ObjectiveSpec.Command) job.objective(), block, member);
        trialThread = Executors.newSingleThreadExecutor(Threads.named("trial-rank-" + transport.rank()));
    }

    void handle(Transport.Envelope envelope) {
        Message message = envelope.message();
        if (message instanceof Message.Start start) {
            start(start);
        } else if (message instanceof Message.Stop stop) {
            stoppedUpTo = Math.max(stoppedUpTo, stop.run());
            if (part != null && part.run() <= stoppedUpTo) {
                stopCurrent();
            }
            if (envelope.from() == block.leader()) {
                transport.send(block.leader(), new Message.Heartbeat());
            }
        } else if (message instanceof Message.Heartbeat && envelope.from() != 0 && gang != null) {
            gang.heardFrom(ranks.indexOf(envelope.from()));
        } else if (message instanceof Message.Proceed proceed && part != null && part.run() == proceed.run()) {
            part.reports().judged(proceed.index());
        } else if (message instanceof Message.Returned returned && part != null && part.run() == returned.run()) {
            part.lockstep().memberReturned(returned.member(), returned.collectives());
        } else if (message instanceof Message.PartDone done) {
            partDone(envelope.from(), done);
        }
    }

    void stopCurrent() {
        if (gang != null) {
            gang.stop();
        } else if (part != null) {
            part.end();
        }
    }

    /** Stops the current trial, and any that still arrives. */
    void retire() {
        if (!retired) {
            retired = true;
            retiredAt = Worker.now();
        }
        stopCurrent();
    }

    void keepTime() {
        if (gang != null) {
            gang.keepTime();
        }
    }

    boolean isIdle() {
        return (part == null || part.isDone()) && (gang == null || !gang.isSaving());
    }

    /** Whether a retired seat's last trial is still worth waiting for. */
    boolean isWinding() {
        return retired && !isIdle() && Worker.now() - retiredAt < GRACE_MILLIS;
    }

    void close() {
        trialThread.shutdown();
    }

    private void start(Message.Start received) {
        boolean leads = transport.rank() == block.leader();
        if (gang != null) {
            renew = ranks.size() > 1 && !gang.wasClean();
        }
        Message.Start start = leads
                ? new Message.Start(received.run(), received.attempt(), runner.rendezvousPort(), renew)
                : received;
        MemberAttempt next = new MemberAttempt(
                job, start, new Reports(start.run(), leads, job.pruning(), report -> transport.send(0, report)));
        part = next;
        if (leads) {
            gang = new AttemptLeader(transport, job, block, next, trialThread, loop, System::nanoTime);
            gang.tellMembers(start);
        }
        if (retired || start.run() <= stoppedUpTo) {
            stopCurrent();
        }
        trialThread.execute(() -> {
            Outcome outcome = runSafely(next);
            loop.execute(() -> {
                next.markDone();
                Message.PartDone done = new Message.PartDone(
                        next.run(), outcome, next.lockstep().collectives());
                if (leads) {
                    partDone(transport.rank(), done);
                } else {
                    transport.send(block.leader(), done);
                }
            });
        });
    }

    private Outcome runSafely(MemberAttempt next) {
        try {
            return runner.run(next);
        } catch (RuntimeException | Error e) {
            return Outcome.failed("could not run the trial: " + e);
        }
    }

    private void partDone(int rank, Message.PartDone done) {
        if (gang != null && part != null && part.run() == done.run()) {
            gang.partDone(ranks.indexOf(rank), done);
        }
    }
}
