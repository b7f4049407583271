package org.blocktune.worker.command;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.blocktune.model.objective.ObjectiveSpec.Command;

/** What the text of a command's Python scripts says about its argparse options. Nothing is run. */
public final class DeclaredOptions {
    private final ArgparseOptions options;

    public DeclaredOptions(List<String> words, Path workdir) {
        options = new ArgparseOptions(new Scripts(Command.of(words, workdir.toString(), null, Map.of())));
    }

    /** {@code --batch-size} for {@code -b}; the option itself if it is long already, or not declared. */
    public String longName(String option) {
        String name = options.keyword(option, ArgparseOptions.LONG_NAME);
        return name.isEmpty() || option.startsWith("--") ? option : name;
    }

    public boolean takesReals(String option) {
        return options.keyword(option, "type").equals("float");
    }

    public boolean takesWholeNumbers(String option) {
        return options.keyword(option, "type").equals("int");
    }

    public boolean takesNoValue(String option) {
        return options.takesNoValue(option);
    }

    /** Whether a second word after the option is known to be none of its values. */
    public boolean takesOneWord(String option) {
        return options.takesListWhole(option) || options.isRepeated(option);
    }

    public boolean takesSeveralValues(String option) {
        return options.takesSeveralValues(option);
    }

    /** Whether {@code --no-name} turns the switch off, as with {@code BooleanOptionalAction}. */
    public boolean hasNegation(String option) {
        return options.keyword(option, "action").endsWith("BooleanOptionalAction");
    }

    /** Whether the switch makes true what is true without it. */
    public boolean isAlwaysOn(String option) {
        return options.isAlwaysOn(option);
    }

    /** Whether the option has {@code type=bool}, which reads all text as true but the empty one. */
    public boolean readsTextAsTrue(String option) {
        return options.readsTextAsTrue(option);
    }

    /** The code of each of its {@code choices}, if it has any. No items where they are computed. */
    public Optional<List<String>> choices(String option) {
        String code = options.keyword(option, "choices");
        if (code.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                code.matches("(?s)[\\[({].*[\\])}]")
                        ? List.of(code.substring(1, code.length() - 1).strip().split("\\s*,\\s*"))
                        : List.of());
    }
}
