package org.blocktune.cli.asktell;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.blocktune.cli.sweepfile.SettingOptions;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.coordinator.Sweep;
import org.blocktune.coordinator.scheduler.SerialScheduler;
import org.blocktune.model.Json;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.WarmStartResult;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Serves a caller that runs the trials itself. The caller also keeps the budget, so asks never run out on that. */
@Command(
        name = "ask-tell",
        description = {
            "Runs the optimizer alone, over standard input and output.",
            "Each line of JSON gets one in answer, until the input ends:",
            "  {\"ask\": true}               gets  {\"id\": 0, \"params\": {...}}",
            "  {\"tell\": 0, \"value\": 0.4}   gets  {\"told\": 0}",
            "A null value is a failed trial."
        })
public final class AskTellCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The sweep file. It needs no objective.")
    private Path file;

    @Mixin
    private SettingOptions options;

    @Override
    public Integer call() throws IOException {
        SweepFile sweepFile = SweepFile.read(file, options.settings(), SweepFile.EarlierLaunches.NONE);
        sweepFile.checks().checkFirst();
        Sweep sweep = sweepFile.sweep();
        SweepSettings settings = SweepSettings.of(
                        sweep.label(), sweep.metric(), sweep.goal(), sweep.space(), sweep.seed(), null)
                .with(sweep.rules(), sweep.first());
        List<WarmStartResult> warmStart = sweepFile
                .checks()
                .warmStart(true, note -> spec.commandLine().getErr().println(TerminalEscaper.text(note)));
        AskTellProtocol protocol =
                new AskTellProtocol(new SerialScheduler(settings, sweep.search().optimizer(), warmStart));
        RequestReader in = new RequestReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintWriter out = spec.commandLine().getOut();
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            out.println(Json.MAPPER.writeValueAsString(protocol.answer(line)));
            if (out.checkError()) {
                return 1;
            }
        }
        return 0;
    }
}
