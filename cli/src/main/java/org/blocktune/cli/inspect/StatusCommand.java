package org.blocktune.cli.inspect;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.blocktune.report.advice.SweepAnalysis;
import org.blocktune.report.text.JsonOutput;
import org.blocktune.report.text.SweepStatus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code blocktune status}. */
@Command(
        name = "status",
        description = "Says whether a sweep is running, finished or crashed, how far it is, and what to try next.")
public final class StatusCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private SweepArgument sweep = new SweepArgument();

    @Option(names = "--json", description = "As JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        SweepAnalysis.warmUp();
        SweepStatus status = new SweepStatus(SweepViews.open(sweep.path()), System.currentTimeMillis());
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            JsonOutput.print(out, status.json());
        } else {
            out.print(status.text());
        }
        out.flush();
        return 0;
    }
}
