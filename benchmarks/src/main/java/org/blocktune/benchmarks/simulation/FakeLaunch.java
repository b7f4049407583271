package org.blocktune.benchmarks.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.blocktune.coordinator.core.Core;
import org.blocktune.coordinator.core.CoreSettings;
import org.blocktune.coordinator.core.Decision;
import org.blocktune.coordinator.core.Input;
import org.blocktune.coordinator.core.OptimizerDriver;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.transport.message.BlockPlan;
import org.jspecify.annotations.Nullable;

/** One launch of the real core, in place of the coordinator's loop: it journals, then acts, and may crash in between. */
final class FakeLaunch {
    private static final long TICK = Schedule.HEARTBEAT_TIMEOUT / 5;
    /** Far more virtual time than any launch needs. */
    private static final long HUNG = 3_600_000;

    private final Schedule schedule;
    private final SplittableRandom random;
    private final Timeline time;
    private final SweepState live;
    private final Core core;
    private final OptimizerDriver optimizerDriver;
    private final Map<Integer, FakeBlock> blockOfLeader = new HashMap<>();
    private final List<FakeBlock> blocks = new ArrayList<>();
    private List<Input> inbox = new ArrayList<>();
    private @Nullable Fault crash;
    private @Nullable StopReason reason;
    private boolean over;

    FakeLaunch(Schedule schedule, CoreSettings settings, long start) {
        this.schedule = schedule;
        random = schedule.random;
        time = new Timeline(start);
        live = schedule.disk.reopen();
        schedule.auditor.launched(schedule.disk.durable());
        core = new Core(settings, live, start);
        optimizerDriver = new OptimizerDriver(schedule::optimizer, () -> 0);
        for (BlockPlan plan : settings.blocks()) {
            FakeBlock block = new FakeBlock(schedule, time, plan, this::post);
            blocks.add(block);
            blockOfLeader.put(plan.leader(), block);
        }
    }

    /** Runs until it stops, or crashes, which gives no reason. */
    Optional<StopReason> run(List<Fault> faults) {
        faults.forEach(fault -> time.after(random.nextLong(random.nextBoolean() ? 1500 : 8000), () -> inject(fault)));
        time.after(HUNG, () -> Auditor.require(false, "the sweep hangs", -1));
        time.after(
                0,
                () -> time.every(TICK, () -> {
                    blocks.forEach(FakeBlock::heartbeat);
                    time.after(0, this::step);
                }));
        time.runUntil(() -> over);
        blocks.forEach(FakeBlock::outliveCoordinator);
        return Optional.ofNullable(reason);
    }

    long now() {
        return time.now();
    }

    private void inject(Fault fault) {
        switch (fault) {
            case CRASH_BEFORE_WRITE, TORN_WRITE, CRASH_AFTER_WRITE -> crash = fault;
            case HALT, DRAIN -> {
                schedule.happened(fault, time.now());
                post(fault == Fault.HALT ? new Input.Halt() : new Input.Drain());
            }
            default -> {
                if (blocks.get(random.nextInt(blocks.size())).suffer(fault)) {
                    schedule.happened(fault, time.now());
                }
            }
        }
    }

    private void post(Input input) {
        if (inbox.isEmpty()) {
            time.after(
                    random.nextInt(8) == 0 ? random.nextInt(200) : 0,
                    this::step); // A slow disk makes for large batches.
        }
        inbox.add(input);
    }

    private void step() {
        List<Input> inputs = inbox;
        inbox = new ArrayList<>();
        List<Decision> decisions = core.step(inputs, time.now());
        schedule.trace(time.now(), inputs, decisions);
        List<Event> events = Decision.events(decisions);
        if (crash != null && !events.isEmpty()) {
            crash(crash, events, decisions);
            return;
        }
        if (!events.isEmpty()) {
            schedule.disk.append(events);
        }
        decisions.forEach(this::carryOut);
        if (!events.isEmpty()) {
            schedule.auditor.stepped(live, schedule.disk.durable());
        }
    }

    private void crash(Fault fault, List<Event> events, List<Decision> decisions) {
        schedule.happened(fault, time.now());
        if (fault == Fault.TORN_WRITE) {
            schedule.disk.tear(events, random);
        } else if (fault == Fault.CRASH_AFTER_WRITE) {
            schedule.disk.append(events);
            decisions.subList(0, random.nextInt(decisions.size() + 1)).forEach(this::carryOut);
        }
        over = true;
    }

    private void carryOut(Decision decision) {
        schedule.auditor.carriedOut(decision, schedule.disk.durable());
        if (decision instanceof Decision.Send send && blockOfLeader.get(send.to()) != null) {
            blockOfLeader.get(send.to()).receive(send.message());
        } else if (decision instanceof Decision.OptimizerCommand command) {
            optimizerDriver
                    .execute(command)
                    .ifPresent(answer ->
                            time.after(random.nextInt(random.nextInt(4) == 0 ? 1000 : 20), () -> post(answer)));
        } else if (decision instanceof Decision.Look look) {
            post(new Input.Found(look.trial(), schedule.auditor.saved(look.trial())));
        } else if (decision instanceof Decision.End end) {
            reason = end.reason();
            over = true;
        }
    }
}
