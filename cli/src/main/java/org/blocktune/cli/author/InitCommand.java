package org.blocktune.cli.author;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.blocktune.cli.sweepfile.MetricGoals;
import org.blocktune.model.BadInputException;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.secret.Secrets;
import org.blocktune.optimizer.Goal;
import org.blocktune.worker.command.CommandCheck;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Writes a new sweep file. */
@Command(
        name = "init",
        modelTransformer = InitCommand.OptionsFirst.class,
        description = {
            "Writes a commented sweep file around a command. Never overwrites one.",
            "As in: blocktune init python3 train.py --lr 0.001 --epochs 20"
        })
public final class InitCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(
            names = {"-o", "--out"},
            paramLabel = "FILE",
            description = "The file to write. Default: sweep.yaml.")
    private Path file = Path.of("sweep.yaml");

    @Option(names = "--metric", paramLabel = "NAME", description = "What the program prints. Default: loss.")
    private @Nullable String metric;

    @Option(
            names = "--maximize",
            description = "Higher values are better. Needed where the metric's name does not say.")
    private boolean maximize;

    @Option(names = "--minimize", description = "Lower values are better.")
    private boolean minimize;

    @Parameters(
            paramLabel = "COMMAND",
            arity = "1..*",
            description = "The command as you run it today, or with {name} for each value to tune.")
    private List<String> command;

    /** All that follows the program's name is the program's, even --help. */
    static final class OptionsFirst implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec model) {
            model.parser().stopAtPositional(true);
            return model;
        }
    }

    @Override
    public Integer call() {
        if (command.get(0).matches(".*\\.(ya?ml|json)")) {
            throw new BadInputException("init takes a command, as in: blocktune init -o "
                    + TerminalEscaper.line(command.get(0)) + " python3 train.py");
        }
        boolean oneString = command.size() == 1 && !Files.exists(Path.of(command.get(0)));
        List<String> words = oneString ? CommandCheck.split(command.get(0)) : command;
        if (words.isEmpty() || words.get(0).isBlank() || (metric != null && metric.isBlank())) {
            throw new BadInputException("the command or the metric is empty. Try: blocktune init python3 train.py");
        }
        Path here = Path.of("").toAbsolutePath();
        SweepFileTemplate template = new SweepFileTemplate(words, here);
        Goal goal = goal();
        try {
            Path folder = Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file);
            String workdir = Files.createDirectories(
                            folder.toFile().getCanonicalFile().toPath())
                    .relativize(Path.of("").toRealPath())
                    .toString();
            String text = template.text(workdir, Objects.requireNonNullElse(metric, "loss"), goal);
            Secrets secrets = new Secrets();
            secrets.conceal(String.join(" ", words));
            String mode = secrets.values().isEmpty() ? "rw-rw-rw-" : "rw-------"; // The umask applies too.
            Files.writeString(
                    Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))),
                    text);
        } catch (FileAlreadyExistsException e) {
            throw new BadInputException(e.getFile() + " exists, and was left as it is. Name another file with -o.", e);
        } catch (IOException e) {
            throw new BadInputException(file + " cannot be written (" + e + "). Name another file with -o.", e);
        }
        String quoted = CommandCheck.quote(List.of(file.toString()));
        spec.commandLine().getOut().println(TerminalEscaper.text("""
                        Wrote %s, which tunes %s. Edit its space and metric, then:
                          blocktune check %s
                          blocktune run %s""".formatted(
                        file, String.join(", ", template.parameters()), quoted, quoted)));
        return 0;
    }

    /** Null where no metric is named: the user will change it, and the goal must then follow. */
    private @Nullable Goal goal() {
        if (maximize && minimize) {
            throw new BadInputException("--maximize and --minimize cannot go together. Give one.");
        }
        if (maximize || minimize) {
            return maximize ? Goal.MAXIMIZE : Goal.MINIMIZE;
        }
        return metric == null
                ? null
                : MetricGoals.of(metric)
                        .orElseThrow(() -> new BadInputException("the name '" + metric
                                + "' does not say whether lower or higher is better. Add --minimize or --maximize."));
    }
}
