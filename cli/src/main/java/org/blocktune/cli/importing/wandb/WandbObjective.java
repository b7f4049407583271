package org.blocktune.cli.importing.wandb;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.importing.draft.ImportRequest;
import org.blocktune.cli.importing.draft.PythonValues;
import org.blocktune.cli.sweepfile.YamlValue;
import org.blocktune.cli.writing.NewFile;
import org.blocktune.worker.command.CommandCheck;

/**
 * Writes the {@code objective} under which a W&amp;B script runs unchanged.
 *
 * <p>Offline, wandb 0.25 leaves nothing to read a metric from: it writes no {@code wandb-summary.json}, holds its own
 * log back in a buffer, and prints a summary only for a script that calls {@code finish}, of ten metrics, rounded to five
 * decimals. So a Python module is written beside the sweep file, and loaded through {@code PYTHONPATH}.
 */
final class WandbObjective {
    private static final String MODULE = "blocktune_wandb.py";
    private static final String LOG = "wandb-log.jsonl";
    /** wandb itself, and the libraries that call it for a script. */
    private static final Pattern MAY_USE_WANDB = Pattern.compile("(?i)wandb|lightning|transformers|hydra");

    private static final int MAX_SCRIPT_BYTES = 1 << 22;

    private final ImportRequest request;
    private final ImportDraft draft;
    private final List<WandbParameter> parameters;
    private final String metric;
    private final Map<String, String> env = new LinkedHashMap<>();

    private boolean written;

    WandbObjective(ImportRequest request, ImportDraft draft, List<WandbParameter> parameters, String metric) {
        this.request = request;
        this.draft = draft;
        this.parameters = parameters;
        this.metric = metric;
    }

    boolean isWritten() {
        return written;
    }

    /** Returns the parameters as the space must have them. */
    List<WandbParameter> write(WandbKeys root) {
        String program = root.take("program").map(YamlValue::text).orElse("");
        List<String> given = commandOf(root, program);
        if (given.isEmpty()) {
            draft.setNoCommand(
                    "The W&B file names no program.",
                    "To run trials, import it again with a command after --, as in: -- python3 train.py. The metric is"
                            + " then read from the script's calls of wandb.log.");
            return parameters;
        }
        if (parameters.stream().anyMatch(parameter -> parameter.name().equals("trial_dir"))) {
            throw root.whole().problem("the name trial_dir has a meaning of its own here. Rename that parameter.");
        }
        written = true;
        List<String> scripts = given.stream()
                .map(word -> word.equals("${program}") ? program : word)
                .filter(word -> word.endsWith(".py"))
                .toList();
        Path workdir = workdir(scripts);
        WandbCommand command = new WandbCommand(given, program, parameters, workdir, draft);
        String folder = request.besideOutput("-wandb");
        List.of("sitecustomize.py", MODULE).forEach(name -> draft.addFile(folder + "/" + name, resource(name)));
        writeCommand(command, workdir, folder);
        Optional<String> source = scripts.size() == 1 ? text(workdir.resolve(scripts.get(0))) : Optional.empty();
        boolean printed = source.filter(MAY_USE_WANDB.asPredicate().negate()).isPresent();
        writeEnv(root, folder, printed);
        if (printed) {
            readOutput(scripts.get(0));
        } else {
            readLog(folder);
        }
        source.ifPresent(text -> listUnsupportedCalls(scripts.get(0), text));
        return parameters.stream().map(command::adapted).toList();
    }

    private List<String> commandOf(WandbKeys root, String program) {
        Optional<YamlValue> command =
                root.take("command").filter(node -> !node.items().isEmpty());
        if (!request.command().isEmpty()) {
            if (command.isPresent() || !program.isEmpty()) {
                draft.differs("The command after -- takes the place of the file's program and command.");
            }
            if (program.isEmpty() && request.command().contains("${program}")) {
                throw root.whole().problem("it has no program for ${program} to stand for. Name the script itself.");
            }
            return request.command();
        }
        if (command.isEmpty()) {
            return program.isEmpty() ? List.of() : WandbCommand.DEFAULT;
        }
        if (!command.get().isList()) {
            throw command.get().expected("a list, with an item for each argument");
        }
        List<String> words =
                command.get().items().stream().map(WandbObjective::word).toList();
        if (program.isEmpty() && words.contains("${program}")) {
            throw command.get().problem("it has ${program}, and the file has no program. Add program: train.py");
        }
        return words;
    }

    /** The agent passes Python's {@code str} of each item. A number keeps its spelling here. */
    private static String word(YamlValue item) {
        String text = item.text();
        if (WandbValues.of(item) instanceof Boolean truth) {
            return truth ? "True" : "False";
        }
        return item.isNull() ? "None" : text;
    }

    /** The agent runs the command where it was started: as a rule here, or else beside the file. */
    private Path workdir(List<String> scripts) {
        Path beside = NewFile.folderOf(request.source());
        boolean isHere =
                scripts.stream().anyMatch(name -> Files.exists(request.here().resolve(name)));
        return !isHere && scripts.stream().anyMatch(name -> Files.exists(beside.resolve(name)))
                ? beside
                : request.here();
    }

