package org.blocktune.cli.launch;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.ToIntFunction;
import org.blocktune.coordinator.WorkerConnections;
import org.blocktune.model.BadInputException;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.host.ThisHost;
import org.blocktune.transport.Transport;
import org.blocktune.transport.TransportProvider;
import org.blocktune.transport.launcher.LaunchedRank;
import org.blocktune.worker.java.TrialLog;
import org.blocktune.worker.loop.Worker;
import org.blocktune.worker.machine.Machines;

/** This process as a rank that a launcher started. Only rank 0 reads the command line, so each error is printed once. */
public final class MpiRank {
    /** If rank 0 has the same trouble as a worker, it says so, and has ended the job within this time. */
    private static final Duration WAIT_FOR_RANK_ZERO = Duration.ofSeconds(10);

    private final LaunchedRank launched;
    private final TransportProvider provider = provider();

    private MpiRank(LaunchedRank launched) {
        this.launched = launched;
    }

    /** Empty unless a launcher started this process. */
    public static Optional<MpiRank> detect() {
        return LaunchedRank.of(System.getenv()).map(MpiRank::new);
    }

    public static TransportProvider provider() {
        return ServiceLoader.load(TransportProvider.class).findFirst().orElseThrow();
    }

    /** Plays this rank's part, and gives its exit status. {@code command} runs the command line, on rank 0. */
    public int run(List<String> args, ToIntFunction<Site> command) {
        boolean doctor = args.equals(List.of("doctor"));
        if (!doctor && (args.isEmpty() || !List.of("run", "resume").contains(args.get(0)))) {
            return launched.rank() == 0 ? command.applyAsInt(Optional::empty) : 0;
        }
        Signals signals = Signals.catchAll();
        Optional<SupervisorLink> link = launched.rank() == 0 ? SupervisorLink.hold(signals) : Optional.empty();
        int status;
        try {
            Transport transport = provider.open();
            signals.install();
            link.ifPresent(SupervisorLink::joined);
            if (doctor) {
                status = JobCheck.run(transport, provider.describe(), System.out);
            } else {
                status =
                        launched.rank() == 0 ? coordinate(transport, signals, link, command) : work(transport, signals);
            }
        } catch (BadInputException e) {
            status = refuse(e, signals);
        }
        // A supervisor returns the status itself, and any but 0 would only make mpirun print a page about it.
        return report(status, link, signals) ? 0 : status;
    }

    /** Says whether a supervisor has the status. */
    private static boolean report(int status, Optional<SupervisorLink> link, Signals signals) {
        return link.isPresent()
                && link.get().exit(status, status == SupervisedJob.STOPPED_EARLY && signals.halt.isDone());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action only prints a line.
    private int coordinate(
            Transport transport, Signals signals, Optional<SupervisorLink> link, ToIntFunction<Site> command) {
        try (WorkerConnections connections = new WorkerConnections(transport)) {
            link.ifPresent(held -> connections.begun().thenAccept(held::begun));
            signals.forward(connections::drain, connections::halt);
            int status = command.applyAsInt(() -> Optional.of(new Site.MpiJob(connections, provider.describe())));
            report(
                    status, link,
                    signals); // Already now, since Hydra may kill this rank as soon as a worker has exited.
            return status;
        }
    }

    private static int work(Transport transport, Signals signals) {
        TrialLog.captureStandardStreams();
        Worker worker = new Worker(transport, Machines::probe);
        signals.forward(() -> {}, worker::leave);
        worker.run();
        return 0;
    }

    private int refuse(BadInputException problem, Signals signals) {
        if (launched.rank() > 0) {
            signals.awaitHalt(WAIT_FOR_RANK_ZERO);
            if (signals.halt.isDone()) {
                return 0;
            }
        }
        String where = launched.rank() == 0 ? "" : "rank " + launched.rank() + " on " + ThisHost.name() + ": ";
        System.err.println(TerminalEscaper.text("blocktune: " + where + problem.getMessage()));
        if (SupervisorLink.isHeld()) {
            new SupervisorLink().exit(2, false);
        } else {
            provider.abort(2);
        }
        return 2;
    }
}
