package org.blocktune.worker.command;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.host.HomeFolder;
import org.blocktune.model.objective.ObjectiveSpec.Allowance;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.jspecify.annotations.Nullable;

/** A command's placeholders. */
final class CommandTemplate {
    static final String ARGS = "args";
    static final String TRIAL = "trial";
    static final String TRIAL_DIR = "trial_dir";
    static final String FOLDER = "folder";
    static final String OVERRIDES = "overrides";
    static final String CONFIG = "config";
    static final String SEED = "seed";
    static final String REPEAT = "repeat";
    static final List<String> BUILT_IN = List.of(ARGS, OVERRIDES, CONFIG, TRIAL, TRIAL_DIR, FOLDER, SEED, REPEAT);

    /** Whole awk actions, which look like placeholders. */
    private static final Set<String> AWK = Set.of("print", "next", "nextfile", "exit", "getline");

    static final Pattern OPTION = Pattern.compile("--?[A-Za-z][\\w.-]*");
    static final Set<String> SHELLS = Set.of("sh", "bash", "dash", "zsh", "ksh", "ssh", "xargs", "parallel");

    /** Group 1 is what stands in double braces, and group 2 what stands in single ones. */
    private static final Pattern BRACES = Pattern.compile("\\{\\{([^{}]++)}}|(?<!\\$)\\{([^{}]++)}");

    private static final Pattern NAME = Pattern.compile("[A-Za-z_][\\w.-]*");
    private static final Pattern IDENTIFIER = Pattern.compile("(?<![\\w.])[A-Za-z_][\\w.]*");
    /** Python's {@code lr:.4f}, {@code trial:03} and {@code name!r}. */
    private static final Pattern FORMATTED =
            Pattern.compile("([^:!]+)(?:![rsa]|:[<>^+ ]?\\d*,?(?:\\.\\d+)?[bdeEfFgGnsx%]|:(?:\\.|0|[<>^])\\d+)");

    private static final Pattern ARITHMETIC =
            Pattern.compile("(?!.*(?:\\+\\+|--))(?=.*[-+*/%(^])(?:[-+*/%^()\\w. ]|,(?=.*\\)))+");
    private static final Set<String> FUNCTIONS = Set.of(
            "int", "float", "str", "round", "min", "max", "abs", "pow", "log", "log10", "exp", "sqrt", "floor", "ceil");

    private final Command command;
    private final List<String> parameters;
    private final Set<String> parameterSet;
    private final Set<String> mentioned = new HashSet<>();
    private final Set<String> passed;
    private @Nullable HydraArguments hydra;
    private @Nullable Scripts scripts;
    private @Nullable ArgparseOptions options;

    CommandTemplate(Command command, List<String> parameters) {
        this.command = command;
        this.parameters = parameters;
        parameterSet = Set.copyOf(parameters);
        texts().forEach(text -> mentioned.addAll(names(text)));
        passed = PassedNames.of(this);
    }

    Command command() {
        return command;
    }

    List<String> parameters() {
        return parameters;
    }

    /** Whether the command, a variable or the working directory has this placeholder. */
    boolean mentions(String name) {
        return mentioned.contains(name);
    }

    /** Whether this built-in placeholder is used. A parameter of the same name takes its place. */
    boolean has(String builtIn) {
        return mentions(builtIn) && !parameterSet.contains(builtIn);
    }

    /** Whether an argument hands the program this value. See {@link PassedNames}. */
    boolean passes(String name) {
        return passed.contains(name);
    }

    /** The parameter whose placeholder is the whole text. */
    @Nullable
    String parameterOf(String text) {
        String name = text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : "";
        return parameterSet.contains(name) ? name : null;
    }

    /** Whether each placeholder has one of these characters on either side, or else the end of the text. */
    boolean standAlone(String text, String before, String after) {
        return placeholders(text)
                .allMatch(found -> text.substring(0, found.start()).matches("(?s)|.*[" + before + "]")
                        && text.substring(found.end()).matches("(?s)|[" + after + "].*"));
    }

    /** Whether this argument is a line for a shell, as after {@code bash -c}. */
    boolean isShellLine(int index) {
        List<String> before = command.words().subList(0, index);
        return index > 1
                && before.get(index - 1).matches("-[a-z]*c")
                && before.stream().anyMatch(word -> SHELLS.contains(new File(word).getName()));
    }

    /** The names in the placeholders of {@code text}, known or not. */
    List<String> names(String text) {
        return placeholders(text).map(found -> found.group(2)).toList();
    }

    /** Whether {@code text} may differ between trials. */
    boolean varies(String text) {
        return !names(text).stream().allMatch(FOLDER::equals);
    }

    /** Every text that may hold placeholders. */
    List<String> texts() {
        List<String> texts = new ArrayList<>(command.words());
        texts.addAll(command.env().values());
        if (command.workdir() != null) {
            texts.add(command.workdir());
        }
        return texts;
    }

    /** The texts in braces that are plainly meant as placeholders, but have a format or arithmetic, which none takes. */
    List<String> expressions(String text) {
        return BRACES.matcher(text)
                .results()
                .filter(match -> match.group(2) != null && isExpression(match.group(2)))
                .map(MatchResult::group)
                .toList();
    }