    private void writeCommand(WandbCommand command, Path workdir, String folder) {
        List<String> words = new ArrayList<>(command.words());
        String comment = "";
        if (command.needsLauncher()) {
            // Each trial of a Hydra application gets this by itself only where the application is the first script.
            if (CommandCheck.usesHydra(words, workdir)
                    && words.stream().noneMatch(word -> word.contains("hydra.run.dir="))) {
                words.add("hydra.run.dir='{trial_dir}'");
            }
            words.addAll(0, List.of(command.interpreter(), inSweepFolder(folder + "/" + MODULE)));
            comment = MODULE + " fills in each ${...} as wandb agent does, and then runs the rest of the command.";
        }
        draft.setCommand(words, workdir, comment);
        if (command.hasRawOverrides()) {
            draft.addToObjective(
                    "allow",
                    List.of("literal_arguments"),
                    "As under W&B, a text gets no quotes, so Hydra takes \"[64,32]\" for a list.");
        } else if (!command.passesParameters()) {
            draft.addToObjective(
                    "allow",
                    List.of("unused_parameters"),
                    "The command has no arguments for the parameters: the script must take them from wandb.config.");
        }
    }

    private void writeEnv(WandbKeys root, String folder, boolean printed) {
        env.put("PYTHONPATH", inSweepFolder(folder) + ":$PYTHONPATH");
        env.put("WANDB_MODE", "offline");
        env.put("WANDB_DIR", "{trial_dir}");
        root.take("project").ifPresent(project -> setText("WANDB_PROJECT", project.text()));
        root.take("entity").ifPresent(entity -> setText("WANDB_ENTITY", entity.text()));
        setNames(
                "BLOCKTUNE_WANDB_GROUPS",
                parameters.stream()
                        .map(WandbParameter::path)
                        .flatMap(path ->
                                IntStream.range(1, path.size()).mapToObj(end -> String.join(".", path.subList(0, end))))
                        .distinct()
                        .toList());
        setNames(
                "BLOCKTUNE_WANDB_JSON",
                parameters.stream()
                        .filter(WandbParameter::isJson)
                        .map(WandbParameter::name)
                        .toList());
        if (printed) {
            env.put("BLOCKTUNE_WANDB_PRINT", "1");
        }
        draft.addToObjective(
                "env",
                env,
                "Python loads " + folder + "/" + MODULE + " through PYTHONPATH. It puts the trial's values in"
                        + " wandb.config, as wandb agent does. Offline, nothing is sent to W&B. Do not write disabled:"
                        + " in that mode wandb logs nothing, and lets the script's own config win.");
    }

    private void setNames(String variable, List<String> names) {
        if (!names.isEmpty()) {
            setText(variable, PythonValues.json(names));
        }
    }

    private void setText(String variable, String text) {
        env.put(variable, CommandCheck.literal(text).replace("$", "$$"));
    }

    private void readLog(String folder) {
        String how = "The metric is read from the script's calls of wandb.log and its updates of wandb.summary: "
                + folder + "/" + MODULE + " copies their numbers to " + LOG + " in the trial's folder.";
        draft.summarize(how);
        draft.addToObjective(
                "read",
                "{trial_dir}/" + LOG,
                how + " The last value counts; add reduce: best for the best one. If the script prints " + metric
                        + " and does not log it, remove read, step and restarts.");
        draft.addToObjective(
                "step", "log_count", "How often the metric has been logged, which is what W&B counts too.");
        draft.addToObjective("restarts", "last", "");
    }

    private void readOutput(String script) {
        String how = script + " does not mention wandb, so the metric is read from what it prints, as in " + metric
                + "=0.31. If a module calls wandb.log for it, those numbers are printed too.";
        draft.summarize(how);
        draft.commentInObjective(how);
    }

    private void listUnsupportedCalls(String script, String source) {
        if (Pattern.compile("sync_tensorboard\\s*=\\s*True|tensorboard\\.patch")
                .matcher(source)
                .find()) {
            draft.differs(script + " has W&B copy TensorBoard's files. If " + metric
                    + " is only there, name those files" + " in objective.read, and remove objective.step.");
        }
        if (source.contains("wandb.agent(")) {
            draft.differs(script + " calls wandb.agent, which asks W&B's server for values. A trial must call the"
                    + " training function once, by itself.");
        }
    }

    /** A parameter named {@code folder} takes the placeholder's place. */
    private String inSweepFolder(String path) {
        boolean taken =
                parameters.stream().anyMatch(parameter -> parameter.name().equals("folder"));
        return (taken ? CommandCheck.literal(NewFile.folderOf(request.output()).toString()) : "{folder}") + "/" + path;
    }

    /** Empty for a script that cannot be read; {@code check} reports that. Only ASCII is looked for in it. */
    private static Optional<String> text(Path script) {
        try {
            return Files.isRegularFile(script) && Files.size(script) <= MAX_SCRIPT_BYTES
                    ? Optional.of(Files.readString(script, StandardCharsets.ISO_8859_1))
                    : Optional.empty();
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(WandbObjective.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
