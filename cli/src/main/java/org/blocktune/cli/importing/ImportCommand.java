package org.blocktune.cli.importing;

import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.ImportRequest;
import org.blocktune.cli.writing.NewFile;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.BadInputException;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.host.HomeFolder;
import org.blocktune.model.secret.Secrets;
import org.blocktune.optimizer.Goal;
import org.blocktune.report.format.Formats;
import org.blocktune.worker.command.CommandCheck;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Writes a new sweep file from another tool's. */
@Command(
        name = "import",
        showEndOfOptionsDelimiterInUsageHelp = true,
        description = {
            "Writes a sweep file from a W&B sweep file, or from an Optuna study with its results. Lists what has no"
                    + " counterpart. Never overwrites a file.",
            "As in: blocktune import study.db --metric val_loss -- python3 train.py"
        })
public final class ImportCommand implements Callable<Integer> {
    private static final String SQLITE_URL = "sqlite:///";

    @Spec
    private CommandSpec spec;

    @Parameters(
            index = "0",
            paramLabel = "FILE",
            description = "A W&B sweep file, in YAML or JSON, or an Optuna study's SQLite or journal file.")
    private String source;

    @Parameters(
            index = "1..*",
            paramLabel = "COMMAND",
            description = "After --, the command that runs one trial, where the file names none.")
    private List<String> command = List.of();

    @Option(
            names = {"-o", "--out"},
            paramLabel = "FILE",
            description = "The file to write. Default: sweep.yaml.")
    private Path output = Path.of("sweep.yaml");

    @Option(names = "--study", paramLabel = "NAME", description = "The Optuna study, where the file has several.")
    private @Nullable String study;

    @Option(
            names = "--metric",
            paramLabel = "NAME",
            description = "The name under which the program reports its result. Default: the file's.")
    private @Nullable String metric;

    @Option(names = "--maximize", description = "Higher values are better, where the file does not say.")
    private boolean maximize;

    @Option(names = "--minimize", description = "Lower values are better, where the file does not say.")
    private boolean minimize;

    @Override
    public Integer call() {
        Importer.Result result;
        try {
            result = Importer.run(request());
        } catch (BadInputException e) {
            // The names in a study may have line breaks.
            throw new BadInputException(TerminalEscaper.line(String.valueOf(e.getMessage())), e);
        }
        Sweep sweep = result.sweep();
        ImportDraft draft = result.draft();
        PrintWriter out = spec.commandLine().getOut();
        var redactor = Secrets.redactorOf(draft.text());
        out.println(TerminalEscaper.line("Wrote %s, which tunes %s, to %s %s."
                .formatted(
                        output, ImportDraft.some(sweep.space().names()), Formats.goal(sweep.goal()), sweep.metric())));
        draft.summary().forEach(sentence -> out.println(TerminalEscaper.line(redactor.redact(sentence))));
        if (!draft.differences().isEmpty()) {
            out.println(ImportDraft.DIFFERENCES);
            draft.differences().forEach(item -> out.println(TerminalEscaper.line("  - " + redactor.redact(item))));
        }
        String quoted = TerminalEscaper.line(CommandCheck.quote(List.of(output.toString())));
        out.println("Next:");
        out.println("  blocktune check " + quoted);
        out.println("  blocktune " + (sweep.objective() == null ? "ask-tell " : "run ") + quoted);
        return 0;
    }

    private ImportRequest request() {
        if (maximize && minimize) {
            throw new BadInputException("--maximize and --minimize cannot go together. Give one.");
        }
        if (metric != null && metric.isBlank()) {
            throw new BadInputException("--metric is empty. Give the name under which the program reports its result.");
        }
        Goal goal = maximize ? Goal.MAXIMIZE : minimize ? Goal.MINIMIZE : null;
        Path here = NewFile.folderOf(Path.of("file"));
        return new ImportRequest(
                sourceFile(), output, here, study, metric == null ? null : metric.strip(), goal, words());
    }

    /** Optuna's users know their database by its URL. */
    private Path sourceFile() {
        if (source.startsWith(SQLITE_URL)) {
            return Path.of(source.substring(SQLITE_URL.length()));
        }
        if (source.matches("(?s)[a-z][\\w+]*://.*")) {
            throw new BadInputException("import reads files, and connects to no server. Copy an Optuna study to a file"
                    + " with optuna.copy_study(from_study_name=NAME, from_storage=URL, to_storage=\"sqlite:///study.db\"),"
                    + " or save a W&B sweep's configuration as YAML.");
        }
        return Path.of(HomeFolder.expand(source));
    }

    private List<String> words() {
        if (command.isEmpty()) {
            return command;
        }
        if (command.get(0).matches(".*\\.(ya?ml|json)")) {
            throw new BadInputException(
                    "import reads one file. To name the one that it writes, give -o " + command.get(0));
        }
        boolean oneString = command.size() == 1 && !Files.exists(Path.of(command.get(0)));
        List<String> words = oneString ? CommandCheck.split(command.get(0)) : command;
        if (words.isEmpty() || words.get(0).isBlank()) {
            throw new BadInputException("the command is empty. Give one such as: -- python3 train.py");
        }
        return words;
    }
}
