package org.blocktune.cli.inspect;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.blocktune.model.BadInputException;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.secret.Secrets;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.report.SweepView;
import org.blocktune.report.format.BestResult;
import org.blocktune.report.format.Formats;
import org.blocktune.report.text.JsonOutput;
import org.blocktune.storage.history.HistoryJson;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code blocktune best}. */
@Command(name = "best", description = "Prints the best trial's value and parameters. Exits 1 if none has succeeded.")
public final class BestCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private SweepArgument sweep = new SweepArgument();

    @Option(names = "--json", description = "As JSON: trial, value, params, step, seed and the trials that tie.")
    private boolean json;

    @Option(
            names = "--command",
            description = "A line for a shell that runs it again, with its variables and its seed, in a new folder.")
    private boolean command;

    @Override
    public Integer call() throws IOException {
        if (json && command) {
            throw new BadInputException("--json and --command cannot go together. Give one.");
        }
        SweepView view = SweepViews.open(sweep.path());
        TrialRecord best = view.history().best().orElse(null);
        SweepSettings ran =
                (best == null ? view.history().settings() : view.history().settingsOf(best)).orElse(null);
        if (command && (ran == null || ran.command() == null)) {
            throw new BadInputException(
                    (ran == null ? "this file does not say what its trials ran" : "this sweep runs a Java class")
                            + ", so there is no command line. Leave out --command to see the parameters.");
        }
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            JsonOutput.print(out, HistoryJson.best(view.history()));
        } else if (best != null && command) {
            Secrets inConfig = new Secrets();
            out.println(TerminalEscaper.text(new RerunLines(view.history(), view.directory())
                    .line(Objects.requireNonNull(ran), best, inConfig)));
            Set<String> secrets = new LinkedHashSet<>(Secrets.variables(ran.document()));
            secrets.addAll(inConfig.values().keySet());
            if (!secrets.isEmpty()) {
                spec.commandLine()
                        .getErr()
                        .println("# Secrets are not stored. First set " + String.join(" and ", secrets)
                                + " in the environment.");
            }
        } else if (best != null) {
            out.print(BestResult.exact(view.history(), best) + "\n" + Formats.paramLines(best.params()));
            Map<String, Object> fixed = new LinkedHashMap<>(view.history()
                    .settingsOf(best)
                    .map(settings -> settings.valuesOf(best.params()))
                    .orElse(Map.of()));
            fixed.keySet().removeAll(best.params().keySet());
            BestResult.notes(view.history()).forEach(out::println);
            if (!fixed.isEmpty()) {
                out.print("It was also given:\n" + Formats.paramLines(fixed));
            }

            if (best.seed() != null) {
                out.println("Its seed: " + best.seed());
            }
            if (!best.metrics().isEmpty()) {
                out.print("It also recorded:\n" + Formats.paramLines(best.metrics()));
            }
        }
        out.flush();
        Formats.unranked(view.history()).ifPresent(spec.commandLine().getErr()::println);
        if (best == null) {
            String none = view.history().unranked().isEmpty() ? "no trial has succeeded" : "no result counts yet";
            spec.commandLine().getErr().println("blocktune: " + none + ". 'blocktune status' says more.");
        }
        return best == null ? 1 : 0;
    }
}
