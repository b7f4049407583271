package org.blocktune.worker.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.blocktune.model.host.HomeFolder;
import org.blocktune.model.objective.ObjectiveSpec.Flag;
import org.jspecify.annotations.Nullable;

/** Fills in the placeholders of one trial's arguments. Where a placeholder stands decides what its value becomes. */
final class ArgumentList {
    static final Pattern ASSIGNMENT = Pattern.compile("(?s)([-+~]*[\\w./@-]+)=(.*)");

    private static final Pattern OPTION_BEFORE = Pattern.compile("(--?[A-Za-z][\\w.-]*)(=| +)([\"']?)$");
    static final Pattern NUMBER = Pattern.compile("[-+]?\\.?\\d[\\d.eE+-]*");

    private final CommandTemplate template;
    private final List<String> written;
    private final Map<String, Object> params;
    private final Map<String, String> builtIn;
    private final ValueWords values;
    private final HydraArguments hydra;

    /** {@code params} are the active ones, and {@code builtIn} has the text of the other placeholders. */
    ArgumentList(CommandTemplate template, Map<String, Object> params, Map<String, String> builtIn) {
        this.template = template;
        this.params = params;
        this.builtIn = builtIn;
        written = template.command().words();
        values = new ValueWords(template);
        hydra = template.hydra();
    }

    List<String> mistakes() {
        return values.mistakes();
    }

    /** {@code inConfig} are the names that the config file passes on. */
    List<String> words(Set<String> inConfig) {
        List<String> words = new ArrayList<>();
        for (int i = 0; i < written.size(); i++) {
            String word = written.get(i);
            String name = template.parameterOf(word);
            Matcher assignment = ASSIGNMENT.matcher(word);
            if (name != null) {
                addValue(words, name, i);
            } else if (word.equals("{" + CommandTemplate.ARGS + "}")) {
                params.forEach((key, value) -> words.addAll(inConfig.contains(key) ? List.of() : asOption(key, value)));
            } else if (word.equals("{" + CommandTemplate.OVERRIDES + "}")) {
                params.forEach((key, value) -> {
                    if (!inConfig.contains(key) && !template.passes(key) && !values.hasNoWord(key, value)) {
                        words.add(key + "=" + values.forHydra(key, value));
                    }
                });
            } else if (hydra.isConfig(i)) {
                hydra.addConfig(words, i, builtIn.getOrDefault(CommandTemplate.CONFIG, ""));
            } else if (assignment.matches()) {
                words.addAll(assigned(assignment.group(1), assignment.group(2), i));
            } else {
                words.add(embedded(HomeFolder.expand(word), i));
            }
        }
        return words;
    }

    /** For a variable or the working directory. */
    String text(String text) {
        return template.replace(text, (placeholder, before) -> textOf(placeholder.group(2)));
    }

    /** Whether the text is the placeholder of an inactive parameter, or of a null. */
    boolean isAbsent(String text) {
        String name = template.parameterOf(text);
        return name != null && (!params.containsKey(name) || values.isLeftOut(name, params.get(name)));
    }

    private String textOf(String name) {
        Object value = params.get(name);
        return value == null ? builtIn.getOrDefault(name, "") : values.text(name, value);
    }

    /** For <code>{args}</code>. A single value is there even if it has its own placeholder, which does no harm. */
    private List<String> asOption(String name, Object value) {
        if ((values.isSwitch(name) || value instanceof List<?>) && template.passes(name)) {
            return List.of();
        }
        return values.isSwitch(name) ? values.alone(name, value) : values.withOption("--" + name, name, value, true);
    }

    /** A placeholder that is a whole argument. It may take away the option before it, which is the last of the words. */
    private void addValue(List<String> words, String name, int index) {
        Object value = params.get(name);
        String option = index == 0 ? "" : written.get(index - 1);
        Flag flag = template.command().start().flags().get(name);
        boolean isOption = CommandTemplate.OPTION.matcher(option).matches();
        boolean ownsValue = isOption
                && !template.options().takesNoValue(option)
                && (flag == null || !values.isSwitch(name) || flag.on().equals(option));
        if (!ownsValue) {
            if (value != null) {
                words.addAll(values.alone(name, value));
            } else if (flag == null && !isOption) {
                words.add("");
            }
        } else if (value instanceof List<?> && hasMoreValues(index + 1)) {
            words.addAll(values.alone(name, value));
        } else {
            words.remove(words.size() - 1);
            words.addAll(value == null ? List.of() : values.withOption(option, name, value, false));
        }
    }

