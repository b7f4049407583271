package org.blocktune.worker.command;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.PatternSyntaxException;
import org.blocktune.model.BadInputException;
import org.blocktune.model.host.HomeFolder;
import org.blocktune.model.objective.ObjectiveSpec.Allowance;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.worker.metricfile.MetricPaths;

/** The paths of {@code objective.read}, with their placeholders. A {@link BadInputException} gives the cause and the fix. */
public final class ReadPaths {
    /** The placeholders that differ between any two trials. */
    private static final Set<String> OWN =
            Set.of(CommandTemplate.TRIAL, CommandTemplate.TRIAL_DIR, CommandTemplate.SEED);

    private ReadPaths() {}

    /** Checks one path's placeholders and wildcards. Touches no file. */
    public static void checkTemplate(String path, List<String> parameters) {
        Command alone = Command.of(List.of("program"), "/", path, Map.of());
        CommandCheck.checkTemplate(alone, parameters);
        List<String> expressions = new CommandTemplate(alone, parameters).expressions(path);
        if (!expressions.isEmpty()) {
            throw new BadInputException("a placeholder takes no format or arithmetic, so " + expressions.get(0)
                    + " would stay as it is. Write * in its place");
        } else if (path.matches(".*\\$\\{?[A-Za-z_].*")) {
            throw new BadInputException(
                    "no shell reads this path, so $NAME is not expanded. Write the path out, or start it with {trial_dir}");
        } else if (path.matches(".*(?<!\\{)\\{[^{}]*,[^{}]*}.*")) {
            throw new BadInputException("a glob here has no {a,b}. Give a list of paths");
        }
        try {
            MetricPaths.checkGlob(path);
        } catch (PatternSyntaxException e) {
            throw new BadInputException(
                    "this is no valid glob: " + e.getDescription() + ". Write [[] for a bracket", e);
        }
    }

    /** Refuses a path at which one trial could read what another writes. */
    public static void checkOwn(Command command, String path, List<String> parameters) {
        if (!command.start().allowed().contains(Allowance.SHARED_OUTPUT) && isShared(command, path, parameters)) {
            throw new BadInputException("every trial would read " + path
                    + ", so one could take another's result. Have the"
                    + " script write into {trial_dir}, and write read: \"{trial_dir}/" + new File(path).getName()
                    + "\"; or, if it writes to its working directory, add workdir: \"{trial_dir}\". If only one trial runs"
                    + " at a time, you may add allow: [shared_output]");
        }
    }

    static MetricPaths of(List<String> paths, CommandTemplate.Filled filled, Path trialDirectory) {
        return new MetricPaths(paths, filled.text(), Path.of(filled.workdir()).normalize(), trialDirectory);
    }

    static boolean anyShared(Command command, List<String> parameters) {
        return command.reading().files().stream().anyMatch(path -> isShared(command, path, parameters));
    }

    /** The files that the paths match now, as far as those are the same for every trial. */
    static Set<Path> commonFiles(Command command) {
        List<String> paths = command.reading().files();
        if (paths.isEmpty()) {
            return Set.of();
        }
        UnaryOperator<String> fill = text -> text.replace("{" + CommandTemplate.FOLDER + "}", command.folder());
        Path workdir = Path.of(command.folder())
                .resolve(fill.apply(HomeFolder.expand(Objects.requireNonNullElse(command.workdir(), ""))));
        return Set.copyOf(new MetricPaths(paths, fill, workdir, workdir).filesWithinLimits());
    }

    /** The path from the sweep file's folder, with its placeholders. */
    static String inWorkdir(Command command, String path) {
        boolean absolute = path.matches("(/|~/|\\{trial_dir}|\\{folder}).*");
        return absolute || command.workdir() == null ? path : command.workdir() + "/" + path;
    }

    /** A path is a trial's own if a placeholder that is its own stays in it, or if it has every parameter. */
    private static boolean isShared(Command command, String path, List<String> parameters) {
        CommandTemplate template = new CommandTemplate(command, parameters);
        List<String> names =
                template.names(Path.of(inWorkdir(command, path)).normalize().toString());
        boolean own = names.stream().anyMatch(name -> OWN.contains(name) && !parameters.contains(name));
        return !own && (parameters.isEmpty() || !names.containsAll(parameters));
    }
}
