package org.blocktune.worker.loop;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.blocktune.transport.Transport;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Machine;
import org.blocktune.transport.message.Message;
import org.jspecify.annotations.Nullable;

/** A worker rank, from its first message until it is told to exit or finds itself alone. */
public final class Worker {
    /** How long rank 0 may take over reading a journal and waiting for a lock. */
    private static final Duration SETUP_PATIENCE = Duration.ofMinutes(10);

    private static final long LEAVE_MILLIS = 2000;

    private final Transport transport;
    private final Function<Boolean, Machine> probe;
    /** Work handed to the loop's thread by the trial's thread and by signal handlers. */
    private final Queue<Runnable> errands = new ConcurrentLinkedQueue<>();
    /**
     * A start, and what came after it. One that waited out a freeze or a cut may be of a trial that has since gone to
     * another block, and must not touch that trial's directory. If so, its stop is on the way.
     */
    private final Queue<Transport.Envelope> held = new ArrayDeque<>();

    private @Nullable HeartbeatTimer pulse;
    private @Nullable BlockMember seat;
    private long exitAt = now() + SETUP_PATIENCE.toMillis();
    private boolean orderly;

    /** {@code probe} describes this machine, with its GPUs if it is given true. */
    public Worker(Transport transport, Function<Boolean, Machine> probe) {
        this.transport = transport;
        this.probe = probe;
    }

    /** Serves until the end, and closes the transport. */
    public void run() {
        while (now() < exitAt || (seat != null && seat.isWinding())) {
            long patience = seat != null && seat.isWinding() ? 20 : 100;
            transport.receive(Duration.ofMillis(patience)).ifPresent(this::handle);
            for (Runnable errand = errands.poll(); errand != null; errand = errands.poll()) {
                errand.run();
            }
            keepTime();
        }
        if (seat != null) {
            seat.close();
        }
        transport.close(orderly);
    }

    /** For TERM and INT: says goodbye, ends the trial, and exits soon. Thread-safe. */
    public void leave() {
        later(() -> {
            transport.send(0, new Message.Leaving());
            exitBy(now() + LEAVE_MILLIS); // If the whole job is stopping, rank 0's Exit comes first.
        });
    }

    static long now() {
        return System.nanoTime() / 1_000_000;
    }

    private void later(Runnable errand) {
        errands.add(errand);
        transport.wake();
    }

    private void handle(Transport.Envelope envelope) {
        Message message = envelope.message();
        if (envelope.from() == 0 && pulse != null) {
            pulse.heard(now(), message instanceof Message.Heartbeat);
        }
        if (message instanceof Message.Survey survey) {
            transport.send(0, new Message.Hello(probe.apply(survey.wantGpus())));
        } else if (message instanceof Message.Setup setup) {
            setUp(setup);
        } else if (message instanceof Message.Exit exit) {
            orderly = exit.orderly();
            exitBy(now());
        } else if (seat != null) {
            if (message instanceof Message.Start || !(held.isEmpty() || message instanceof Message.Stop)) {
                held.add(envelope);
            } else {
                seat.handle(envelope);
            }
            while (!held.isEmpty() && pulse != null && pulse.isUpToDate(now())) {
                seat.handle(held.remove());
            }
        }
    }

    private void setUp(Message.Setup setup) {
        pulse = new HeartbeatTimer(setup.job().heartbeatTimeoutMillis(), now());
        BlockPlan block = setup.block();
        if (block != null) {

            seat = new BlockMember(transport, setup.job(), block, this::later);
        }
        if (exitAt - now() > LEAVE_MILLIS) {
            exitAt = Long.MAX_VALUE;
        } else {
            exitBy(exitAt);
        }
    }

    private void keepTime() {
        long now = now();
        if (pulse != null) {
            if (pulse.beat(now)) {
                transport.send(0, new Message.Heartbeat());
            }
            if (pulse.timeoutsMissed(now) >= HeartbeatTimer.TIMEOUTS_BEFORE_EXIT) {
                exitBy(now);
            } else if (pulse.timeoutsMissed(now) >= 1 && seat != null) {
                seat.stopCurrent(); // If rank 0 lives, it is giving this trial to another block.
            }
        }
        if (seat != null) {
            seat.keepTime();
        }
    }

    private void exitBy(long time) {
        exitAt = Math.min(exitAt, time);
        if (seat != null) {
            seat.retire();
        }
    }
}
