package org.blocktune.cli.inspect;

import java.io.IOException;
import java.io.PrintWriter;
import java.net.BindException;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.blocktune.model.BadInputException;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.host.ThisHost;
import org.blocktune.report.dashboard.Dashboard;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code blocktune dashboard}. */
@Command(
        name = "dashboard",
        description = "Serves the report live, with each trial's log, on this machine's loopback address.")
public final class DashboardCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private SweepArgument sweep = new SweepArgument();

    @Option(names = "--port", paramLabel = "N", description = "The port to listen on. Default: any that is free.")
    private int port;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (port < 0 || port > 65535) {
            throw new BadInputException("--port is " + port + ". Give one from 1 to 65535, or leave it out.");
        }
        try (Dashboard dashboard =
                Dashboard.start(sweep.path(), SweepViews::open, view -> LogSecrets.of(view)::redact, port)) {
            PrintWriter out = spec.commandLine().getOut();
            out.print(TerminalEscaper.text("""
                    Open %s
                    From another machine, first run this there, and then open the same address:
                      ssh -N -L %d:127.0.0.1:%d %s@%s
                    If that machine reaches this one only through a login node, add -J LOGIN_NODE.
                    Anyone here who has the address can read the sweep. Ctrl-C stops the dashboard, not the sweep.
                    """.formatted(
                            dashboard.address(),
                            dashboard.port(),
                            dashboard.port(),
                            System.getProperty("user.name"),
                            ThisHost.name())));
            if (out.checkError()) {
                return 1; // Nobody can learn the address.
            }
            new CountDownLatch(1).await();
            return 0;
        } catch (BindException e) {
            throw new BadInputException(
                    "port " + port + " cannot be used: " + e.getMessage() + ". Give another --port, or leave it out.",
                    e);
        }
    }
}
