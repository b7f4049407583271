package org.blocktune.coordinator;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.blocktune.coordinator.core.Core;
import org.blocktune.coordinator.core.Decision;
import org.blocktune.coordinator.core.Input;
import org.blocktune.coordinator.core.Settings;
import org.blocktune.coordinator.core.Tutor;
import org.blocktune.coordinator.history.History;
import org.blocktune.coordinator.history.TrialRecord;
import org.blocktune.coordinator.history.TrialState;
import org.blocktune.coordinator.ledger.Event;
import org.blocktune.coordinator.store.SweepDirectory;
import org.blocktune.coordinator.store.SweepLog;
import org.blocktune.transport.Threads;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Job;
import org.blocktune.transport.message.Json;
import org.blocktune.transport.message.Message;
import org.blocktune.transport.message.Readout;
import org.blocktune.transport.message.SavedResult;

/**
 * The I/O around the {@link Core}. Each turn takes all that has happened, journals what the core makes of it with one
 * sync, and only then acts. The optimizer has a thread of its own.
 */
final class Loop {
    private static final long PROGRESS_EVERY = 200;

    private final SweepDirectory directory;
    private final SweepLog log;
    private final Switchboard switchboard;
    private final Listener listener;
    private final Tutor tutor;
    private final ExecutorService optimizerThread = Executors.newSingleThreadExecutor(Threads.named("optimizer"));
    /** The wall clock is read once, so that an adjustment of it cannot look like a silent rank. */
    private final long epoch = System.currentTimeMillis() - System.nanoTime() / 1_000_000;

    private boolean ended;

    Loop(SweepDirectory directory, SweepLog log, Switchboard switchboard, Listener listener, Tutor tutor) {
        this.directory = directory;
        this.log = log;
        this.switchboard = switchboard;
        this.listener = listener;
        this.tutor = tutor;
    }

    History run(Settings settings, Job job) throws IOException, InterruptedException {
        try {
            Core core = new Core(settings, directory.stored().ledger(), now());
            setUp(settings.blocks(), job);
            listener.launched(core.progress(), settings.definition().blockSize());
            Json.rehearse(
                    new Event.Finished(0, 0, TrialState.COMPLETE, 0.5, Map.of("", 0.5), null, 0.5, 0, Readout.UNKNOWN));
            long progressed = now();
            // A signal that came during the set-up is in the first turn, so no trial starts after it.
            for (List<Input> inputs = switchboard.take(0); turn(core, inputs); inputs = switchboard.take(50)) {
                directory.publishSoon();
                if (now() - progressed >= PROGRESS_EVERY) {
                    progressed = now();
                    listener.progressed(core.progress());
                    log.flush();
                }
            }
            History history = directory.publish();
            listener.ended(history);
            return history;
        } catch (IOException e) {

            log.error("stopped: storage", e);
            directory.publishFailure(now());
            throw e;
        } catch (RuntimeException | Error e) {
            log.error("internal error", e);
            throw e;
        } finally {
            optimizerThread.shutdownNow();
        }
    }

    private long now() {
        return epoch + System.nanoTime() / 1_000_000;
    }

    private void setUp(List<BlockPlan> blocks, Job job) {
        Map<Integer, BlockPlan> blockOfRank = new HashMap<>();
        for (BlockPlan block : blocks) {
            block.ranks().forEach(rank -> blockOfRank.put(rank, block));
            log.info("block " + block.index() + ": " + block.members());
        }
        IntStream.rangeClosed(1, switchboard.workers())
                .forEach(rank -> switchboard.send(rank, new Message.Setup(job, blockOfRank.get(rank))));
    }

    /** Says whether the sweep goes on. */
    private boolean turn(Core core, List<Input> inputs) throws IOException {
        List<Decision> decisions = core.step(inputs, now());
        directory.append(Decision.events(decisions));
        switchboard.markBegun();
        // Messages first: a block should not wait while lines are printed.
        for (Decision decision : decisions) {
            if (decision instanceof Decision.Send send) {
                switchboard.send(send.to(), send.message());
            }
        }
        List<Decision.Lesson> lessons = new ArrayList<>();
        for (Decision decision : decisions) {
            if (decision instanceof Decision.Lesson lesson) {
                lessons.add(lesson);
            }
        }
        if (!lessons.isEmpty()) {
            optimizerThread.execute(switchboard.guarded(
                    () -> lessons.forEach(lesson -> tutor.teach(lesson).ifPresent(switchboard::put))));
        }
        decisions.forEach(decision -> carryOut(decision, core));
        return !ended;
    }

    private void carryOut(Decision decision, Core core) {
        if (decision instanceof Decision.Look look) {
            switchboard.put(new Input.Found(
                    look.trial(),
                    SavedResult.read(Job.trialDirectory(directory.path(), look.trial()))
                            .orElse(null)));
        } else if (decision instanceof Decision.Announce announce) {
            TrialRecord trial = announce.trial();
            log.info("trial " + trial.id() + " " + trial.state().word() + " on block " + trial.block() + ": "
                    + (trial.error() == null ? trial.value() : trial.error()));
            listener.finished(trial, announce.line(), core.progress());
        } else if (decision instanceof Decision.Warn warn) {
            log.warn(warn.message());
            listener.warned(warn.message());
        } else if (decision instanceof Decision.End end) {
            ended = true;
            log.info("stopped: " + end.reason().word());
            if (!end.orderly()) {
                switchboard.lostRanks();
            }
        }
    }
}
