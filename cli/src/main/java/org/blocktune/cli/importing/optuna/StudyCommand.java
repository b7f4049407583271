package org.blocktune.cli.importing.optuna;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.cli.writing.ParameterLine;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.Space;
import org.blocktune.worker.command.CommandCheck;

/**
 * Makes the command that a user gives for a study pass each of its parameters. An option with a parameter's name gets its
 * placeholder in place of its value, or becomes a flag if it has none. The other parameters are added at the end.
 */
final class StudyCommand {
    private static final Pattern OPTION = Pattern.compile("(?s)([-+]{0,2}([^-+=\\s][^=\\s]*))(=.*)?");

    private final Space space;
    private final List<String> words;
    private final List<String> missing;
    /** The option of each parameter that has become a flag. */
    private final Map<String, String> flags = new HashMap<>();

    StudyCommand(List<String> given, Space space, Path workdir) {
        this.space = space;
        words = new ArrayList<>(given);
        boolean passesAll = words.contains("{args}") || words.contains("{overrides}");
        missing = new ArrayList<>(passesAll ? List.of() : space.names());
        missing.removeIf(name -> given.stream().anyMatch(word -> word.contains("{" + name + "}")));
        for (int i = 1; i < words.size(); i++) {
            fillOption(i);
        }
        boolean hydra = CommandCheck.usesHydra(given, workdir);
        if (missing.size() == space.names().size()) {
            words.add(hydra ? "{overrides}" : "{args}");
        } else {
            for (String name : missing) {
                String placeholder = "{" + name + "}";
                words.addAll(hydra ? List.of(name + "=" + placeholder) : asOption(name, placeholder));
            }
        }
    }

    List<String> words() {
        return List.copyOf(words);
    }

    /** The line as the space must have it for this command. */
    ParameterLine adapted(ParameterLine line) {
        String option = flags.get(line.name());
        if (option == null) {
            return line;
        }
        ParameterLine flag = ParameterLine.flag(line.name()).with("on", option);
        return line.keys().containsKey("when") ? flag.with("when", line.keys().get("when")) : flag;
    }

    /** A list is several arguments, so it cannot follow an equals sign. */
    private List<String> asOption(String name, String placeholder) {
        return choices(name).stream().anyMatch(List.class::isInstance)
                ? List.of("--" + name, placeholder)
                : List.of("--" + name + "=" + placeholder);
    }

    private void fillOption(int index) {
        Matcher option = OPTION.matcher(words.get(index));
        if (!option.matches() || (option.group(3) == null && !option.group().startsWith("-"))) {
            return;
        }
        // Options have a dash where Python's names have an underscore.
        Optional<String> named = missing.stream()
                .filter(name -> name.replace('-', '_').equals(option.group(2).replace('-', '_')))
                .findFirst();
        if (named.isEmpty()) {
            return;
        }
        String name = named.get();
        String placeholder = "{" + name + "}";
        missing.remove(name);
        if (option.group(3) != null) {
            words.set(index, option.group(1) + "=" + placeholder);
        } else if (isValue(index + 1)) {
            words.set(index + 1, placeholder);
            while (isValue(index + 2) && choices(name).stream().anyMatch(List.class::isInstance)) {
                words.remove(index + 2);
            }
        } else if (choices(name).size() == 2 && choices(name).containsAll(List.of(true, false))) {
            flags.put(name, option.group());
            words.set(index, placeholder);
        } else {
            words.add(index + 1, placeholder);
        }
    }

    private boolean isValue(int index) {
        return index < words.size() && !words.get(index).matches("(?s)--.*|-[A-Za-z].*");
    }

    private List<Object> choices(String name) {
        return space.parameter(name) instanceof ChoiceParameter choice ? choice.values() : List.of();
    }
}
