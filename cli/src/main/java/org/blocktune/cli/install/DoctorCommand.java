package org.blocktune.cli.install;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.blocktune.cli.launch.JobRequest;
import org.blocktune.cli.launch.MpiLauncher;
import org.blocktune.cli.launch.MpiRank;
import org.blocktune.cli.launch.SupervisedJob;
import org.blocktune.model.BadInputException;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.transport.message.GpuInventory;
import org.blocktune.transport.message.Machine;
import org.blocktune.worker.machine.Machines;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Reports on this host, and exits 0 whatever it finds, since no part is needed by every sweep. With --ranks, checks a real job. */
@Command(name = "doctor", description = "Shows what was found (Java, MPI, GPUs) and how to fix what was not.")
public final class DoctorCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(
            names = "--ranks",
            paramLabel = "N|auto",
            description = "Start an MPI job, and show each rank's host, cores, GPUs and library.")
    private @Nullable String ranks;

    @Override
    public Integer call() throws InterruptedException {
        if (ranks != null) {
            return checkJob(ranks);
        }
        line("ok", "Blocktune", spec.version()[0].replace("blocktune ", "") + " in " + Installation.home());
        line("ok", "Java", System.getProperty("java.version") + " in " + System.getProperty("java.home"));
        mpi();
        gpus(Machines.probe(true));
        Installation.onPath("setsid")
                .ifPresentOrElse(
                        found -> line("ok", "setsid", found.toString()),
                        () -> line("missing", "setsid", "Trials that are commands need it. Install util-linux."));
        return 0;
    }

    private static int checkJob(String count) throws InterruptedException {
        JobRequest.checkRanks(count);
        if (MpiRank.detect().isPresent()) {
            throw new BadInputException(
                    "mpirun or srun has started the ranks already; drop --ranks, or drop the launcher");
        }
        int status = new SupervisedJob(
                        new JobRequest(count, null, 1, Duration.ofSeconds(40), List.of("doctor"), List.of("doctor")))
                .run();
        return status == SupervisedJob.STOPPED_EARLY ? 1 : status;
    }

    private void mpi() {
        report("launcher", () -> MpiLauncher.find().describe());
        report("MPI", () -> MpiRank.provider().describe() + "\nTo try a job: blocktune doctor --ranks 3");
    }

    private void report(String subject, Supplier<String> description) {
        try {
            line("ok", subject, description.get());
        } catch (BadInputException e) {
            line("missing", subject, String.valueOf(e.getMessage()));
        }
    }

    private void gpus(Machine machine) {
        GpuInventory gpus = machine.gpus().usable(null);
        if (!gpus.ids().isEmpty()) {
            line("ok", "GPUs", gpus.ids().size() + " on " + machine.host() + ": " + String.join(", ", gpus.ids()));
        } else if (gpus.problem() == null) {
            line(
                    "none",
                    "GPUs",
                    "on " + machine.host() + ", so trials here run on CPUs. On a cluster, ask inside a job.");
        }
        if (gpus.problem() != null) {
            boolean failed = gpus.status() == GpuInventory.Status.FAILED;
            line(
                    "warning",
                    "GPUs",
                    gpus.problem() + (failed ? "\nThis host takes no trials, unless gpus_per_rank is 0." : ""));
        }
    }

    private void line(String status, String subject, String detail) {
        String head = "%-8s %-10s ".formatted(status, subject);
        spec.commandLine()
                .getOut()
                .println(head + TerminalEscaper.text(detail).replace("\n", "\n" + " ".repeat(head.length())));
    }
}
