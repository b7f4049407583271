package org.blocktune.worker.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.blocktune.model.objective.ObjectiveSpec.Flag;
import org.blocktune.model.objective.ObjectiveSpec.StartRules;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.worker.value.HydraText;
import org.blocktune.worker.value.ValueText;

/** Turns one value into the arguments that the script's parser reads as that value. One instance serves one trial. */
final class ValueWords {
    private static final Pattern FALSE = Pattern.compile("(?i)false|no|off|0");
    /** What argparse takes for an option, where it expects a value. */
    private static final Pattern LIKE_OPTION = Pattern.compile("-(?!\\d+$|\\d*\\.\\d+$)[^ ]+");

    private final CommandTemplate template;
    private final StartRules rules;
    private final List<String> mistakes = new ArrayList<>();

    ValueWords(CommandTemplate template) {
        this.template = template;
        rules = template.command().start();
    }

    /** Why the script would get something else than the values so far, each with its fix. */
    List<String> mistakes() {
        return mistakes;
    }

    /** The value inside other text. */
    String text(String name, Object value) {
        Flag flag = rules.flags().get(name);
        if (flag != null && value instanceof Boolean on) {
            return on ? flag.on() : flag.off();
        }
        return isSpelled(name, value) ? spellings(name).getOrDefault(value.toString(), "") : ValueText.plain(value);
    }

    /** Whether this is a null that has no word, and so takes its option or its variable with it. */
    boolean isLeftOut(String name, Object value) {
        return value instanceof NullValue && !isSpelled(name, value);
    }

    /** Whether the name is a flag whose words are options or overrides. Words such as {@code fp16} are another option's values. */
    boolean isSwitch(String name) {
        Flag flag = rules.flags().get(name);
        return flag != null
                && Stream.of(flag.on(), flag.off()).anyMatch(word -> word.startsWith("-") || word.contains("="));
    }

    /** Whether this is a flag that is another option's value, and has no word now. It takes that option with it. */
    boolean hasNoWord(String name, Object value) {
        return rules.flags().containsKey(name)
                && !isSwitch(name)
                && text(name, value).isEmpty();
    }

    /** The arguments of a value that follows no option. */
    List<String> alone(String name, Object value) {
        Flag flag = rules.flags().get(name);
        if (flag != null) {
            return flagWords(name, flag, value);
        }
        if (value instanceof List<?> list) {
            return list.stream().map(item -> text(name, item)).toList();
        }
        return List.of(textFor(name, name, value));
    }

    /** The option and its value. If {@code joined}, a single value is {@code --option=value}. */
    List<String> withOption(String option, String name, Object value, boolean joined) {
        Flag flag = rules.flags().get(name);
        if (flag != null && flag.on().equals(option)) {
            mistakes.add("the flag {" + name + "} is itself " + option + " or nothing, so it cannot be the value of "
                    + option + ". Write \"{" + name + "}\" alone, or make " + name + " the choice [true, false]");
        }
        if (flag != null && text(name, value).isEmpty()) {
            return List.of();
        }
        if (isLeftOut(name, value) && !options().readsYaml(option)) {
            checkLeftOut(option, name, value);
            return List.of();
        }
        if (value instanceof List<?> list && !options().takesListWhole(option)) {
            return listWords(option, name, list);
        }
        String text = textFor(option, name, value);
        boolean mistakable = LIKE_OPTION.matcher(text).matches() && options().takesOneValue(option);
        return joined || mistakable ? List.of(option + "=" + text) : List.of(option, text);
    }

    /** The value as {@code option} needs it. */
    String textFor(String option, String name, Object value) {
        String text = text(name, value);
        return FALSE.matcher(text).matches() && options().readsTextAsTrue(option) ? "" : text;
    }

    /** What follows {@code name=} for Hydra. A switch is true or false. */
    String forHydra(String name, Object value) {
        boolean hasWords = rules.flags().containsKey(name) ? !isSwitch(name) : isSpelled(name, value);
        return hasWords ? text(name, value) : HydraText.value(value);
    }

    private List<String> flagWords(String name, Flag flag, Object value) {
        boolean unnamed = flag.on().equals("--" + name) && flag.off().isEmpty();
        if (unnamed && options().readsYaml(flag.on())) {
            return List.of(flag.on() + "=" + value);
        }
        String word = text(name, value);
        if (word.startsWith("-") && options().needsOneValue(word)) {
            mistakes.add("the flag " + name + " gives " + word + " with no value, but the script declares it with one."
                    + " Make " + name + " the choice [true, false], and write " + word + " \"{" + name + "}\"");
        } else if (word.isEmpty() && value.equals(false) && options().isAlwaysOn(flag.on())) {
            mistakes.add(
                    "where the flag " + name + " is false, " + flag.on() + " is left out, and the script would take"
                            + " its default, True. Give the flag the option that turns it off, as in off: --no-"
                            + flag.on().replaceFirst("^-+", ""));
        }
        if (word.matches("(?s)-[\\w.-]+ .*")) {
            return ShellWords.split(word); // As in on: --precision 16
        }
        return word.isEmpty() ? List.of() : List.of(word);
    }

    private List<String> listWords(String option, String name, List<?> list) {
        List<String> items = list.stream().map(item -> text(name, item)).toList();
        if (items.isEmpty()) {
            boolean needsOption = options().isRequired(option) || hasOtherDefault(option, list);
            if (needsOption && options().takesEmptyList(option)) {
                return List.of(option);
            }
            checkLeftOut(option, name, list);
            return List.of();
        }
        boolean dashed = items.stream().anyMatch(LIKE_OPTION.asMatchPredicate());
        if (options().isRepeated(option) || (dashed && items.size() == 1)) {
            return items.stream().map(item -> option + "=" + item).toList();
        }
        if (dashed && options().takesSeveralValues(option)) {
            mistakes.add(
                    "where " + name + " is " + ValueText.plain(list) + ", the script would take the item that starts"
                            + " with a dash for an option. Remove that dash, or pass the list in env");
        }
        return Stream.concat(Stream.of(option), items.stream()).toList();
    }

    private void checkLeftOut(String option, String name, Object value) {
        String cause = "where " + name + " is " + value + ", " + option + " is left out, and the script ";
        String fix = value instanceof NullValue
                ? ". If it reads a word as None, give " + name + " spelling: {null: None}"
                : ". Declare it with nargs=\"*\"";
        if (options().isRequired(option)) {
            mistakes.add(cause + "requires it" + fix + "; or else remove that value");
        } else if (hasOtherDefault(option, value)) {
            mistakes.add(cause + "would take its default, "
                    + options().defaultOf(option).orElseThrow() + fix + "; or else put that default in place of "
                    + value + ", or make it None in the script");
        }
    }

    private boolean hasOtherDefault(String option, Object value) {
        return options()
                .defaultOf(option)
                .filter(code -> !(value instanceof List<?> && code.matches("\\[\\s*]|(list|tuple)?\\(\\s*\\)")))
                .isPresent();
    }

    private boolean isSpelled(String name, Object value) {
        return (value instanceof Boolean || value instanceof NullValue)
                && spellings(name).containsKey(value.toString());
    }

    private Map<String, String> spellings(String name) {
        return rules.spellings().getOrDefault(name, Map.of());
    }

    private ArgparseOptions options() {
        return template.options();
    }
}
