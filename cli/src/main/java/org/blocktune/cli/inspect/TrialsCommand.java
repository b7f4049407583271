package org.blocktune.cli.inspect;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.blocktune.model.BadInputException;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.report.SweepView;
import org.blocktune.report.text.JsonOutput;
import org.blocktune.report.text.TrialColumn;
import org.blocktune.report.text.TrialTables;
import org.blocktune.storage.history.HistoryJson;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code blocktune trials}. */
@Command(name = "trials", description = "Lists a sweep's trials, as a table, JSON or CSV.")
public final class TrialsCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private SweepArgument sweep = new SweepArgument();

    @Option(names = "--json", description = "As a JSON array, each trial as the history file has it.")
    private boolean json;

    @Option(names = "--csv", description = "As CSV, with every column and every digit.")
    private boolean csv;

    @Option(
            names = "--state",
            split = ",",
            paramLabel = "STATE",
            description = "Only these: complete, pruned, failed, running, interrupted.")
    private List<TrialState> states = new ArrayList<>();

    @Option(
            names = "--sort",
            paramLabel = "COLUMN",
            description =
                    "Any column of the CSV, ascending; 'value' or the metric's name puts the best first. Default: id.")
    private String sort = "id";

    @Option(names = "--reverse", description = "The other way round.")
    private boolean reverse;

    @Option(names = "--limit", paramLabel = "N", description = "Only the first N.")
    private int limit = Integer.MAX_VALUE;

    @Override
    public Integer call() throws IOException {
        if (json && csv) {
            throw new BadInputException("--json and --csv cannot go together. Give one.");
        }
        if (limit < 0) {
            throw new BadInputException("--limit is " + limit + ". Give 0 or more.");
        }
        SweepView view = SweepViews.open(sweep.path());
        List<TrialColumn> columns = TrialColumn.of(view, System.currentTimeMillis());
        List<TrialRecord> trials = view.history().trials().stream()
                .filter(trial -> states.isEmpty() || states.contains(view.stateOf(trial)))
                .sorted(TrialColumn.order(columns, view.history(), sort, reverse))
                .limit(limit)
                .toList();
        PrintWriter out = new PrintWriter(new BufferedWriter(spec.commandLine().getOut()));
        if (json) {
            Function<TrialRecord, ObjectNode> entries = HistoryJson.trials(view.history());
            JsonOutput.print(
                    out,
                    trials.stream()
                            .map(trial -> entries.apply(trial)
                                    .put("state", view.stateOf(trial).word()))
                            .iterator());
        } else if (csv) {
            TrialTables.csv(columns, trials, out);
        } else {
            TrialTables.aligned(columns, view.history().metric(), trials, out);
        }
        out.flush();
        return 0;
    }
}
