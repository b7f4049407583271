package org.blocktune.worker.command;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.blocktune.model.BadInputException;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.objective.ObjectiveSpec.Allowance;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.worker.command.OutputOptions.Kind;
import org.blocktune.worker.command.OutputOptions.OutputPath;
import org.blocktune.worker.value.HydraText;
import org.jspecify.annotations.Nullable;

/** Refuses a command that would run, but give the script something else than the trial records. */
final class CommandMistakes {
    private static final String PARAMS = "BLOCKTUNE_PARAMS";

    /** The variable, or a call of the Python package's {@code params}, under any alias. */
    private static final Pattern READS_PARAMS =
            Pattern.compile(PARAMS + "|(?s)\\A(?=.*\\b(?:import|from) blocktune\\b).*\\bparams\\(\\)");

    private final Command command;
    private final List<String> words;
    private final ParameterNames parameters;
    private final CommandTemplate template;
    private final ValueWords values;
    private @Nullable Boolean readsParams;

    CommandMistakes(Command command, ParameterNames parameters) {
        this.command = command;
        this.parameters = parameters;
        words = command.words();
        template = new CommandTemplate(command, parameters.all());
        values = new ValueWords(template);
    }

    void refuse() {
        expressions();
        shellSyntax();
        parametersNeverGiven();
        valuesLeftBehind();
        valuesThatArriveOtherwise();
        for (OutputPath place : sharedPlaces()) {
            refuseUnless(
                    place.kind() == Kind.OTHER_FILE,
                    Allowance.SHARED_OUTPUT,
                    "every trial would write to " + place.shown() + ", and could overwrite or load another's files."
                            + " Write \"" + place.inTrialDirectory()
                            + "\" there. If trials may share it");
        }
    }

    /** For a sweep's first launch: a folder that is named after the trial's id may be an earlier sweep's. */
    void refuseOldOutput() {
        List<String> places = new ArrayList<>(List.of(Objects.requireNonNullElse(command.workdir(), "")));
        OutputOptions.of(command).stream()
                .filter(place -> place.kind() != Kind.OTHER_FILE)
                .forEach(place -> places.add(place.value()));
        File base = new File(command.folder());
        for (String place : places) {
            File first = Scripts.resolve(base, place.replace("{trial}", "0"), command);
            String[] entries = first.list();
            refuseUnless(
                    !place.contains("{trial}") || (entries == null ? !first.exists() : entries.length == 0),
                    Allowance.SHARED_OUTPUT,
                    first + " is left from an earlier run, and the new trial 0 could load its checkpoint. Move the old"
                            + " folders away, or write \"{trial_dir}\" in place of " + place + ". If they do no harm");
            base = place.equals(places.get(0)) ? first : base;
        }
    }

    /** The places that are the same for every trial. */
    List<OutputPath> sharedPlaces() {
        boolean ownWorkdir = varies(Objects.requireNonNullElse(command.workdir(), ""))
                || words.stream().anyMatch(word -> word.matches("(?s)(.*\\W)?cd \\S*(BLOCKTUNE_TRIAL|\\{trial).*"));
        return OutputOptions.of(command).stream()
                .filter(place ->
                        !varies(place.value()) && (!ownWorkdir || place.value().matches("(/|~/|\\{folder}).*")))
                .toList();
    }

    /** Whether the program can learn of no parameter at all. */
    boolean givesNoParameter() {
        return parameters.all().stream().allMatch(this::isNeverGiven);
    }

    CommandTemplate template() {
        return template;
    }

    boolean hasShell() {
        return words.stream().anyMatch(word -> CommandTemplate.SHELLS.contains(new File(word).getName()));
    }

    boolean varies(String text) {
        return template.varies(text) || text.matches("(?s).*(BLOCKTUNE_|\\$\\{?[($a-z\\d]|\\$\\{?RANDOM).*");
    }

    private boolean readsParams() {
        if (readsParams == null) {
            readsParams = PythonFunction.of(command).isPresent()
                    || template.texts().stream().anyMatch(READS_PARAMS.asPredicate())
                    || template.scripts().mention(READS_PARAMS);
        }
        return readsParams;
    }

    private void expressions() {
        for (String text : template.texts()) {
            // Python's own f-strings, in code that the command holds.
            if (!text.matches("(?s).*(\\bf[\"']|\\.format\\().*")) {
                template.expressions(text).stream().findFirst().ifPresent(found -> {
                    throw new BadInputException(
                            "a placeholder takes no format and no arithmetic, so the program would get "
                                    + found + " as it stands. Write the parameter's name alone, as in {" + nameIn(found)
                                    + "}, and let the script do the rest. If the braces are your own, write {" + found
                                    + "}");
                });
            }
            for (String name : parameters.all()) {
                if (text.contains("${" + name + "}") && isNeverGiven(name) && System.getenv(name) == null) {
                    throw new BadInputException("${" + name + "} is no placeholder. Write {" + name + "}, with no $");
                }
            }
        }
        for (String all : List.of("{args}", "{overrides}")) {
            if (words.contains("$" + all)) {
                throw new BadInputException("$" + all + " is no placeholder. Write \"" + all + "\", with no $");
            }
        }
    }

    private String nameIn(String expression) {
        return parameters.all().stream()
                .filter(name -> expression.matches("(?s).*(?<![\\w.])" + Pattern.quote(name) + "(?!\\w).*"))
                .findFirst()
                .orElse(CommandTemplate.TRIAL);
    }

    /** {@link ConfigCheck} refuses a name that neither the config file nor the command has. */
    private boolean isNeverGiven(String name) {
        return !template.mentions(name)
                && !template.has(CommandTemplate.ARGS)
                && !template.has(CommandTemplate.OVERRIDES)
                && command.start().config() == null
                && !readsParams();
    }

