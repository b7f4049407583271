package org.blocktune.worker.command;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.worker.machine.Programs;

/** Checks a command without running it. A {@link BadInputException} gives the cause and the fix. */
public final class CommandCheck {
    /** The placeholders that the fixes in messages rely on. A parameter takes the place of any other. */
    private static final Set<String> RESERVED =
            Set.of(CommandTemplate.ARGS, CommandTemplate.TRIAL, CommandTemplate.TRIAL_DIR);

    private CommandCheck() {}

    /** Splits as a shell would, and refuses what needs a real one: pipes, redirections, lists and substitutions. */
    public static List<String> split(String oneString) {
        return ShellWords.split(oneString);
    }

    /** The words as one line that a shell reads back as the same words. */
    public static String quote(List<String> words) {
        return ShellWords.quote(words);
    }

    /** Text that is taken for no placeholder in a command, its {@code workdir} or its {@code env}. */
    public static String literal(String text) {
        return text.replaceAll("(?<!\\$)\\{[A-Za-z_][\\w.-]*}", "{$0}");
    }

    /** The arguments that this attempt is started with. */
    public static List<String> expand(Command command, List<String> parameters, Attempt attempt, Path trialDirectory) {
        return new CommandTemplate(command, parameters)
                .fill(
                        attempt,
                        trialDirectory.toString(),
                        ConfigCheck.names(command, parameters),
                        (name, fallback) -> "")
                .refuseMistakes()
                .words();
    }

    /**
     * The words with <code>{trial_dir}</code> for each output that the trials would share, or that the script defaults
     * to.
     */
    public static List<String> withOwnOutput(List<String> words, Path workdir) {
        Command command = Command.of(words, workdir.toString(), null, Map.of());
        CommandTemplate template = new CommandTemplate(command, List.of());
        List<String> changed = new ArrayList<>(words);
        for (OutputOptions.OutputPath place : OutputOptions.of(command)) {
            if (!template.varies(place.value()) && place.kind() != OutputOptions.Kind.OTHER_FILE) {
                String word = changed.get(place.index());
                int at = word.indexOf(
                        place.value(),
                        word.equals(place.value())
                                ? 0
                                : word.indexOf(place.option()) + place.option().length());
                changed.set(
                        place.index(),
                        word.substring(0, at)
                                + place.inTrialDirectory()
                                + word.substring(at + place.value().length()));
            }
        }
        boolean direct = words.stream().noneMatch(word -> word.matches("-[a-z]*c|.*\\.sh"));
        if (direct
                && template.scripts().useHydra()
                && words.stream().noneMatch(word -> word.contains("hydra.run.dir="))) {
            changed.add("hydra.run.dir={trial_dir}");
        }
        template.options().names().stream()
                .filter(option -> direct && option.startsWith("--") && OutputOptions.namesFolder(option))
                .filter(option -> words.stream().noneMatch(word -> word.startsWith(option)))
                .forEach(option -> changed.addAll(List.of(option, "{trial_dir}")));
        return changed;
    }

    /** Whether the command runs a Hydra application, which takes {@code name=value} and no options. */
    public static boolean usesHydra(List<String> words, Path workdir) {
        return new Scripts(Command.of(words, workdir.toString(), null, Map.of())).useHydra();
    }

    /** The launch's values of the variables that {@code env} refers to. */
    public static Map<String, String> variables(Command command) {
        Map<String, String> values = new HashMap<>(System.getenv());
        values.keySet()
                .retainAll(command.env().values().stream()
                        .flatMap(value -> VariableExpander.namesIn(value).stream())
                        .toList());
        return values;
    }

    /** The parameters that these words expect: the distinct names in their placeholders, less the built-in ones. With no config file, <code>{config}</code> is none of those. */
    public static List<String> placeholders(List<String> words) {
        CommandTemplate template = new CommandTemplate(Command.of(words, "", null, Map.of()), List.of());
        return words.stream()
                .flatMap(word -> template.names(word).stream())
                .filter(name -> !CommandTemplate.BUILT_IN.contains(name) || name.equals(CommandTemplate.CONFIG))
                .distinct()
                .toList();
    }

    /** What is allowed, but probably not meant. */
    public static List<String> warnings(Command command, ParameterNames parameters) {
        return CommandWarnings.of(command, parameters);
    }

    /** Refuses what would give the script something else than the trial records. Reads the scripts that it names. */
    public static void checkMeaning(Command command, ParameterNames parameters) {
        new CommandMistakes(command, parameters).refuse();
    }

    /** Refuses a new sweep whose trials would start in an earlier one's folders. */
    public static void checkNoOldOutput(Command command, ParameterNames parameters) {
        new CommandMistakes(command, parameters).refuseOldOutput();
    }

    /** Checks the placeholders, and the names in {@code env}. Touches no file. */
    public static void checkTemplate(Command command, List<String> parameters) {
        List<String> words = command.words();
        if (words.isEmpty() || words.get(0).isBlank() || words.get(0).matches("\\{(args|overrides)}")) {
            throw new BadInputException(
                    "the command names no program. Write one such as [python3, train.py, \"{args}\"]");
        }
        CommandTemplate template = new CommandTemplate(command, parameters);
        List<String> texts = template.texts();
        for (int i = 0; i < texts.size(); i++) {
            String text = texts.get(i);
            if (text.indexOf('\0') >= 0) {
                throw new BadInputException(
                        "the command has a NUL character, which no program can be given. Remove it");
            }
            for (String name : template.names(text)) {
                checkName(name, parameters, command.start().config() != null);
                String placeholder = "{" + name + "}";
                if ((name.equals(CommandTemplate.ARGS) || name.equals(CommandTemplate.OVERRIDES))
                        && template.has(name)
                        && !(i < words.size() && text.equals(placeholder))) {
                    throw new BadInputException(
                            placeholder + " must be a whole argument, since it becomes several, but it is in \"" + text
                                    + "\". To hand them to a shell, write [bash, -c, 'python3 train.py \"$@\"', bash, \""
                                    + placeholder + "\"]");
                }
            }
        }
        for (String name : command.env().keySet()) {
            if (name.isEmpty() || name.contains("=") || name.indexOf('\0') >= 0) {
                throw new BadInputException("\"" + name + "\" cannot name a variable. Write env: {NAME: value}");
            }
        }
    }

