package org.blocktune.benchmarks.simulation;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.blocktune.coordinator.core.Input;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.SavedResult;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Message;
import org.jspecify.annotations.Nullable;

/** A block's ranks, speaking the workers' protocol, with trials that only take virtual time. */
final class FakeBlock {
    private static final int REPORTS = 3;

    private final Schedule schedule;
    private final Timeline time;
    private final List<Integer> ranks;
    private final Consumer<Input> coordinator;
    private final List<Input> said = new ArrayList<>();
    private final Set<Integer> dead = new HashSet<>();

    private Message.@Nullable Start current;
    private boolean stopping;
    private boolean failing;
    private long frozenUntil;
    /** Messages keep their order, so one that is late holds up those behind it. */
    private long lineFreeAt;

    FakeBlock(Schedule schedule, Timeline time, BlockPlan plan, Consumer<Input> coordinator) {
        this.schedule = schedule;
        this.time = time;
        this.ranks = plan.ranks();
        this.coordinator = coordinator;
    }

    void receive(Message message) {
        later(1, () -> {
            if (message instanceof Message.Start start) {
                Auditor.require(
                        current == null,
                        "a busy block was sent another trial",
                        start.attempt().trial());
                start(start);
            } else if (message instanceof Message.Stop stop
                    && current != null
                    && current.run() <= stop.run()
                    && !stopping) {
                stopping = true;
                Message.Start stopped = current;
                later(schedule.random.nextInt(300), () -> finish(stopped, Outcome.stopped(), 0.1));
            }
        });
    }

    void heartbeat() {
        if (time.now() >= frozenUntil) {
            ranks.stream()
                    .filter(rank -> !dead.contains(rank))
                    .forEach(rank -> deliver(new Input.Received(rank, new Message.Heartbeat()), 0));
        }
    }

    /** Says whether the fault could happen just now. */
    boolean suffer(Fault fault) {
        SplittableRandom random = schedule.random;
        Message.Start run = current;
        switch (fault) {
            case DEAD_RANK -> dead.add(ranks.get(random.nextInt(ranks.size())));
            case FROZEN_RANK -> frozenUntil = time.now() + random.nextLong(3 * Schedule.HEARTBEAT_TIMEOUT);
            case LATE_MESSAGES ->
                lineFreeAt = Math.max(lineFreeAt, time.now() + random.nextLong(2 * Schedule.HEARTBEAT_TIMEOUT));
            case FAILING_BLOCK -> failing = true;
            case REPEATED_MESSAGE -> {
                said.stream().skip(random.nextInt(said.size() + 1) / 2).forEach(coordinator);
                return !said.isEmpty();
            }
            case STUCK_TRIAL, FOREIGN_SIGNAL -> {
                if (run == null || stopping) {
                    return false;
                }
                schedule.auditor.failed(run.attempt().trial());
                stopping = true;
                if (fault == Fault.FOREIGN_SIGNAL) {
                    finish(run, Outcome.signalled("killed"), 0.1);
                } else {
                    say(new Message.Result(run.run(), Outcome.failed("timeout"), 1, null, true));
                    later(random.nextLong(10_000), () -> {
                        current = null;
                        say(new Message.Free(run.run()));
                    });
                }
            }
            default -> throw new IllegalArgumentException(fault + " does not happen to a block");
        }
        return true;
    }

    /** With rank 0 gone, the running trial may still finish and save its result. */
    void outliveCoordinator() {
        if (current != null
                && !stopping
                && !failing
                && dead.isEmpty()
                && schedule.succeeds(current.attempt())
                && schedule.random.nextBoolean()) {
            complete(current.attempt(), 2);
        }
    }

    private void start(Message.Start start) {
        current = start;
        stopping = false;
        Attempt attempt = start.attempt();
        if (schedule.killsRank(attempt)) {
            dead.add(ranks.get(0));
            return;
        }
        long length = failing ? 5 : schedule.random.nextLong(200, 3000);
        for (int index = 1; schedule.pruning && !failing && index <= REPORTS; index++) {
            Message report = new Message.Report(
                    start.run(), index, StepReport.only(index, Schedule.loss(attempt) + 1.0 / index));
            later(length * index / (REPORTS + 1), () -> whileRunning(start, () -> say(report)));
        }
        later(
                length,
                () -> whileRunning(start, () -> {
                    if (failing || !schedule.succeeds(attempt)) {
                        schedule.auditor.failed(attempt.trial());
                        finish(start, Outcome.failed("it crashed"), length / 1e3);
                    } else {
                        finish(start, Outcome.of(complete(attempt, length / 1e3), Map.of(), null), length / 1e3);
                    }
                }));
    }

    private void whileRunning(Message.Start start, Runnable action) {
        if (start.equals(current) && !stopping && dead.isEmpty()) {
            action.run();
        }
    }

    /** No two attempts give one value, so the auditor can tell whose result was kept. */
    private double complete(Attempt attempt, double seconds) {
        double value = Schedule.loss(attempt) + schedule.random.nextDouble(1e-6);
        schedule.auditor.produced(attempt.trial(), value);
        if (seconds >= 1) {
            schedule.auditor.save(
                    attempt.trial(),
                    new SavedResult(
                            SavedResult.FORMAT, attempt.params(), value, Map.of(), List.of(), seconds, null, null));
        }
        return value;
    }

    private void finish(Message.Start start, Outcome outcome, double seconds) {
        boolean stuck = !dead.isEmpty();
        current = stuck ? current : null;
        say(new Message.Result(start.run(), outcome, seconds, null, stuck));
    }

    private void say(Message message) {
        Input input = new Input.Received(ranks.get(0), message);
        if (!dead.contains(ranks.get(0))) {
            deliver(input, 1 + schedule.random.nextInt(3));
        }
    }

    private void deliver(Input input, long latency) {
        lineFreeAt = Math.max(lineFreeAt, time.now() + latency);
        time.after(lineFreeAt - time.now(), () -> {
            if (!(((Input.Received) input).message() instanceof Message.Heartbeat)) {
                said.add(input);
            }
            coordinator.accept(input);
        });
    }

    /** A frozen block does nothing until it wakes, and then everything in the old order. */
    private void later(long delay, Runnable action) {
        time.after(delay, () -> {
            if (time.now() < frozenUntil) {
                later(frozenUntil - time.now(), action);
            } else if (!dead.contains(ranks.get(0))) {
                action.run();
            }
        });
    }
}
