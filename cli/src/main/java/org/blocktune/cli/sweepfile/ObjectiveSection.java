package org.blocktune.cli.sweepfile;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.host.HomeFolder;
import org.blocktune.model.objective.ObjectiveSpec;
import org.blocktune.model.sweep.SearchPlan;
import org.blocktune.worker.command.CommandCheck;
import org.blocktune.worker.command.ConfigCheck;
import org.blocktune.worker.command.ParameterNames;
import org.blocktune.worker.command.PythonFunction;
import org.blocktune.worker.command.RepeatedPaths;
import org.blocktune.worker.java.ObjectiveClass;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code objective}. Later launches compare its canonical spelling to see whether results still mean the same, so
 * that holds no default and no absolute path which the user did not write.
 */
final class ObjectiveSection {
    static final String EXAMPLE = "{command: [python3, train.py, \"{args}\"]}";

    private static final List<String> COMMAND_KEYS = Stream.of(
                    List.of("command", "workdir", "env", "config"),
                    ReadingSection.KEYS,
                    List.of("torchrun_env", "allow"))
            .flatMap(List::stream)
            .toList();
    private static final List<String> CLASS_KEYS = List.of("class", "classpath", "args");
    private static final List<String> FUNCTION_KEYS =
            List.of("function", "workdir", "env", "reduce", "restarts", "torchrun_env", "allow");
    private static final List<String> KEYS = Stream.of(COMMAND_KEYS, FUNCTION_KEYS, CLASS_KEYS)
            .flatMap(List::stream)
            .distinct()
            .toList();

    private final Section section;

    /** The key that names what a trial runs. */
    private final String kind;

    private final ObjectiveSpec spec;

    ObjectiveSection(
            KeyedNode whole,
            Path folder,
            Map<String, Map<String, String>> spellings,
            Map<String, ObjectiveSpec.Flag> flags,
            Set<String> inputs) {
        section = new Section(whole, EXAMPLE).allow(KEYS);
        List<String> kinds = Stream.of("command", "function", "class")
                .filter(key -> section.find(key).isPresent())
                .toList();
        if (kinds.size() != 1) {
            throw section.at(kinds.isEmpty() ? "class" : kinds.get(1))
                    .problem(
                            "give either 'command', a program to run, or 'function', a Python function, or 'class', a Java class.");
        }
        kind = kinds.get(0);
        List<String> own = kind.equals("command") ? COMMAND_KEYS : kind.equals("function") ? FUNCTION_KEYS : CLASS_KEYS;
        for (String key : KEYS) {
            if (!own.contains(key) && section.find(key).isPresent()) {
                throw section.at(key).problem(misplaced(key));
            }
        }
        spec = kind.equals("class") ? javaClass(folder) : command(folder, spellings, flags, inputs);
    }

    private String misplaced(String key) {
        if (!CLASS_KEYS.contains(key)) {
            return "it goes with 'command', not with '" + kind + "'. Remove it.";
        }
        return "it goes with 'class'. Remove it, and put "
                + (kind.equals("command")
                        ? "a command's arguments in 'command'."
                        : "a function's fixed values in 'space'.");
    }

    ObjectiveSpec spec() {
        return spec;
    }

    Map<String, Object> canonical() {
        return section.canonical();
    }

    /** {@code isNew} is for a sweep that has started no trial. */
    void checkRunnable(ParameterNames parameters, SearchPlan plan, boolean isNew) {
        if (spec instanceof ObjectiveSpec.Command command) {
            section.at("env").check(() -> CommandCheck.checkVariables(command));
            section.at("config").check(() -> ConfigCheck.checkFile(command, parameters));
            ReadingSection.checkRunnable(section, command, parameters.all());
            section.at(kind).check(() -> {
                PythonFunction.checkFile(command);
                CommandCheck.checkProgram(command);
                CommandCheck.checkMeaning(command, parameters);
                if (plan.repeats() > 1 || plan.confirm() != null) {
                    RepeatedPaths.check(command, parameters.all());
                }
                if (isNew) {
                    CommandCheck.checkNoOldOutput(command, parameters);
                }
            });
        } else if (spec instanceof ObjectiveSpec.JavaClass java) {
            for (int i = 0; i < java.classpath().size(); i++) {
                Path entry = Path.of(java.classpath().get(i));
                if (!Files.exists(entry.endsWith("*") ? entry.resolveSibling("") : entry)) {
                    throw missing(section.at("classpath").items().get(i), entry);
                }
            }
            section.at("class").check(() -> ObjectiveClass.check(java));
            section.at("args").check(() -> ObjectiveClass.checkArgs(java));
        }
    }

    List<String> warnings(ParameterNames parameters) {
        return spec instanceof ObjectiveSpec.Command command ? CommandCheck.warnings(command, parameters) : List.of();
    }

    static BadInputException missing(KeyedNode field, Path path) {
        return field.problem(path + " does not exist. A relative path starts from the sweep file's folder.");
    }

    /** A key's list of paths, made absolute. */
    static List<Path> paths(Section section, String key, Path folder) {
        List<String> written = section.unlessDefault(
                key, field -> field.items().stream().map(KeyedNode::name).toList(), List.<String>of());
        return section.at(key)
                .locateErrors(() -> written.stream()
                        .map(HomeFolder::expand)
                        .map(folder::resolve)
                        .toList());
    }