    private void parametersNeverGiven() {
        Set<String> used = parameters.used();
        List<String> missing = parameters.all().stream()
                .filter(name -> !used.contains(name) && isNeverGiven(name))
                .toList();
        boolean tuned = parameters.space().isEmpty()
                || parameters.space().stream().anyMatch(parameter -> missing.contains(parameter.name()));
        refuseUnless(
                missing.isEmpty() || givesNoParameter(),
                Allowance.UNUSED_PARAMETERS,
                "the command is never given " + String.join(", ", missing)
                        + (tuned
                                ? ", so the sweep would name a best value that had no effect"
                                : ", and nothing else uses that")
                        + ". Add \"{" + String.join("}\", \"{", missing) + "}\" or \""
                        + (template.hydra().isHydra() ? "{overrides}" : "{args}") + "\" to it, or remove that from the "
                        + (tuned ? "space" : "sweep file") + ". If the program reads " + PARAMS);
    }

    /** Tries each listed value that is not simply written out. A derived value is checked when its trial starts. */
    private void valuesThatArriveOtherwise() {
        Set<String> inConfig = ConfigCheck.names(command, parameters.all());
        for (String name : parameters.all()) {
            parameters.listedValues(name).stream()
                    .filter(value ->
                            !(value instanceof Number || value instanceof String) || HydraText.isSpecial(value))
                    .forEach(value -> template.fill(
                                    new Attempt(0, 1, 0, Map.of(name, value)),
                                    "/",
                                    inConfig,
                                    (variable, fallback) -> "")
                            .refuseMistakes());
        }
    }

    /** An inactive parameter, or a null, is removed with its option, which is right only if it is that option's only value. */
    private void valuesLeftBehind() {
        for (String name : parameters.all()) {
            boolean conditional = parameters.conditional().contains(name) && !values.isSwitch(name);
            if (!conditional
                    && parameters.listedValues(name).stream().noneMatch(value -> values.isLeftOut(name, value))) {
                continue;
            }
            String placeholder = "{" + name + "}";
            for (int i = 1; i < words.size(); i++) {
                String word = words.get(i);
                boolean inList = conditional && (word.contains(placeholder + ",") || word.contains("," + placeholder));
                if ((inList && !word.contains(" ")) || (word.equals(placeholder) && isOneOfSeveral(i))) {
                    refuseUnless(
                            false,
                            Allowance.LITERAL_ARGUMENTS,
                            placeholder
                                    + " is one of several values of an option, so where "
                                    + (conditional ? "its 'when' turns it off" : "it is null")
                                    + ", the others would be left behind. Give it an option of its own, or "
                                    + (conditional ? "remove its 'when'" : "spelling: {null: None}")
                                    + ". If the program expects that");
                }
            }
        }
    }

    private boolean isOneOfSeveral(int index) {
        int start = index;
        while (isValue(words.get(start - 1)) && start > 1) {
            start--;
        }
        String option = words.get(start - 1);
        if (!CommandTemplate.OPTION.matcher(option).matches()
                || template.options().takesOneValue(option)) {
            return false;
        }
        String next = index + 1 < words.size() ? words.get(index + 1) : "-";
        return start < index
                || isValue(next)
                || (template.options().takesSeveralValues(option)
                        && !next.startsWith("-")
                        && !next.equals("{args}")
                        && !isSwitch(next));
    }

    private boolean isValue(String word) {
        return ArgumentList.NUMBER.matcher(word).matches() || (template.parameterOf(word) != null && !isSwitch(word));
    }

    private boolean isSwitch(String word) {
        String name = template.parameterOf(word);
        return name != null && values.isSwitch(name);
    }

    private void shellSyntax() {
        for (int i = 0; i < words.size() && !hasShell(); i++) {
            String word = words.get(i);
            boolean between = i > 0
                    && i + 1 < words.size()
                    && !words.get(i - 1).startsWith("-")
                    && !words.get(i + 1).startsWith("-");
            String noShell = "no shell runs the command, so the program would get " + word + " as it stands. ";
            refuseUnless(
                    !word.matches("&&|\\|\\||2>&1|&>|2>") && !(between && word.matches("[|>]|>>")),
                    Allowance.LITERAL_ARGUMENTS,
                    noShell
                            + "Its output is logged for you; for a shell, write [bash, -c, '...']. If it is meant as text");
            refuseUnless(
                    !word.matches("(?s)(?:[-+]*[\\w.-]+=)?\\$(?:[A-Z_]{2,}|\\{[A-Z_]{2,}})/.*")
                            || template.scripts().mention(Pattern.compile("expandvars|@hydra")),
                    Allowance.LITERAL_ARGUMENTS,
                    noShell
                            + "Write the path out, start it with ~/, or write [bash, -c, '...']. If it is meant as text");
            refuseUnless(
                    !word.matches("--?[A-Za-z][\\w.-]* \\{[\\w.-]+}")
                            || (i > 0 && words.get(i - 1).startsWith("-")),
                    Allowance.LITERAL_ARGUMENTS,
                    "the program would get \"" + word + "\" as one argument. Make the option and its value two items of"
                            + " the list. If it is meant as one");
        }
    }

    /** {@code problem} ends in the condition under which the user may insist. */
    private void refuseUnless(boolean fine, Allowance allowance, String problem) {
        if (!fine && !command.start().allowed().contains(allowance)) {
            throw new BadInputException(
                    problem + ", add allow: [" + allowance.name().toLowerCase(Locale.ROOT) + "] under objective");
        }
    }
}
