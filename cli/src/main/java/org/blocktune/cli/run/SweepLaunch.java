package org.blocktune.cli.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.blocktune.cli.launch.JobRequest;
import org.blocktune.cli.launch.Signals;
import org.blocktune.cli.launch.Site;
import org.blocktune.cli.launch.SupervisedJob;
import org.blocktune.cli.launch.SupervisorLink;
import org.blocktune.cli.progress.Progress;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.coordinator.Coordinator;
import org.blocktune.coordinator.LaunchRequest;
import org.blocktune.coordinator.SweepListener;
import org.blocktune.coordinator.WorkerConnections;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.Threads;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.storage.StoredSweep;
import org.blocktune.storage.file.JsonFile;
import org.blocktune.transport.Transport;
import org.blocktune.transport.local.LocalTransport;
import org.blocktune.transport.message.Machine;
import org.blocktune.worker.command.CommandCheck;
import org.blocktune.worker.command.PinnedVariables;
import org.blocktune.worker.java.TrialLog;
import org.blocktune.worker.loop.Worker;
import org.blocktune.worker.machine.Machines;

/** One {@code run} or {@code resume}, from its checked sweep to its exit status. */
final class SweepLaunch {
    private final SweepFile file;
    private final LaunchOptions options;
    private final LaunchRequest request;
    private final List<String> warnings;

    SweepLaunch(
            SweepFile file,
            LaunchOptions options,
            Path directory,
            StoredSweep stored,
            boolean fresh,
            List<String> warnings) {
        this.file = file;
        this.options = options;
        this.warnings =
                Stream.concat(warnings.stream(), file.warnings().stream()).toList();
        LaunchOptions.refuse(
                Files.exists(directory) && !Files.isDirectory(directory),
                directory + " is a file, and the sweep needs a directory there; give another --out");

        Optional<ObjectiveSpec.Command> command = Optional.ofNullable(
                        file.sweep().objective())
                .filter(ObjectiveSpec.Command.class::isInstance)
                .map(ObjectiveSpec.Command.class::cast);
        request = new LaunchRequest(
                file.sweep(),
                file.space()::contains,
                directory,
                stored,
                options.blocks,
                fresh,
                options.acceptChanges,
                Deadline.of(file.sweep().timeLimit(), System.getenv()),
                command.map(PinnedVariables::of).orElse(List.of()),
                command.map(CommandCheck::variables).orElse(Map.of()));
        if (stored.state().definition().isEmpty()) {
            file.checkRunnable(true);
        } else {
            file.checkObjective(stored.state().trials().isEmpty());
            if (request.readsWarmStart()) {
                file.warmStart();
            }
        }
    }

    int run(Site site) throws InterruptedException {
        Optional<Site.MpiJob> job = site.mpiJob();
        if (job.isPresent()) {
            LaunchOptions.refuse(
                    options.local != null || (options.ranks != null && !SupervisorLink.isHeld()),
                    "mpirun or srun has started the ranks already; drop --ranks and --local, or drop the launcher");
            System.out.println(TerminalEscaper.text("MPI: " + job.get().library()));
            // mpirun gives every rank a terminal, so it is mpirun's own output that tells.
            return coordinate(job.get().connections(), ProcessHandle.current().parent());
        }
        if (options.ranks != null) {
            return new SupervisedJob(jobOf(options.ranks)).run();
        }
        return runLocally(
                options.local != null
                        ? jobOf(options.local).localWorkers()
                        : Objects.requireNonNullElse(options.blocks, 1)
                                * request.knownBlockSize().orElse(1));
    }

    private JobRequest jobOf(String count) {
        return new JobRequest(
                count,
                file.sweep().gpusPerRank(),
                request.knownBlockSize().orElse(1),
                file.sweep().heartbeatTimeout(),
                options.arguments(),
                List.of("resume", "--", request.directory().toString()));
    }

    private int runLocally(int workers) throws InterruptedException {
        List<Transport> ranks = LocalTransport.create(workers + 1);
        Map<Boolean, Machine> machine = new ConcurrentHashMap<>();
        TrialLog.captureStandardStreams();
        List<Thread> threads = ranks.stream()
                .skip(1)
                .map(rank -> Threads.start(
                        "rank-" + rank.rank(),
                        new Worker(rank, gpus -> machine.computeIfAbsent(gpus, Machines::probe))::run))
                .toList();
        Thread exitGuard = new Thread(SweepLaunch::refuseEarlyExit, "exit-guard");
        Runtime.getRuntime().addShutdownHook(exitGuard);
        try (WorkerConnections connections = new WorkerConnections(ranks.get(0))) {
            Signals.catchAll().forward(connections::drain, connections::halt);
            return coordinate(connections, Optional.of(ProcessHandle.current()));
        } finally {
            for (Thread thread : threads) {
                thread.join();
            }
            Runtime.getRuntime().removeShutdownHook(exitGuard);
        }
    }

    /** For the calls that the objective's class loader cannot turn into a failure: those by reflection, or from native code. */
    private static void refuseEarlyExit() {
        System.err.println(
                "blocktune: a trial has ended the JVM that the sweep runs in. Every finished trial is safe. Let the trial return or throw in place of System.exit, then run the same command to go on.");
        Runtime.getRuntime().halt(1);
    }

    private int coordinate(WorkerConnections connections, Optional<ProcessHandle> printer) throws InterruptedException {
        Optional<Terminal> terminal = printer.flatMap(Terminal::of);
        Map<String, String> env = new HashMap<>(System.getenv());
        terminal.flatMap(Terminal::columns).ifPresent(columns -> env.putIfAbsent("COLUMNS", columns));
        SweepListener listener = Progress.listener(
                System.out,
                System.err,
                terminal.isPresent(),
                env,
                file.sweep(),
                file.plannedTrials(),
                request.directory());
        warnings.forEach(listener::warned);
        try {
            History history = new Coordinator(request, connections, listener).run();
            StopReason reason = Objects.requireNonNull(history.stopReason());
            if (reason.early()) {
                return SupervisedJob.STOPPED_EARLY;
            }
            return reason.needsFix() || history.best().isEmpty() ? 1 : 0;
        } catch (IOException e) {
            System.err.println(
                    TerminalEscaper.text("blocktune: cannot write to " + request.directory() + ": " + JsonFile.reason(e)
                            + ". The sweep has stopped, and every result printed so far is safe. Fix the disk, then run the same command to go on."
                            + LargestFiles.in(request.directory())));
            return 1;
        }
    }
}
