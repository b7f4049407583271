package org.blocktune.cli.init;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.cli.writing.ParameterLine;
import org.blocktune.model.BadInputException;
import org.blocktune.worker.command.CommandCheck;
import org.blocktune.worker.command.DeclaredOptions;

/**
 * The parts of a new sweep file that follow from a command.
 *
 * @param env the variables that were set before the program's name
 * @param left by reason, the numbers and switches that stay as written
 * @param notes sentences about anything else that the user should know
 */
record ImportDraft(
        List<String> words,
        Map<String, String> env,
        List<ParameterLine> space,
        List<String> constraints,
        Map<String, Set<String>> left,
        List<String> notes) {
    static final Pattern VARIABLE = Pattern.compile("(?s)([A-Za-z_]\\w*)=(.*)");
    /** As in Lightning's {@code {epoch}-{val_loss:.2f}}. Group 1 is the name. */
    private static final Pattern FORMAT_FIELD =
            Pattern.compile("(?<![{$])\\{([A-Za-z_][\\w./-]*+)(?::[<>^+ ]?[\\d,.]*+[a-z%]?)}");

    private static final Pattern FIELD = Pattern.compile("(?<![{$])\\{[A-Za-z_][\\w.-]*+}");
    private static final Pattern HEADS = Pattern.compile("(\\w+_)?n?heads?");
    private static final Pattern MODEL_WIDTH =
            Pattern.compile("hidden(_size|_dim)?|d_model|n_embd|emb(ed)?(ding)?_(dim|size)|(model_)?dim|width");

    /** Tunes the command's placeholders; or, if it has none, its numbers and switches; or else a learning rate. */
    static ImportDraft of(List<String> typed, Path workdir) {
        Map<String, String> env = new LinkedHashMap<>();
        List<String> command = new ArrayList<>(typed);
        while (command.size() > 1) {
            Matcher set = VARIABLE.matcher(command.get(0));
            if (!set.matches()) {
                break;
            }
            env.put(set.group(1), set.group(2));
            command.remove(0);
        }
        List<String> notes = new ArrayList<>();
        List<String> texts = new ArrayList<>(command);
        boolean ownBraces = CommandCheck.placeholders(command.stream()
                        .filter(FORMAT_FIELD.asPredicate().negate())
                        .toList())
                .isEmpty();
        if (ownBraces && Launchers.shellLine(command).isEmpty()) {
            texts.replaceAll(word -> FORMAT_FIELD.matcher(word).find() ? withFieldsAsText(word) : word);
        }
        boolean hydra = CommandCheck.usesHydra(command, workdir);
        if (hydra) {
            HydraOverrides.refuseMultirun(command.subList(Launchers.firstArgument(command), command.size()));
        }
        List<String> words = withOwnOutput(texts, workdir);
        if (!words.equals(texts)) {
            notes.add("Each trial writes to a folder of its own, {trial_dir}.");
        }
        Launchers.startingRanks(words)
                .ifPresent(launcher -> notes.add(launcher + " starts ranks of its own, and trials that run at once"
                        + " may ask for the same port or GPU. To have Blocktune place them, remove it and set"
                        + " block_size."));

        List<String> withVariables = new ArrayList<>(words);
        withVariables.addAll(env.values());
        List<String> names = CommandCheck.placeholders(withVariables);
        if (!names.isEmpty() || words.contains("{args}") || words.contains("{overrides}")) {
            List<ParameterLine> space = (names.isEmpty() ? List.of("lr") : names)
                    .stream().map(Ranges::usual).toList();
            return new ImportDraft(words, env, space, List.of(), Map.of(), notes);
        }
        TunedArguments tuned = new TunedArguments(
                words,
                firstTunable(words),
                new DeclaredOptions(words, workdir),
                hydra ? new HydraOverrides(words, workdir) : null);
        List<String> result = new ArrayList<>(tuned.words());
        List<ParameterLine> space = tuned.space();
        if (space.isEmpty()) {
            space = List.of(Ranges.usual("lr"));
            result.add(hydra ? HydraOverrides.endOfOverrides(result) : result.size(), hydra ? "lr={lr}" : "{args}");
            notes.add("The command has nothing to tune, so it is given " + (hydra ? "lr" : "--lr")
                    + "=VALUE. If the program has no such setting, put one that it has in the space.");
        }
        List<String> tunedNames = space.stream().map(ParameterLine::name).toList();
        result.replaceAll(word ->
                FORMAT_FIELD.matcher(word).replaceAll(field -> tunedNames.contains(field.group(1)) ? "{$0}" : "$0"));
        return new ImportDraft(result, env, space, headsDivideWidth(space), tuned.left(), notes);
    }

    /** Whether the default trial runs what the user typed. */
    boolean hasDefaults() {
        return space.stream().allMatch(line -> line.keys().containsKey("default"));
    }

    /** Beside a field with a format, {@code {epoch}} is the script's own too, and no placeholder. */
    private static String withFieldsAsText(String word) {
        return FIELD.matcher(word)
                .replaceAll(field ->
                        CommandCheck.placeholders(List.of(field.group())).isEmpty() ? "$0" : "{$0}");
    }

    private static List<String> withOwnOutput(List<String> typed, Path workdir) {
        List<String> words = new ArrayList<>(CommandCheck.withOwnOutput(typed, workdir));
        if (words.size() > typed.size() && words.get(typed.size()).startsWith("hydra.run.dir=")) {
            words.add(HydraOverrides.endOfOverrides(typed), words.remove(typed.size()));
        }
        return words;
    }

    /** A shell takes the word after its line as its own name, and hands the rest on only where the line has "$@". */
    private static int firstTunable(List<String> words) {
        int first = Launchers.firstArgument(words);
        String line = Launchers.shellLine(words).orElse(null);
        if (line != null && (first == words.size() || !line.matches("(?s).*\\$\\{?[@*\\d].*"))) {
            throw new BadInputException("init cannot tell what to tune in a line for a shell. In that line, write"
                    + " {name} in place of each value to tune, as in: --lr {lr}");
        }
        return line == null ? first : first + 1;
    }

    /** A transformer fails unless its heads divide its width. */
    private static List<String> headsDivideWidth(List<ParameterLine> space) {
        List<ParameterLine> heads = wholeNumbers(space, HEADS);
        List<ParameterLine> widths = wholeNumbers(space, MODEL_WIDTH);
        if (heads.size() == 1
                && widths.size() == 1
                && heads.get(0).keys().get("default") instanceof Long count
                && widths.get(0).keys().get("default") instanceof Long width
                && width % count == 0) {
            return List.of(widths.get(0).name() + " % " + heads.get(0).name() + " == 0");
        }
        return List.of();
    }

    private static List<ParameterLine> wholeNumbers(List<ParameterLine> space, Pattern names) {
        return space.stream()
                .filter(line ->
                        names.matcher(SettingName.of(line.name()).last()).matches())
                .filter(line -> line.keys().get("default") instanceof Long value && value > 0)
                .toList();
    }
}
