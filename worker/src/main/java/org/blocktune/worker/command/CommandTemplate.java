package org.blocktune.worker.command;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.File;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
    static final List<String> BUILT_IN = List.of(ARGS, TRIAL, TRIAL_DIR, FOLDER);

    /** Whole awk actions, which look like placeholders. */
    private static final Set<String> AWK = Set.of("print", "next", "nextfile", "exit", "getline");

    static final Pattern OPTION = Pattern.compile("--?[A-Za-z][\\w.-]*");
    private static final Pattern ASSIGNMENT = Pattern.compile("[-+]*[\\w./-]+=(\\{.*})");

    private static final Pattern OPTION_BEFORE = Pattern.compile("(--?[A-Za-z][\\w.-]*)(?:=| +)[\"']?$");
    private static final Pattern FALSE = Pattern.compile("(?i)false|no|off|0");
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
    private @Nullable Scripts scripts;
    private @Nullable ArgparseOptions options;

    CommandTemplate(Command command, List<String> parameters) {
        this.command = command;
        this.parameters = parameters;
    }

    /** The names in the placeholders of {@code text}, known or not. */
    List<String> names(String text) {
        return BRACES.matcher(text)
                .results()
                .map(match -> match.group(2))
                .filter(name -> name != null
                        && (parameters.contains(name) || (NAME.matcher(name).matches() && !AWK.contains(name))))
                .toList();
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

    /** A command as one trial runs it. {@code workdir} is absolute, and {@code env} has only what the user set. */
    record Filled(List<String> words, String workdir, Map<String, String> env) {}

    /** {@code inherited} has the variables that the values of {@code env} may refer to, besides each other. */
    Filled fill(Map<String, Object> params, int trial, String trialDirectory, VariableExpander.Lookup inherited) {
        Map<String, String> values = new HashMap<>(
                Map.of(TRIAL, Integer.toString(trial), TRIAL_DIR, trialDirectory, FOLDER, command.folder()));
        parameters.forEach(name -> values.put(name, ""));
        params.forEach((name, value) -> values.put(name, spelled(name, value)));
        Set<String> inactive = parameters.stream()
                .filter(name -> !params.containsKey(name))
                .map(name -> "{" + name + "}")
                .collect(Collectors.toSet());

        Map<String, String> env = new LinkedHashMap<>();
        VariableExpander.Lookup lookup =
                (name, fallback) -> env.containsKey(name) ? env.get(name) : inherited.valueOf(name, fallback);
        command.env().forEach((name, value) -> {
            if (!inactive.contains(value)) {
                env.put(name, VariableExpander.expand(name, value, lookup, text -> fill(text, values, null)));
            }
        });
        String written = fill(HomeFolder.expand(Objects.requireNonNullElse(command.workdir(), "")), values, null);
        File workdir = written.startsWith("/") ? new File(written) : new File(command.folder(), written);
        List<String> words = fillWords(params.keySet(), values, inactive);
        if (!words.isEmpty() && words.get(0).indexOf('/') > 0 && !new File(workdir, words.get(0)).exists()) {
            words.set(0, new File(command.folder(), words.get(0)).getPath());
        }
        giveHydraItsFolder(words, trialDirectory);
        return new Filled(words, workdir.getPath(), env);
    }

    private List<String> fillWords(Set<String> active, Map<String, String> values, Set<String> inactive) {
        List<String> words = new ArrayList<>();
        String previous = "";
        for (String word : command.words()) {
            Matcher assignment = ASSIGNMENT.matcher(word);
            if (word.equals("{" + ARGS + "}")) {
                for (String name : active) {
                    String value = values.getOrDefault(name, "");
                    words.add("--" + name + "=" + (needsEmptyText("--" + name, value) ? "" : value));
                }
            } else if (inactive.contains(word) && OPTION.matcher(previous).matches()) {
                words.remove(words.size() - 1);
            } else if (!assignment.matches() || !inactive.contains(assignment.group(1))) {
                words.add(fill(HomeFolder.expand(word), values, previous));
            }
            previous = word;
        }
        return words;
    }

    /** One pass, so braces in a value stay as they are. {@code previous} is the argument before, or null outside them. */
    private String fill(String text, Map<String, String> values, @Nullable String previous) {
        return BRACES.matcher(text).replaceAll(match -> {
            String name = match.group(match.group(1) != null ? 1 : 2);
            if (match.group(1) != null) {
                boolean escaped = NAME.matcher(name).matches() || parameters.contains(name) || isExpression(name);
                return Matcher.quoteReplacement(escaped ? "{" + name + "}" : match.group());
            }
            String value = values.getOrDefault(name, match.group());
            return Matcher.quoteReplacement(
                    previous == null || !parameters.contains(name)
                            ? value
                            : forItsOption(name, value, text, match.start(), previous));
        });
    }

    /** The value of the placeholder at {@code start} of an argument, as the option that it follows needs it. */
    private String forItsOption(String name, String value, String word, int start, String previous) {
        if (word.equals("{" + name + "}")) {
            return needsEmptyText(previous.startsWith("-") ? previous : name, value) ? "" : value;
        }
        Matcher option = OPTION_BEFORE.matcher(word).region(0, start);
        if (!option.find() || !needsEmptyText(option.group(1), value)) {
            return value;
        }
        return option.group().endsWith(" ") ? "''" : ""; // The space is in a line for a shell.
    }

    private boolean needsEmptyText(String option, String value) {
        return FALSE.matcher(value).matches() && options().readsTextAsTrue(option);
    }

    /** Hydra names its folder after the second of the start, so trials that start together would share one. */
    private void giveHydraItsFolder(List<String> words, String trialDirectory) {
        boolean direct = words.size() > 1
                && words.get(0).matches("(.*/)?python[\\d.]*|.*\\.py")
                && !words.contains("-c")
                && words.stream().noneMatch(word -> word.contains("hydra.run.dir="));
        if (direct
                && !command.start().allowed().contains(Allowance.SHARED_OUTPUT)
                && !varies(Objects.requireNonNullElse(command.workdir(), ""))
                && scripts().useHydra()) {
            // Hydra takes its overrides only in one run.
            int last = words.size() - 1;
            while (last > 0 && !words.get(last).matches("(?s)[+~]*[\\w./@]+=.*")) {
                last--;
            }
            words.add(last > 0 ? last + 1 : words.size(), "hydra.run.dir='" + trialDirectory.replace("'", "\\'") + "'");
        }
    }

    private String spelled(String name, Object value) {
        String text = text(value);
        return value instanceof Boolean
                ? command.start().spellings().getOrDefault(name, Map.of()).getOrDefault(text, text)
                : text;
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

    /**
     * A real has the fewest digits that read back exactly, and no exponent unless it is extreme: argparse takes -1e-05
     * for an option, and YAML 1.1 takes 1e-05 for a string.
     */
    static String text(Object value) {
        if (!(value instanceof Double real) || !Double.isFinite(real)) {
            return value.toString();
        }
        String shortest = NumberOutput.toString(real, true);
        double size = Math.abs(real);
        if (size != 0 && (size < 1e-30 || size > 1e30)) {
            return shortest.replace("E-", "e-").replace("E", "e+");
        }
        String plain = new BigDecimal(shortest).stripTrailingZeros().toPlainString();
        return plain.contains(".") ? plain : plain + ".0";
    }
}