    Scripts scripts() {
        if (scripts == null) {
            scripts = new Scripts(command);
        }
        return scripts;
    }

    ArgparseOptions options() {
        if (options == null) {
            options = new ArgparseOptions(scripts());
        }
        return options;
    }

    HydraArguments hydra() {
        if (hydra == null) {
            hydra = new HydraArguments(this);
        }
        return hydra;
    }

    /**
     * A command as one trial runs it. {@code workdir} is absolute, and {@code env} has only what the user set.
     *
     * @param mistakes why the script would get something else than the trial records
     * @param text fills the placeholders of any other text
     */
    record Filled(
            List<String> words,
            String workdir,
            Map<String, String> env,
            List<String> mistakes,
            UnaryOperator<String> text) {
        Filled refuseMistakes() {
            if (!mistakes.isEmpty()) {
                throw new BadInputException(
                        mistakes.get(0) + ". If it is right as it is, add allow: [literal_arguments] under objective");
            }
            return this;
        }
    }

    /**
     * @param inConfig the names that the trial's config file passes on
     * @param inherited the variables that the values of {@code env} may refer to, besides each other
     */
    Filled fill(Attempt attempt, String trialDirectory, Set<String> inConfig, VariableExpander.Lookup inherited) {
        Map<String, String> builtIn = new HashMap<>(Map.of(
                TRIAL,
                Integer.toString(attempt.trial()),
                TRIAL_DIR,
                trialDirectory,
                FOLDER,
                command.folder(),
                SEED,
                Long.toString(attempt.seed()),
                REPEAT,
                Integer.toString(attempt.repeat())));
        TrialConfig.pathOfCopy(command).ifPresent(copy -> builtIn.put(CONFIG, trialDirectory + "/" + copy));
        builtIn.keySet().removeAll(parameterSet);
        ArgumentList arguments = new ArgumentList(this, attempt.params(), builtIn);

        Map<String, String> env = new LinkedHashMap<>();
        VariableExpander.Lookup lookup =
                (name, fallback) -> env.containsKey(name) ? env.get(name) : inherited.valueOf(name, fallback);
        command.env().forEach((name, value) -> {
            if (!arguments.isAbsent(value)) {
                env.put(name, VariableExpander.expand(name, value, lookup, arguments::text));
            }
        });
        String written = arguments.text(HomeFolder.expand(Objects.requireNonNullElse(command.workdir(), "")));
        File workdir = written.startsWith("/") ? new File(written) : new File(command.folder(), written);
        List<String> words = arguments.words(inConfig);
        if (!words.isEmpty() && words.get(0).indexOf('/') > 0 && !new File(workdir, words.get(0)).exists()) {
            words.set(0, new File(command.folder(), words.get(0)).getPath());
        }
        hydra().addRunFolder(words, trialDirectory);
        boolean insists = command.start().allowed().contains(Allowance.LITERAL_ARGUMENTS);
        return new Filled(words, workdir.getPath(), env, insists ? List.of() : arguments.mistakes(), arguments::text);
    }

    /**
     * One pass, so braces in a value stay as they are. {@code filler} gets each known placeholder, whose group 2 is the
     * name, and the text so far.
     */
    String replace(String text, BiFunction<MatchResult, StringBuilder, String> filler) {
        StringBuilder filled = new StringBuilder();
        int done = 0;
        for (Matcher match = BRACES.matcher(text); match.find(); done = match.end()) {
            filled.append(text, done, match.start());
            String name = match.group(match.group(1) != null ? 1 : 2);
            String replacement = match.group();
            if (match.group(1) != null) {
                boolean escaped = NAME.matcher(name).matches() || parameterSet.contains(name) || isExpression(name);
                replacement = escaped ? "{" + name + "}" : replacement;
            } else if (parameterSet.contains(name) || BUILT_IN.contains(name)) {
                replacement = filler.apply(match, filled);
            }
            filled.append(replacement);
        }
        return filled.append(text, done, text.length()).toString();
    }

    private Stream<MatchResult> placeholders(String text) {
        return BRACES.matcher(text).results().filter(found -> {
            String name = found.group(2);
            return name != null
                    && (parameterSet.contains(name) || (NAME.matcher(name).matches() && !AWK.contains(name)));
        });
    }

    /** Awk's and JSON's braces have other words, quotes or signs, and a YAML map has a value after its colon. */
    private boolean isExpression(String inner) {
        Predicate<String> known = name -> parameters.contains(name) || BUILT_IN.contains(name);
        Matcher formatted = FORMATTED.matcher(inner);
        String expression = formatted.matches() ? formatted.group(1) : inner;
        if (known.test(inner) || known.test(expression.strip())) {
            return !known.test(inner);
        }
        List<String> names =
                IDENTIFIER.matcher(expression).results().map(MatchResult::group).toList();
        return ARITHMETIC.matcher(expression).matches()
                && names.stream().anyMatch(known)
                && names.stream().allMatch(known.or(FUNCTIONS::contains));
    }
}
