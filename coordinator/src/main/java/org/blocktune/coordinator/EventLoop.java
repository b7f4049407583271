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
import org.blocktune.coordinator.core.CoreSettings;
import org.blocktune.coordinator.core.Decision;
import org.blocktune.coordinator.core.Input;
import org.blocktune.coordinator.core.OptimizerDriver;
import org.blocktune.model.Threads;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.storage.SweepDirectory;
import org.blocktune.storage.SweepLog;
import org.blocktune.storage.file.SavedResultFile;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Job;
import org.blocktune.transport.message.Message;

/**
 * The I/O around the {@link Core}. Each turn takes all that has happened, journals what the core makes of it with one
 * sync, and only then acts. The optimizer has a thread of its own.
 */
final class EventLoop {
    private static final long PROGRESS_EVERY = 200;

    private final SweepDirectory directory;
    private final SweepLog log;
    private final WorkerConnections connections;
    private final SweepListener listener;
    private final OptimizerDriver optimizerDriver;
    private final ExecutorService optimizerThread = Executors.newSingleThreadExecutor(Threads.named("optimizer"));
    /** The wall clock is read once, so that an adjustment of it cannot look like a silent rank. */
    private final long epoch = System.currentTimeMillis() - System.nanoTime() / 1_000_000;

    private final CoreSettings settings;
    private boolean ended;

    EventLoop(
            CoreSettings settings,
            SweepDirectory directory,
            SweepLog log,
            WorkerConnections connections,
            SweepListener listener,
            OptimizerDriver optimizerDriver) {
        this.directory = directory;
        this.log = log;
        this.settings = settings;
        this.connections = connections;
        this.listener = listener;
        this.optimizerDriver = optimizerDriver;
    }

    History run(Job job) throws IOException, InterruptedException {
        try {
            Core core = new Core(settings, directory.stored().state(), now());
            setUp(settings.blocks(), job);
            listener.launched(progress(core), settings.definition().blockSize());
            long progressed = now();
            // A signal that came during the set-up is in the first turn, so no trial starts after it.
            for (List<Input> inputs = connections.take(0); turn(core, inputs); inputs = connections.take(50)) {
                directory.publishSoon();
                if (now() - progressed >= PROGRESS_EVERY) {
                    progressed = now();
                    listener.progressed(progress(core));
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
        IntStream.rangeClosed(1, connections.workers())
                .forEach(rank -> connections.send(rank, new Message.Setup(job, blockOfRank.get(rank))));
    }

    /** Says whether the sweep goes on. */
    private boolean turn(Core core, List<Input> inputs) throws IOException {
        List<Decision> decisions = core.step(inputs, now());
        directory.append(Decision.events(decisions));
        connections.markBegun();
        // Messages first: a block should not wait while lines are printed.
        for (Decision decision : decisions) {
            if (decision instanceof Decision.Send send) {
                connections.send(send.to(), send.message());
            }
        }
        List<Decision.OptimizerCommand> commands = new ArrayList<>();
        for (Decision decision : decisions) {
            if (decision instanceof Decision.OptimizerCommand command) {
                commands.add(command);
            }
        }
        if (!commands.isEmpty()) {
            optimizerThread.execute(connections.guarded(() ->
                    commands.forEach(command -> optimizerDriver.execute(command).ifPresent(connections::put))));
        }
        decisions.forEach(decision -> carryOut(decision, core));
        return !ended;
    }

    private void carryOut(Decision decision, Core core) {
        if (decision instanceof Decision.Look look) {
            connections.put(new Input.Found(
                    look.trial(),
                    SavedResultFile.of(directory.stored().state().trial(look.trial()), directory.path())
                            .orElse(null)));
        } else if (decision instanceof Decision.Announce announce) {
            TrialRecord trial = announce.trial();
            log.info("trial " + trial.id() + " " + trial.state().word() + " on block " + trial.block() + ": "
                    + (trial.error() == null ? trial.value() : trial.error()));
            listener.finished(trial, announce.line(), progress(core));
        } else if (decision instanceof Decision.Warn warn) {
            log.warn(warn.message());
            listener.warned(warn.message());
        } else if (decision instanceof Decision.End end) {
            ended = true;
            log.info("stopped: " + end.reason().word());
            if (!end.orderly()) {
                connections.lostRanks();
            }
        }
    }

    private SweepListener.Progress progress(Core core) {
        SweepState state = directory.stored().state();
        return new SweepListener.Progress(
                state.finished(),
                settings.budget(),
                core.running(),
                settings.blocks().size(),
                state.best());
    }
}
