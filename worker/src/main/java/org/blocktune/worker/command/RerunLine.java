package org.blocktune.worker.command;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.model.secret.Secrets;
import org.blocktune.worker.config.ConfigFile;
import org.jspecify.annotations.Nullable;

/** One line for any POSIX shell that runs a trial again, with its variables and its seed, in a new folder. */
public final class RerunLine {
    private static final String DIRECTORY = "BLOCKTUNE_TRIAL_DIR";
    /** Around shell code within a text. No argument can have this character. */
    private static final String CODE = "\0";

    private RerunLine() {}

    /** Where the line gets the trial's config file from. */
    public sealed interface ConfigSource {
        /** The copy that the trial itself had. */
        record OwnCopy(Path file) implements ConfigSource {}

        /** The base file, which must be as it was. The line then holds the copy's text, with variables for its secrets. */
        record BaseFile(Secrets secrets) implements ConfigSource {}
    }

    /** Where a trial's copy of the config file is, or was. Empty if the command has none. */
    public static Optional<Path> configOf(Command command, Path trialDirectory) {
        return TrialConfig.pathOfCopy(command).map(trialDirectory::resolve);
    }

    /** {@code command} is as it is stored, and the line takes each secret from the variable that its marker names. */
    public static String of(
            Command command, List<String> parameters, Attempt attempt, int blockSize, ConfigSource source) {
        CommandTemplate template = new CommandTemplate(withFreshOutput(command), parameters);
        List<String> configSteps = new ArrayList<>();
        Set<String> inConfig = writeConfig(new CommandTemplate(command, parameters), attempt, source, configSteps);
        CommandTemplate.Filled filled = template.fill(
                attempt,
                code("$" + DIRECTORY),
                inConfig,
                (name, fallback) -> code("${" + name + ":-" + fallbackText(fallback) + "}"));
        Map<String, String> variables = CommandEnvironment.ofAttempt(attempt);
        boolean distributed = blockSize > 1 || command.start().torchrunEnv();
        if (distributed) {
            String size = Integer.toString(blockSize);
            variables.put("WORLD_SIZE", size);
            variables.put("LOCAL_WORLD_SIZE", size);
            variables.put("MASTER_ADDR", "127.0.0.1");
            variables.put("MASTER_PORT", code("${MASTER_PORT:-29500}"));
            variables.put("TORCHELASTIC_RUN_ID", "rerun");
        }
        List<String> steps = new ArrayList<>();
        steps.add(DIRECTORY + "=$(mktemp -d \"$PWD/rerun-" + attempt.trial() + ".XXXXXX\")");
        steps.add("export " + DIRECTORY + " " + assignments(variables));
        steps.addAll(configSteps);
        if (command.workdir() != null && template.varies(command.workdir())) {
            // A folder that is named after the trial or its parameters belongs to the original trial.
            steps.add("cd \"$" + DIRECTORY + "\"");
        } else {
            steps.add("cd " + quote(filled.workdir()));
        }
        String program = (filled.env().isEmpty() ? "" : "env " + assignments(filled.env()) + " ")
                + filled.words().stream().map(RerunLine::quote).collect(Collectors.joining(" "));
        steps.add(distributed ? onEachRank(program, blockSize) : program);
        String line = String.join(" && ", steps);
        return "(" + (line.contains(ShellWords.NEWLINE) ? ShellWords.SET_NEWLINE + " && " : "") + line + ")";
    }

    /** Adds the steps that put the config file into the new folder, and returns the names that it passes on. */
    private static Set<String> writeConfig(
            CommandTemplate template, Attempt attempt, ConfigSource source, List<String> steps) {
        TrialConfig config = TrialConfig.of(template).orElse(null);
        if (config == null) {
            return Set.of();
        }
        String folder = code("$" + DIRECTORY) + "/";
        String target =
                quote(folder + TrialConfig.pathOfCopy(template.command()).orElseThrow());
        steps.add("mkdir " + quote(folder + TrialConfig.FOLDER));
        if (source instanceof ConfigSource.OwnCopy own) {
            steps.add("cp " + ShellWords.quote(own.file().toString()) + " " + target);
            return config.namesInCopy(ConfigFile.read(own.file()));
        }
        TrialConfig.Copy copy = config.copy(attempt.params());
        String concealed = ((ConfigSource.BaseFile) source).secrets().conceal(copy.text());
        steps.add("printf '%s\\n' " + concealed.lines().map(RerunLine::quote).collect(Collectors.joining(" ")) + " >"
                + target);
        return copy.names();
    }

    /** An output such as <code>out/{trial}</code> belongs to the original trial, as <code>{trial_dir}</code> is. */
    private static Command withFreshOutput(Command command) {
        List<String> words = new ArrayList<>(command.words());
        for (OutputOptions.OutputPath place : OutputOptions.of(command)) {
            if (place.value().contains("{") && !place.value().matches(".*\\{trial_dir}.*|\\{folder}[^{]*")) {
                words.set(place.index(), words.get(place.index()).replace(place.value(), place.inTrialDirectory()));
            }
        }
        return new Command(
                words, command.folder(), command.workdir(), command.env(), command.reading(), command.start());
    }

    private static String onEachRank(String program, int ranks) {
        String others = IntStream.range(1, ranks).mapToObj(Integer::toString).collect(Collectors.joining(" "));
        return "member() { export RANK=\"$1\" LOCAL_RANK=\"$1\"; " + program + "; } && "
                + (ranks == 1 ? "" : "for rank in " + others + "; do member \"$rank\" & done && ")
                + "member 0 && wait";
    }

    private static String fallbackText(@Nullable String fallback) {
        return fallback == null ? "" : fallback.replaceAll("[\"$`\\\\]", "\\\\$0");
    }

    private static String assignments(Map<String, String> variables) {
        return variables.entrySet().stream()
                .map(variable -> quote(variable.getKey()) + "=" + quote(variable.getValue()))
                .collect(Collectors.joining(" "));
    }

    private static String code(String shell) {
        return CODE + shell + CODE;
    }

    private static String quote(String text) {
        String[] parts = Secrets.MARKER
                .matcher(text)
                .replaceAll(marker -> Matcher.quoteReplacement(code("${" + marker.group(1) + ":?}")))
                .split(CODE, -1);
        StringBuilder quoted = new StringBuilder();
        for (int i = 0; i < parts.length; i++) {
            if (i % 2 == 1) {
                quoted.append('"').append(parts[i]).append('"');
            } else if (!parts[i].isEmpty() || parts.length == 1) {
                quoted.append(ShellWords.quote(parts[i]));
            }
        }
        return quoted.toString();
    }
}
