package org.blocktune.cli.init;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.blocktune.cli.writing.ParameterLine;
import org.blocktune.model.secret.SecretNames;
import org.blocktune.worker.command.CommandCheck;
import org.blocktune.worker.command.DeclaredOptions;
import org.jspecify.annotations.Nullable;

/** Puts a placeholder in place of each number, switch and boolean of a command that can be tuned. */
final class TunedArguments {
    /** In a longer list of reals, the items are weights or statistics, not hyperparameters. */
    private static final int MOST_REALS = 4;

    private final DeclaredOptions declared;
    private final @Nullable HydraOverrides hydra;
    private final List<String> words = new ArrayList<>();
    private final Map<String, ParameterLine> space = new LinkedHashMap<>();
    private final Map<String, Set<String>> left = new LinkedHashMap<>();

    /** {@code hydra} is null unless the program is a Hydra application. */
    TunedArguments(List<String> command, int first, DeclaredOptions declared, @Nullable HydraOverrides hydra) {
        this.declared = declared;
        this.hydra = hydra;
        words.addAll(command.subList(0, first));
        words.stream()
                .filter(word -> word.matches("--?[A-Za-z][\\w-]*(=\\d+)?") && !word.matches("-[a-z]*[cm]|-jar"))
                .forEach(word -> leave(word.replaceAll("=.*", ""), "the launcher's own"));
        List<Argument> arguments = Argument.parse(command, first, declared);
        Map<String, Long> uses = arguments.stream().collect(Collectors.groupingBy(this::name, Collectors.counting()));
        for (Argument argument : arguments) {
            List<String> typed = command.subList(argument.from(), argument.to());
            if (hydra != null && argument.isOverride() && hydra.picksFromGroup(argument)) {
                leave(argument.key(), "a config group");
                words.addAll(typed);
            } else if (isText(argument)) {
                words.addAll(typed);
            } else {
                Optional<String> reason = whyFixed(argument, uses.getOrDefault(name(argument), 0L))
                        .or(() ->
                                Optional.of("it ends the list before it").filter(why -> endsAList(argument, command)));
                reason.ifPresent(why -> leave(argument.key().isEmpty() ? typed.get(0) : argument.key(), why));
                words.addAll(reason.isPresent() ? typed : tune(argument));
            }
        }
    }

    List<String> words() {
        return words;
    }

    List<ParameterLine> space() {
        return List.copyOf(space.values());
    }

    /** By reason, the options that stay as written. Their values are not here, since one may be a secret. */
    Map<String, Set<String>> left() {
        return left;
    }

    private void leave(String key, String reason) {
        left.computeIfAbsent(reason, none -> new LinkedHashSet<>()).add(key);
    }

    /** In {@code --units 64 --amp data}, the list would take the positional argument if the switch were off. */
    private boolean endsAList(Argument argument, List<String> command) {
        return argument.values().isEmpty()
                && argument.to() < command.size()
                && !command.get(argument.to()).startsWith("-")
                && command.subList(0, argument.from()).stream().anyMatch(declared::takesSeveralValues);
    }

    private static boolean isText(Argument argument) {
        return !argument.values().isEmpty() && numbers(argument).isEmpty() && !isBoolean(argument);
    }

    private static boolean isBoolean(Argument argument) {
        return !argument.key().isEmpty()
                && argument.values().size() == 1
                && argument.values().get(0).matches("true|false|True|False|TRUE|FALSE");
    }

    /** Its values, or the items of its one value, if those are numbers. */
    private static List<String> numbers(Argument argument) {
        List<String> values = argument.values();
        return values.stream().allMatch(Numbers::isNumber)
                ? values
                : Numbers.inList(values.get(0)).orElse(List.of());
    }

    private String name(Argument argument) {
        return declared.longName(argument.key()).replaceAll("^[-+~]+", "").replaceAll("[-/@]", "_");
    }

    private Optional<String> whyFixed(Argument argument, long uses) {
        String key = argument.key();
        List<String> numbers = numbers(argument);
        if (key.isEmpty()) {
            return Optional.of("a number with no name");
        }
        if (key.startsWith("~") || (hydra != null && !argument.isOverride())) {
            return Optional.of(key.startsWith("~") ? "removed from the config" : "Hydra's own");
        }
        if (numbers.stream().anyMatch(number -> SecretNames.isSecret(key, number))) {
            return Optional.of("a secret");
        }
        Optional<String> fixed = FixedSettings.reason(SettingName.of(name(argument)));
        if (fixed.isPresent()) {
            return fixed;
        }
        if (uses > 1) {
            return Optional.of("given more than once");
        }
        if (declared.isAlwaysOn(key) && !declared.hasNegation(key)) {
            return Optional.of("on by the script's default too");
        }
        if (argument.values().isEmpty()) {
            return Optional.of("a short switch, whose meaning is unknown")
                    .filter(why -> !declared.longName(key).startsWith("--"));
        }
        if (declared.readsTextAsTrue(key) && !argument.values().get(0).equalsIgnoreCase("true")) {
            return Optional.of("declared with type=bool, so the script reads this value as true");
        }
        if (declared.choices(key).isPresent() && declaredChoices(argument).size() < 2) {
            return Optional.of("limited by the script's choices");
        }
        return whyNoRange(numbers);
    }