    private static void checkName(String name, List<String> parameters, boolean hasConfig) {
        boolean builtIn = CommandTemplate.BUILT_IN.contains(name);
        if (name.equals(CommandTemplate.CONFIG) && !hasConfig && !parameters.contains(name)) {
            throw new BadInputException("{config} is a trial's copy of a config file, and none is named. Add it under"
                    + " objective, as in config: base.yaml. If the braces are your own, write {{config}}");
        }
        if (!builtIn && !parameters.contains(name)) {
            throw new BadInputException("the placeholder {" + name + "} names no parameter. There are "
                    + Stream.concat(parameters.stream(), CommandTemplate.BUILT_IN.stream())
                            .distinct()
                            .map(known -> "{" + known + "}")
                            .collect(Collectors.joining(", "))
                    + ". If the braces are your own, write {{" + name + "}}");
        }
        if (RESERVED.contains(name) && parameters.contains(name)) {
            throw new BadInputException(
                    "{" + name + "} has a meaning of its own, and is also a parameter. Rename the parameter");
        }
    }

    /** Checks on this host that the working directory and the program exist, unless they depend on the trial. */
    public static void checkProgram(Command command) {
        try {
            CommandTemplate template = new CommandTemplate(command, List.of());
            CommandTemplate.Filled filled = fillHere(template, command);
            Path workdir = Path.of(filled.workdir()).normalize();
            boolean fixedWorkdir = command.workdir() == null || !template.varies(command.workdir());
            if (fixedWorkdir && !Files.isDirectory(workdir)) {
                throw new BadInputException("the command's working directory, " + workdir
                        + ", is not a directory. Create it, or change objective.workdir");
            }
            if (!template.varies(command.words().get(0))
                    && !template.varies(command.env().getOrDefault("PATH", ""))) {
                checkProgram(filled.words().get(0), workdir, filled.env());
            }
            SessionLauncher.require();
        } catch (InvalidPathException e) {
            throw new BadInputException("the command has a path that this system cannot name: " + e.getMessage(), e);
        }
    }

    /** Checks that each variable which {@code env} refers to is set. */
    public static void checkVariables(Command command) {
        fillHere(new CommandTemplate(command, List.of()), command);
    }

    private static CommandTemplate.Filled fillHere(CommandTemplate template, Command command) {
        return template.fill(
                new Attempt(0, 1, 0, Map.of()),
                command.folder(),
                Set.of(),
                VariableExpander.Lookup.in(
                        name -> System.getenv(name) == null && CommandEnvironment.isSetForTrials(name)
                                ? ""
                                : System.getenv(name)));
    }

    private static void checkProgram(String program, Path workdir, Map<String, String> extra) {
        Map<String, String> env = new HashMap<>(System.getenv());
        env.putAll(extra);
        Path file = program.contains("/")
                ? workdir.resolve(program).normalize()
                : Programs.onPath(program, env, workdir)
                        .orElseThrow(() -> new BadInputException(
                                "the program \"" + program + "\" is not on PATH. " + suggestFix(program, workdir)));
        if (!Files.exists(file)) {
            throw new BadInputException("the program " + file + " does not exist. " + suggestFix(program, workdir));
        }
        if (!Files.isRegularFile(file)) {
            throw new BadInputException("the program " + file + " is not a file. Name the program to run first");
        }
        if (!Files.isExecutable(file)) {
            throw new BadInputException("the program " + file + " is not executable. Run chmod +x on it, or put its"
                    + " interpreter first, as in [python3, train.py]");
        }
        String interpreter = interpreter(file);
        if (interpreter.endsWith("\r")) {
            throw new BadInputException("the first line of " + file + " ends in a carriage return, so Linux cannot"
                    + " find its interpreter. Save it with Unix line ends");
        }
        if (interpreter.startsWith("/") && !Files.exists(Path.of(interpreter))) {
            throw new BadInputException("the program " + file + " asks for the interpreter " + interpreter
                    + ", which does not exist. Fix its first line, or put an interpreter first in the command");
        }
    }

    private static String suggestFix(String program, Path workdir) {
        if (program.matches("\\w+=.*")) {
            return "Set variables in objective.env";
        }
        if (program.contains("$")) {
            return "No shell runs the command, so $NAME is not expanded: write the path out, or start it with ~/";
        }
        if (program.contains(" ")) {
            return "In a list, each argument is an item of its own, as in [python3, train.py]";
        }
        if (program.contains("/")) {
            return "A relative path starts at the working directory, or else at the sweep file's folder";
        }
        if (Files.isRegularFile(workdir.resolve(program))) {
            return "For the file of that name, write ./" + program + ", or put its interpreter first";
        }
        return "Install it, activate its environment before starting the sweep, or give its full path";
    }

    /** The first word after {@code #!}, with a carriage return if the line ends in one; nothing if there is none. */
    private static String interpreter(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            String line = new String(in.readNBytes(256), StandardCharsets.UTF_8).split("\n", -1)[0];
            return line.startsWith("#!")
                    ? line.substring(2).strip().split("[ \t]")[0] + (line.endsWith("\r") ? "\r" : "")
                    : "";
        } catch (IOException unreadable) {
            return "";
        }
    }
}
