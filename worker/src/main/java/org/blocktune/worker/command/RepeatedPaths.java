package org.blocktune.worker.command;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.objective.ObjectiveSpec.Allowance;
import org.blocktune.model.objective.ObjectiveSpec.Command;

/** With {@code repeats} or {@code confirm}, points share their seeds and runs share their point, so neither makes a path a trial's own. */
public final class RepeatedPaths {
    private RepeatedPaths() {}

    /** Refuses a place that the command writes to, or that the metric is read from, if two such runs would share it. */
    public static void check(Command command, List<String> parameters) {
        if (command.start().allowed().contains(Allowance.SHARED_OUTPUT)) {
            return;
        }
        Stream<String> written = OutputOptions.of(command).stream()
                .filter(place -> place.kind() != OutputOptions.Kind.OTHER_FILE)
                .map(OutputOptions.OutputPath::value);
        Stream.concat(written, command.reading().files().stream())
                .filter(path -> isShared(command, path, parameters))
                .findFirst()
                .ifPresent(path -> {
                    throw new BadInputException(
                            "with `repeats` or `confirm`, several trials have the same seed or the same"
                                    + " parameters, so they would share " + path
                                    + ", and one could take another's checkpoint or"
                                    + " result. Start that path with {trial_dir}. If trials may share it, add allow: [shared_output]");
                });
    }

    /** A path with no placeholder is left to the checks that every sweep has. */
    private static boolean isShared(Command command, String path, List<String> parameters) {
        CommandTemplate template = new CommandTemplate(command, parameters);
        String whole = ReadPaths.inWorkdir(command, path);
        List<String> names = template.names(Path.of(whole).normalize().toString());
        boolean own = names.contains(CommandTemplate.TRIAL)
                || names.contains(CommandTemplate.TRIAL_DIR)
                || (names.contains(CommandTemplate.SEED) && names.containsAll(parameters))
                || whole.contains("$");
        return template.varies(whole) && !own;
    }
}