    private static Optional<String> whyNoRange(List<String> numbers) {
        if (numbers.isEmpty()) {
            return Optional.empty();
        }
        if (numbers.stream().anyMatch(number -> new BigDecimal(number).doubleValue() == -1)) {
            return Optional.of("-1 usually means none or all");
        }
        boolean whole = numbers.stream().allMatch(Numbers::isWhole);
        boolean zeros = numbers.size() > 1 && numbers.stream().allMatch(number -> number.matches("-?0"));
        return Optional.of("no range suggests itself")
                .filter(why -> !numbers.stream().allMatch(Numbers::isModerate)
                        || zeros
                        || (!whole && numbers.size() > MOST_REALS));
    }

    /** The script's own choices, if they are numbers and have the one that is typed. */
    private List<Number> declaredChoices(Argument argument) {
        List<String> choices = declared.choices(argument.key()).orElse(List.of());
        if (argument.values().size() != 1
                || !Numbers.isNumber(argument.values().get(0))
                || !choices.stream().allMatch(Numbers::isNumber)
                || !choices.stream().allMatch(Numbers::isModerate)) {
            return List.of();
        }
        List<Number> values = choices.stream()
                .map(choice -> asDeclared(argument, choice))
                .distinct()
                .toList();
        return values.contains(asDeclared(argument, argument.values().get(0))) ? values : List.of();
    }

    private Number asDeclared(Argument argument, String number) {
        if (Numbers.isWhole(number) && !declared.takesReals(argument.key())) {
            return Long.valueOf(number);
        }
        return Double.valueOf(number);
    }

    /** Adds the argument's parameters to the space, and returns its new words. */
    private List<String> tune(Argument argument) {
        String name = unused(name(argument));
        List<String> values = argument.values();
        List<String> numbers = numbers(argument);
        if (values.isEmpty()) {
            return List.of(add(flag(name, argument.key()).with("default", true)));
        }
        if (isBoolean(argument)) {
            return argument.wordsWith(List.of(add(trueOrFalse(name, values.get(0)))));
        }
        if (!declaredChoices(argument).isEmpty()) {
            return argument.wordsWith(List.of(add(ParameterLine.choice(name, declaredChoices(argument))
                    .with("default", asDeclared(argument, values.get(0))))));
        }
        boolean inOneWord = !Numbers.isNumber(values.get(0));
        if (numbers.size() == 1 && !inOneWord) {
            return argument.wordsWith(List.of(add(around(argument, name, numbers.get(0)))));
        }
        if (numbers.stream().allMatch(Numbers::isWhole) && !numbers.equals(List.of("0"))) {
            return argument.wordsWith(List.of(add(scaledLists(argument, name, inOneWord))));
        }
        List<String> items = new ArrayList<>();
        for (String number : numbers) {
            items.add(add(around(argument, unused(name + "_" + (items.size() + 1)), number)));
        }
        return argument.wordsWith(inOneWord ? List.of(Numbers.withItems(values.get(0), items)) : items);
    }

    private ParameterLine flag(String name, String option) {
        ParameterLine flag = ParameterLine.flag(name);
        if (declared.hasNegation(option)) {
            return flag.with("on", option)
                    .with("off", "--no-" + declared.longName(option).substring(2));
        }
        return option.equals("--" + name) ? flag : flag.with("on", option);
    }

    private ParameterLine around(Argument argument, String name, String number) {
        SettingName words = SettingName.of(name(argument));
        boolean whole = Numbers.isWhole(number)
                && !declared.takesReals(argument.key())
                && (declared.takesWholeNumbers(argument.key()) || !Ranges.isReal(words, Long.parseLong(number)));
        return whole
                ? Ranges.aroundWhole(name, words, Long.parseLong(number))
                : Ranges.aroundReal(name, words, BigDecimal.valueOf(Double.parseDouble(number)));
    }

    /** A list in one word keeps its brackets and commas, as text; but Hydra's is a list to Blocktune too. */
    private ParameterLine scaledLists(Argument argument, String name, boolean inOneWord) {
        String typed = argument.values().get(0);
        List<Long> items = numbers(argument).stream().map(Long::valueOf).toList();
        List<List<Long>> lists = Ranges.scaled(items);
        if (!inOneWord || (argument.isOverride() && typed.startsWith("["))) {
            return ParameterLine.choice(name, lists).with("ordered", true).with("default", items);
        }
        List<String> texts = lists.stream()
                .map(list -> Numbers.withItems(
                        typed, list.stream().map(String::valueOf).toList()))
                .toList();
        return ParameterLine.choice(name, texts).with("ordered", true).with("default", texts.get(lists.indexOf(items)));
    }

    private static ParameterLine trueOrFalse(String name, String typed) {
        ParameterLine line =
                ParameterLine.choice(name, List.of(false, true)).with("default", Boolean.parseBoolean(typed));
        if (typed.equals(typed.toLowerCase(Locale.ROOT))) {
            return line;
        }
        boolean capitals = typed.equals(typed.toUpperCase(Locale.ROOT));
        Map<Boolean, String> spelling = new LinkedHashMap<>();
        spelling.put(true, capitals ? "TRUE" : "True");
        spelling.put(false, capitals ? "FALSE" : "False");
        return line.with("spelling", spelling);
    }

    /** A name that is neither another parameter's nor a built-in placeholder's. */
    private String unused(String wanted) {
        String name = wanted;
        for (int n = 2;
                space.containsKey(name)
                        || CommandCheck.placeholders(List.of("{" + name + "}")).isEmpty();
                n++) {
            name = wanted + "_" + n;
        }
        return name;
    }

    private String add(ParameterLine line) {
        space.put(line.name(), line);
        return "{" + line.name() + "}";
    }
}
