package org.blocktune.cli.install;

import java.util.Optional;
import java.util.concurrent.Callable;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.transport.TerminalEscaper;
import org.blocktune.transport.message.Machine;
import org.blocktune.worker.machine.Machines;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Reports on this host. It exits 0 whatever it finds, since some sweep runs without each of these things. */
@Command(name = "doctor", description = "Shows what was found (Java, Open MPI, GPUs) and how to mend what was not.")
public final class DoctorCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        line("ok", "Blocktune", spec.version()[0].replace("blocktune ", "") + " in " + Installation.home());
        line("ok", "Java", System.getProperty("java.version") + " in " + System.getProperty("java.home"));
        mpi();
        gpus(Machines.probe(true));
        Optimizers.nativeBlasProblem()
                .ifPresentOrElse(
                        problem -> line(
                                "warning",
                                "BLAS",
                                "did not load, so the Bayesian optimizer is slower: " + problem + "\n"
                                        + "It needs Linux on x86-64, and a folder that it can unpack to and run from:\n"
                                        + "export BLOCKTUNE_JAVA_OPTS=-Dorg.bytedeco.javacpp.cachedir=FOLDER"),
                        () -> line("ok", "BLAS", "native OpenBLAS"));
        Installation.onPath("setsid")
                .ifPresentOrElse(
                        found -> line("ok", "setsid", found.toString()),
                        () -> line("missing", "setsid", "Trials that are commands need it. Install util-linux."));
        return 0;
    }

    private void mpi() {
        Optional<OpenMpi> found = OpenMpi.find();
        if (found.isEmpty()) {
            line("missing", "Open MPI", OpenMpi.absence() + "\n" + OpenMpi.WITHOUT);
            return;
        }
        OpenMpi mpi = found.get();
        boolean supported = mpi.version().matches("(4\\.1|5\\.0)(\\..*)?");
        line(
                supported ? "ok" : "warning",
                "Open MPI",
                mpi.version() + " at " + mpi.mpirun() + (supported ? "" : "\nBlocktune is made for 4.1 to 5.0."));
        mpi.bindingsProblem()
                .ifPresentOrElse(
                        problem -> line("missing", "bindings", problem + "\n" + OpenMpi.WITHOUT),
                        () -> line(
                                "ok",
                                "bindings",
                                Installation.mpiJar().orElseThrow().toString()));
    }

    private void gpus(Machine machine) {
        if (machine.gpuProblem() != null) {
            line("warning", "GPUs", machine.gpuProblem() + "\nMend the driver, or list them in CUDA_VISIBLE_DEVICES.");
        } else if (machine.gpus().isEmpty()) {
            line(
                    "none",
                    "GPUs",
                    "on " + machine.host() + ", so trials here run on CPUs. On a cluster, ask inside a job.");
        } else {
            line(
                    "ok",
                    "GPUs",
                    machine.gpus().size() + " on " + machine.host() + ": " + String.join(", ", machine.gpus()));
        }
    }

    private void line(String verdict, String subject, String detail) {
        String head = "%-8s %-10s ".formatted(verdict, subject);
        spec.commandLine()
                .getOut()
                .println(head + TerminalEscaper.text(detail).replace("\n", "\n" + " ".repeat(head.length())));
    }
}
