package org.blocktune.coordinator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.blocktune.coordinator.core.Settings;
import org.blocktune.coordinator.core.Tutor;
import org.blocktune.coordinator.history.History;
import org.blocktune.coordinator.history.HistoryJson;
import org.blocktune.coordinator.ledger.Definition;
import org.blocktune.coordinator.ledger.Evidence;
import org.blocktune.coordinator.placement.Pins;
import org.blocktune.coordinator.placement.Placement;
import org.blocktune.coordinator.store.StoredSweep;
import org.blocktune.coordinator.store.SweepDirectory;
import org.blocktune.coordinator.store.SweepLog;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.transport.FileAccess;
import org.blocktune.transport.message.BlockPlan;
import org.blocktune.transport.message.Job;
import org.jspecify.annotations.Nullable;

/** Prepares a launch: forms the blocks, claims the directory, and hands over to the {@link Loop}. */
public final class Coordinator {
    /** A JVM on a busy node may be slow to start, whatever the heartbeat's timeout. */
    private static final Duration LEAST_SURVEY_PATIENCE = Duration.ofSeconds(30);
    /** The workers that did answer give up 10 minutes after their start, and the directory is yet to be claimed. */
    private static final Duration MOST_SURVEY_PATIENCE = Duration.ofMinutes(5);

    private final Request request;
    private final Sweep sweep;
    private final Switchboard switchboard;
    private final Listener listener;

    public Coordinator(Request request, Switchboard switchboard, Listener listener) {
        this.request = request;
        this.sweep = request.sweep();
        this.switchboard = switchboard;
        this.listener = listener;
    }

    /**
     * Runs the launch to its end.
     *
     * @throws BadInputException before any trial
     * @throws IOException if the disk fails
     */
    public History run() throws IOException, InterruptedException {
        int blockSize = request.blockSize(switchboard.workers());
        request.definition(blockSize, request.stored().ledger()); // Refuses before anything on disk changes.
        List<Evidence> evidence = request.newEvidence();
        List<BlockPlan> blocks = formBlocks(blockSize);
        Path path = request.directory();
        FileAccess access = request.access();
        if (request.fresh() && StoredSweep.existsIn(path)) {
            listener.warned("moved the earlier sweep to " + SweepDirectory.moveAside(path, listener::warned));
        }
        try (SweepDirectory directory = SweepDirectory.claim(path, request.stored(), access, listener::warned)) {
            Settings settings = settings(blocks, directory.stored(), evidence);
            List<Evidence> warm = evidence == null ? directory.stored().ledger().evidence() : evidence;
            Supplier<Optimizer> optimizer = () -> {
                Optimizer made = sweep.optimizer().get();
                warm.forEach(result -> made.observe(result.point(), result.value()));
                return made;
            };
            directory.renameOldTrialFolders(listener::warned);
            SweepLog log = directory.begin();

            return new Loop(directory, log, switchboard, listener, new Tutor(optimizer, System::nanoTime))
                    .run(settings, job(access));
        }
    }

    static Duration surveyPatience(Duration heartbeatTimeout) {
        Duration capped = Collections.min(List.of(heartbeatTimeout, MOST_SURVEY_PATIENCE));
        return Collections.max(List.of(capped, LEAST_SURVEY_PATIENCE));
    }

    private List<BlockPlan> formBlocks(int blockSize) throws InterruptedException {
        Duration patience = surveyPatience(sweep.heartbeatTimeout());
        var machines = switchboard.survey(
                !Double.valueOf(0).equals(sweep.gpusPerRank()) || Pins.chooseGpus(request.pins()), patience);
        if (machines.size() < switchboard.workers()) {
            listener.warned((switchboard.workers() - machines.size()) + " of the worker ranks did not answer within "
                    + patience.toSeconds() + " s, and are left out.");
        }
        Placement placement = Placement.of(machines, blockSize, sweep.gpusPerRank());
        Integer asked = request.blocks();
        if (asked != null
                && request.knownBlockSize().isEmpty()
                && placement.blocks().size() > asked) {
            listener.warned((machines.size() - asked * blockSize) + " worker ranks are left over, and stay idle: "
                    + asked + " blocks fit " + asked * blockSize + " or " + asked * (blockSize + 1)
                    + " worker ranks, and mpirun needs one more rank.");
            return Pins.apply(request.pins(), placement.blocks().subList(0, asked), machines);
        }
        placement.warnings().forEach(listener::warned);
        return Pins.apply(request.pins(), placement.blocks(), machines);
    }

    private Settings settings(List<BlockPlan> blocks, StoredSweep stored, @Nullable List<Evidence> evidence) {
        Definition definition = request.definition(blocks.get(0).members().size(), stored.ledger());
        return new Settings(
                definition,
                blocks,
                sweep.trials(),
                sweep.target(),
                request.deadline(),
                sweep.heartbeatTimeout().toMillis(),
                Settings.Prefetch.of(sweep),
                sweep.first(),
                request.fits(),
                sweep.pruner(),
                loaded(stored),
                evidence);
    }

    /** The history's {@code load}: like {@code save}, a path from the sweep's directory. */
    private @Nullable String loaded(StoredSweep stored) {
        return stored.ledger()
                .definition()
                .map(earlier -> {
                    Path snapshot = Files.isDirectory(stored.source())
                            ? stored.source().resolve(HistoryJson.snapshotName(earlier.label()))
                            : stored.source();
                    Path absolute = snapshot.toAbsolutePath().normalize();
                    return (request.directory().toAbsolutePath().normalize().equals(absolute.getParent())
                                    ? absolute.getFileName()
                                    : absolute)
                            .toString();
                })
                .orElse(null);
    }

    private Job job(FileAccess access) {
        Duration timeout = sweep.trialTimeout();
        return new Job(
                sweep.label(),
                Objects.requireNonNull(sweep.objective()),
                sweep.metric(),
                sweep.goal() == Goal.MAXIMIZE,
                sweep.parameters(),
                request.directory().toAbsolutePath().normalize().toString(),
                sweep.pruner() != null,
                timeout == null ? 0 : Math.max(1, timeout.toMillis()),
                sweep.heartbeatTimeout().toMillis(),
                sweep.folder().toString(),
                sweep.origin().secrets(),
                request.variables(),
                access);
    }
}
