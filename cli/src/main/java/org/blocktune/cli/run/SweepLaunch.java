package org.blocktune.cli.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.blocktune.cli.console.ConsoleListener;
import org.blocktune.cli.launch.LaunchContext;
import org.blocktune.cli.launch.LocalJob;
import org.blocktune.cli.launch.SupervisedJob;
import org.blocktune.cli.launch.SupervisorLink;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.coordinator.Coordinator;
import org.blocktune.coordinator.LaunchRequest;
import org.blocktune.coordinator.SweepListener;
import org.blocktune.coordinator.WorkerConnections;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.storage.StoredSweep;
import org.blocktune.storage.file.JsonFile;
import org.blocktune.worker.command.CommandCheck;
import org.blocktune.worker.command.PinnedVariables;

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
        this.warnings = Stream.concat(warnings.stream(), file.checks().warnings().stream())
                .toList();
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
            file.checks().checkRunnable(true);
        } else {
            file.checks().checkObjective(stored.state().trials().isEmpty());
            if (request.readsWarmStart()) {
                file.checks().warmStart();
            }
        }
    }

    int run(LaunchContext context) throws InterruptedException {
        Optional<LaunchContext.MpiJob> job = context.mpiJob();
        if (job.isPresent()) {
            LaunchOptions.refuse(
                    options.local != null || (options.ranks != null && !SupervisorLink.isSupervised()),
                    "mpirun or srun has started the ranks already; drop --ranks and --local, or drop the launcher");
            System.out.println(TerminalEscaper.text("MPI: " + job.get().library()));
            return coordinate(job.get().connections(), true);
        }
        int blockSize = request.knownBlockSize().orElse(1);
        int workers = options.local != null
                ? LocalJob.workers(options.local, file.sweep().gpusPerRank(), blockSize)
                : Objects.requireNonNullElse(options.blocks, 1) * blockSize;
        return LocalJob.run(workers, connections -> coordinate(connections, false));
    }

    private int coordinate(WorkerConnections connections, boolean underMpi) throws InterruptedException {
        SweepListener listener = ConsoleListener.open(file.sweep(), file.plan(), request.directory(), underMpi);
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