    private ObjectiveSpec command(
            Path folder,
            Map<String, Map<String, String>> spellings,
            Map<String, ObjectiveSpec.Flag> flags,
            Set<String> inputs) {
        List<String> words = kind.equals("function")
                ? functionWords(folder)
                : section.required("command", ObjectiveSection::words, "");
        String workdir = section.unlessDefault("workdir", field -> field.name().replaceFirst("(?<=[^/])/+$", ""), ".");
        return new ObjectiveSpec.Command(
                words,
                folder.toString(),
                workdir.equals(".") ? null : workdir,
                section.unlessDefault("env", ObjectiveSection::env, Map.of()),
                ReadingSection.rules(section),
                startRules(spellings, flags, inputs));
    }

    /** bin/blocktune names the interpreter and the Python package. Neither is stored as a key, so both may change. */
    private List<String> functionWords(Path folder) {
        String target = section.required("function", KeyedNode::name, "");
        return section.at("function")
                .locateErrors(() -> PythonFunction.parse(target))
                .words(
                        System.getProperty("blocktune.python", "python3"),
                        Path.of(System.getProperty("blocktune.python.package", "python/blocktune")),
                        folder);
    }

    private ObjectiveSpec.StartRules startRules(
            Map<String, Map<String, String>> spellings, Map<String, ObjectiveSpec.Flag> flags, Set<String> inputs) {
        String[] allowances = Arrays.stream(ObjectiveSpec.Allowance.values())
                .map(allowance -> allowance.name().toLowerCase(Locale.ROOT))
                .toArray(String[]::new);
        List<String> allowed = section.unlessDefault(
                "allow",
                field -> field.items().stream()
                        .map(item -> item.keyword(allowances))
                        .toList(),
                List.<String>of());
        return new ObjectiveSpec.StartRules(
                section.unlessDefault("torchrun_env", KeyedNode::flag, false),
                allowed.stream()
                        .map(word -> ObjectiveSpec.Allowance.valueOf(word.toUpperCase(Locale.ROOT)))
                        .collect(Collectors.toSet()),
                spellings,
                flags,
                ConfigSection.read(section, inputs));
    }

    /** The parts are checked one by one, so that an error gets the right line. */
    void checkPlaceholders(List<String> parameters) {
        if (!(spec instanceof ObjectiveSpec.Command command)) {
            return;
        }
        ReadingSection.checkPlaceholders(section, parameters);
        KeyedNode list = section.at(kind);
        for (KeyedNode word : list.items()) {
            if (!word.node().place().equals(list.node().place()) && word.text().contains("{")) {
                checkPart(word, part(command, List.of("program", word.text()), null, Map.of()), parameters);
            }
        }
        checkPart(list, part(command, command.words(), null, Map.of()), parameters);
        checkPart(section.at("workdir"), part(command, command.words(), command.workdir(), Map.of()), parameters);
        checkPart(section.at("env"), part(command, command.words(), null, command.env()), parameters);
        section.at("config").check(() -> ConfigCheck.checkTemplate(command, parameters));
    }

    private static void checkPart(KeyedNode field, ObjectiveSpec.Command part, List<String> parameters) {
        field.check(() -> CommandCheck.checkTemplate(part, parameters));
    }

    private static ObjectiveSpec.Command part(
            ObjectiveSpec.Command whole, List<String> words, @Nullable String workdir, Map<String, String> env) {
        return new ObjectiveSpec.Command(words, whole.folder(), workdir, env, whole.reading(), whole.start());
    }

    private static List<String> words(KeyedNode field) {
        if (field.node() instanceof YamlNode.Scalar) {
            String line = field.text().strip();
            return field.locateErrors(() -> CommandCheck.split(line));
        }
        ListMistakes.checkArguments(field);
        return field.items().stream().map(KeyedNode::text).toList();
    }

    private static Map<String, String> env(KeyedNode field) {
        Map<String, String> env = new LinkedHashMap<>();
        field.entries("{NAME: value}").forEach((name, value) -> env.put(name, value.text()));
        return env;
    }

    private ObjectiveSpec javaClass(Path folder) {
        return new ObjectiveSpec.JavaClass(
                section.required("class", KeyedNode::name, ""),
                paths(section, "classpath", folder).stream().map(Path::toString).toList(),
                withHomeFolder(section.unlessDefault("args", ObjectiveSection::arguments, Map.of())));
    }

    private static Map<String, Object> withHomeFolder(Map<?, ?> arguments) {
        Map<String, Object> expanded = new LinkedHashMap<>();
        arguments.forEach((name, value) -> expanded.put(name.toString(), valueWithHomeFolder(value)));
        return expanded;
    }

    private static Object valueWithHomeFolder(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(ObjectiveSection::valueWithHomeFolder).toList();
        }
        if (value instanceof Map<?, ?> map) {
            return withHomeFolder(map);
        }
        return value instanceof String text ? HomeFolder.expand(text) : value;
    }

    private static Map<String, Object> arguments(KeyedNode field) {
        Map<String, Object> arguments = new LinkedHashMap<>();
        field.entries("{epochs: 20}").forEach((name, value) -> {
            if (!value.node().isNull()) {
                arguments.put(name, argument(value));
            }
        });
        return arguments;
    }

    private static Object argument(KeyedNode field) {
        if (field.node() instanceof YamlNode.Sequence) {
            return field.items().stream().map(ObjectiveSection::argument).toList();
        }
        return field.node() instanceof YamlNode.Mapping ? arguments(field) : field.value();
    }
}