    /** Whether an option goes on at this argument, as in <code>--units {first} {rest} 10</code>. */
    private boolean hasMoreValues(int index) {
        if (index == written.size()) {
            return false;
        }
        String name = template.parameterOf(written.get(index));
        if (name == null) {
            return NUMBER.matcher(written.get(index)).matches();
        }
        return List.of().equals(params.get(name)) ? hasMoreValues(index + 1) : !values.isSwitch(name);
    }

    /** An argument of the form {@code --key=text} or {@code key=text}. */
    private List<String> assigned(String key, String text, int index) {
        String name = template.parameterOf(text);
        Object value = name == null ? null : params.get(name);
        if (name != null && (value == null || values.hasNoWord(name, value))) {
            return List.of();
        }
        if (hydra.isOverride(index)) {
            return List.of(key + "=" + hydra.value(text, params, builtIn, values));
        }
        if (name == null || value == null) {
            return List.of(embedded(HomeFolder.expand(written.get(index)), index));
        }
        if (key.startsWith("-")) {
            return values.withOption(key, name, value, true);
        }
        // In amp={amp}, the word --amp cannot be meant.
        boolean ownSwitch = values.isSwitch(name) && lastPart(key).equals(lastPart(name));
        return List.of(key + "=" + (ownSwitch ? value : values.text(name, value)));
    }

    private static String lastPart(String name) {
        return name.replaceFirst(".*[.+]", "");
    }

    /** An argument that has placeholders among other text. */
    private String embedded(String word, int index) {
        boolean shell = template.isShellLine(index);
        return template.replace(word, (placeholder, before) -> {
            String name = placeholder.group(2);
            Object value = params.get(name);
            if (value == null) {
                return textOf(name);
            }
            Matcher found = OPTION_BEFORE.matcher(word).region(0, placeholder.start());
            MatchResult option = found.find() ? found : null;
            String several = shell ? inShellLine(name, value, option, word.substring(placeholder.end()), before) : null;
            if (several != null || option == null) {
                return Objects.requireNonNullElseGet(several, () -> textOf(name));
            }
            String text = values.textFor(option.group(1), name, value);
            boolean emptied = text.isEmpty() && !textOf(name).isEmpty();
            return emptied && option.group().endsWith(" ") ? "''" : text; // The space is in a line for a shell.
        });
    }

    /**
     * A list or a null that is a whole word of a line for a shell, or null for anything else. Its option is taken off
     * {@code before}, and written anew.
     */
    private @Nullable String inShellLine(
            String name, Object value, @Nullable MatchResult option, String after, StringBuilder before) {
        String quote = option == null ? "" : option.group(3);
        if (!(value instanceof List<?> || values.isLeftOut(name, value))
                || !after.matches("(?s)" + quote + "([\\s;&|)].*)?")) {
            return null;
        }
        if (option == null || template.options().takesNoValue(option.group(1))) {
            boolean whole = quote.isEmpty() && before.toString().matches("(?s)(.*\\s)?");
            return whole ? shellWords(values.alone(name, value)) : null;
        }
        before.setLength(before.length() - option.group().length());
        String words = shellWords(
                values.withOption(option.group(1), name, value, option.group(2).equals("=")));
        if (words.isEmpty() && !quote.isEmpty()) {
            // The closing quote is still to come. It joins the word before, since alone it would be an empty argument.
            before.setLength(before.toString().stripTrailing().length());
        }
        return words + quote;
    }

    private static String shellWords(List<String> words) {
        return words.stream().map(ShellWords::quoteVerbatim).collect(Collectors.joining(" "));
    }
}
