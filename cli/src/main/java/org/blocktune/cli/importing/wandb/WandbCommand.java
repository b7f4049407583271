package org.blocktune.cli.importing.wandb;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.model.Spelling;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.worker.command.CommandCheck;
import org.blocktune.worker.machine.Programs;

/**
 * Translates the macros of {@code command}, so that the script gets the arguments that {@code wandb agent} gives it. A
 * value goes through a placeholder where one gives the same text. The rest is left as <code>${kind:NAME}</code> for
 * {@code blocktune_wandb.py}, which then starts the command.
 */
final class WandbCommand {
    static final List<String> DEFAULT = List.of("${env}", "${interpreter}", "${program}", "${args}");

    private static final List<String> MACROS = List.of(
            "env",
            "interpreter",
            "program",
            "args",
            "args_no_hyphens",
            "args_no_boolean_flags",
            "args_no_equals",
            "args_json",
            "args_json_file",
            "args_append_hydra",
            "args_override_hydra");
    private static final String ENV = "/usr/bin/env";
    private static final Pattern MACRO = Pattern.compile("\\$\\{([^{}]*)}");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{envvar:[A-Z0-9_]*}");
    /** What <code>{overrides}</code> passes on as it is. It quotes other texts, and W&amp;B does not. */
    private static final Pattern PLAIN_TO_HYDRA =
            Pattern.compile("(?!(?i:null|true|false|inf|nan)$)[A-Za-z_][\\w./-]*");

    private final ImportDraft draft;
    private final String interpreter;
    private final List<String> words = new ArrayList<>();
    /** By top-level name, which is what W&amp;B passes. For a group, it has the first of its parameters. */
    private final Map<String, WandbParameter> passed = new LinkedHashMap<>();

    private final boolean usesFlags;
    private boolean needsLauncher;
    private boolean passesParameters;
    private boolean hasRawOverrides;

    /** {@code program} is empty where the file names none, and {@code given} then has no such macro. */
    WandbCommand(List<String> given, String program, List<WandbParameter> parameters, Path workdir, ImportDraft draft) {
        this.draft = draft;
        // wandb agent starts "python", which many systems have only as python3.
        interpreter = Programs.onPath("python", System.getenv(), workdir).isPresent() ? "python" : "python3";
        parameters.forEach(parameter -> passed.putIfAbsent(parameter.path().get(0), parameter));
        // A boolean with one value becomes a constant flag, and the space must keep a parameter.
        usesFlags = given.stream()
                        .filter(word -> word.matches("\\$\\{args(?!_json)\\w*}"))
                        .toList()
                        .equals(List.of("${args_no_boolean_flags}"))
                && parameters.stream()
                        .anyMatch(parameter ->
                                parameter.values().size() != 1 || !(parameter.isConstant() || parameter.isBoolean()));
        given.forEach(word -> add(word, program));
        if (words.size() > 1 && words.get(0).equals(ENV) && !words.get(1).matches("(?s)-.*|.*=.*")) {
            words.remove(0);
        }
    }

    List<String> words() {
        return List.copyOf(words);
    }

    String interpreter() {
        return interpreter;
    }

    boolean needsLauncher() {
        return needsLauncher;
    }

    /** Whether it has a {@code name=value} whose text Hydra must get without quotes, as it does from W&amp;B. */
    boolean hasRawOverrides() {
        return hasRawOverrides;
    }

    boolean passesParameters() {
        return passesParameters;
    }

    /** The parameter as the space must have it for this command. */
    WandbParameter adapted(WandbParameter parameter) {
        return usesFlags && parameter.isBoolean() ? parameter.asFlag() : parameter;
    }

    private void add(String word, String program) {
        Matcher macro = MACRO.matcher(word);
        if (!macro.matches() || VARIABLE.matcher(word).matches()) {
            needsLauncher |= VARIABLE.matcher(word).find();
            MACRO.matcher(word)
                    .results()
                    .filter(inner -> MACROS.contains(inner.group(1)))
                    .forEach(inner -> draft.differs("command: W&B expands " + inner.group()
                            + " only as a whole argument, so it stays as text in '" + word + "'."));
            words.add(CommandCheck.literal(word));
            return;
        }
        String name = macro.group(1);
        passesParameters |= name.startsWith("args") && MACROS.contains(name);
        switch (name) {
            case "env" -> words.add(ENV);
            case "interpreter" -> words.add(interpreter);
            case "program" -> words.add(CommandCheck.literal(program));
            case "args" -> addAll("--", "=", allAreScalars() ? "{args}" : "");
            case "args_no_equals" -> addAll("--", " ", "");
            case "args_no_hyphens" -> addAll("", "=", allArePlainToHydra() ? "{overrides}" : "");
            case "args_append_hydra" -> addAll("+", "=", "");
            case "args_override_hydra" -> addAll("++", "=", "");
            case "args_no_boolean_flags" -> addFlags();
            case "args_json", "args_json_file" -> words.add(forLauncher("wandb", name));
            default ->
                draft.differs("command: " + word + " is no macro of W&B, which drops it, so it is left out."
                        + Spelling.nearest(name, MACROS)
                                .map(near -> " Was ${" + near + "} meant?")
                                .orElse(""));
        }
    }

    /** {@code shortForm} stands for all the arguments, unless it is empty. A space as the separator makes two. */
    private void addAll(String prefix, String separator, String shortForm) {
        if (!shortForm.isEmpty()) {
            words.add(shortForm);
            return;
        }
        hasRawOverrides |= !prefix.startsWith("-") && !allArePlainToHydra();
        passed.forEach((name, parameter) -> {
            String value = parameter.isScalar() ? "{" + name + "}" : forLauncher("config", name);
            words.addAll(separator.equals(" ") ? List.of(prefix + name, value) : List.of(prefix + name + "=" + value));
        });
    }

    private void addFlags() {
        if (usesFlags && allAreScalars() && passed.values().stream().noneMatch(WandbCommand::mixesBooleans)) {
            words.add("{args}");
            return;
        }
        passed.forEach((name, parameter) -> {
            if (usesFlags && parameter.isBoolean()) {
                words.add("{" + name + "}");
            } else if (parameter.isScalar() && parameter.values().stream().noneMatch(Boolean.class::isInstance)) {
                words.add("--" + name + "={" + name + "}");
            } else {
                words.add(forLauncher("option", name));
            }
        });
    }

    private static boolean mixesBooleans(WandbParameter parameter) {
        return !parameter.isBoolean() && parameter.values().stream().anyMatch(Boolean.class::isInstance);
    }

    private String forLauncher(String kind, String name) {
        needsLauncher = true;
        return "${" + kind + ":" + name + "}";
    }

    /** A parameter takes the place of the placeholder with its name. */
    private boolean allAreScalars() {
        return passed.values().stream().allMatch(WandbParameter::isScalar)
                && Set.of("args", "overrides").stream().noneMatch(passed::containsKey);
    }

    private boolean allArePlainToHydra() {
        return allAreScalars()
                && passed.values().stream()
                        .flatMap(parameter -> parameter.values().stream())
                        .allMatch(value -> value instanceof String text
                                ? PLAIN_TO_HYDRA.matcher(text).matches()
                                : !value.equals(NullValue.NULL));
    }
}
