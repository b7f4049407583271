package org.blocktune.cli.asktell;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.blocktune.cli.sweepfile.SettingOptions;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.coordinator.AskTellSweep;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Json;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.storage.StoredSweep;
import org.blocktune.storage.file.JsonFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Serves a caller that runs the trials itself. The caller also keeps the budget, so asks never run out on that. */
@Command(
        name = "ask-tell",
        description = {
            "Runs the search and the pruning alone, over standard input and output.",
            "Each line of JSON gets one in answer, until the input ends:",
            "  {\"ask\": true}               gets  {\"id\": 0, \"params\": {...}}",
            "  {\"tell\": 0, \"value\": 0.4}   gets  {\"told\": 0}",
            "  {\"report\": 0, \"step\": 3, \"value\": 0.4}   gets  {\"stop\": false}",
            "  {\"best\": true}              gets  {\"id\": 0, \"params\": {...}}",
            "A null value is a failed trial. After a stop, the trial takes no tell."
        })
public final class AskTellCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The sweep file. It needs no objective.")
    private Path file;

    @Mixin
    private SettingOptions options;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Keeps the sweep in this directory, and goes on with the one that is there.")
    private @Nullable Path out;

    @Option(
            names = "--accept-changes",
            description = "Goes on with the stored results, though the metric or the goal has changed.")
    private boolean acceptChanges;

    @Override
    public Integer call() {
        if (out != null && Files.exists(out) && !Files.isDirectory(out)) {
            throw new BadInputException(out + " is a file, and the sweep needs a directory there; give another --out");
        }
        StoredSweep stored = out == null ? StoredSweep.empty(Path.of("")) : StoredSweep.ofDirectory(out);
        SweepFile sweepFile =
                SweepFile.read(file, options.settings(), label -> stored.state().settings());
        Sweep sweep = sweepFile.sweep();
        boolean isNew = stored.state().trials().isEmpty();
        if (isNew) {
            sweepFile.checks().checkFirst();
        }
        if (out != null) {
            sweepFile.checks().checkNoSecrets();
        }
        if (!sweep.search().plan().equals(sweep.search().plan().withoutEnd())) {
            note(
                    "warning: ask-tell leaves it to you to end the search, so it does not use gpu_hours, stop_after_no_gain or confirm.");
        }
        List<WarmStartResult> warmStart = sweepFile.checks().warmStartAfter(stored.state(), this::note);
        try (AskTellSweep launch = new AskTellSweep(
                sweep, out, stored, acceptChanges, warmStart, warning -> note("warning: " + warning))) {
            boolean heard = serve(new AskTellProtocol(launch.scheduler()));
            launch.finish();
            return heard ? 0 : 1;
        } catch (IOException e) {
            return storageFailed(e);
        } catch (UncheckedIOException e) {
            return storageFailed(Objects.requireNonNull(e.getCause()));
        }
    }

    /** Says whether the caller took every answer. */
    private boolean serve(AskTellProtocol protocol) throws IOException {
        RequestReader in = new RequestReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintWriter answers = spec.commandLine().getOut();
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            answers.println(Json.MAPPER.writeValueAsString(protocol.answer(line)));
            if (answers.checkError()) {
                return false;
            }
        }
        return true;
    }

    private int storageFailed(IOException e) {
        note("blocktune: " + (out == null ? "cannot read the input" : "cannot write to " + out) + ": "
                + JsonFile.reason(e) + ". Every request that got an answer has taken effect.");
        return 1;
    }

    private void note(String text) {
        spec.commandLine().getErr().println(TerminalEscaper.text(text));
    }
}
