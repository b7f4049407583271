package org.blocktune.worker.command;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.blocktune.model.objective.ObjectiveSpec.Allowance;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.worker.value.HydraText;

/** The arguments that a Hydra application needs: values in its grammar, a folder of its own, and its config file. */
final class HydraArguments {
    private static final String CONFIG_OPTION = "(?:--config-name|--config-path|-cn|-cp)";
    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w./+-]*");

    private final CommandTemplate template;
    private final Command command;
    private final List<String> written;
    private final boolean hydra;

    /** The index of the script. A {@code NAME=value} before it is for {@code env}. */
    private final int script;

    HydraArguments(CommandTemplate template) {
        this.template = template;
        command = template.command();
        written = command.words();
        script = IntStream.range(0, written.size())
                .filter(i -> written.get(i).matches("-m|[^=]*\\.(py|sh)"))
                .findFirst()
                .orElse(0);
        // An installed application's code cannot be seen.
        boolean unseen = String.join(" ", written).matches("(?s).*--config-name[ =]\\{config}.*")
                && command.start().config() != null
                && template.scripts().texts().keySet().stream()
                        .noneMatch(file -> file.getName().endsWith(".py"));
        hydra = template.has(CommandTemplate.OVERRIDES)
                || unseen
                || template.scripts().useHydra();
    }

    boolean isHydra() {
        return hydra;
    }

    /** Whether this argument is a {@code name=value} whose placeholders are written in Hydra's grammar. */
    boolean isOverride(int index) {
        return hydra
                && index > script
                && !written.get(index).startsWith("-")
                && ArgumentList.ASSIGNMENT.matcher(written.get(index)).matches()
                && !template.isShellLine(index)
                && !command.start().allowed().contains(Allowance.LITERAL_ARGUMENTS);
    }

    /** What follows the {@code =} of an override. The user's own quotes, brackets and interpolations keep their meaning. */
    String value(String text, Map<String, Object> params, Map<String, String> builtIn, ValueWords values) {
        Function<String, Object> valueOf = name -> params.getOrDefault(name, builtIn.getOrDefault(name, ""));
        Function<String, String> asText = name -> HydraText.withoutInterpolation(
                        params.containsKey(name) ? values.text(name, valueOf.apply(name)) : valueOf.apply(name))
                .toString();
        if (text.matches("(?s)([\"']).*\\1")) {
            return template.replace(
                    text,
                    (placeholder, before) -> HydraText.inQuotes(asText.apply(placeholder.group(2)), text.charAt(0)));
        }
        if (text.matches("(?s)[\\[{].*[]}]") && template.standAlone(text, "\\[{:, ", "\\]}, ")) {
            return template.replace(text, (placeholder, before) -> {
                String name = placeholder.group(2);
                boolean number = !params.containsKey(name) && asText.apply(name).matches("\\d*");
                return number ? asText.apply(name) : values.forHydra(name, valueOf.apply(name));
            });
        }
        String filled = template.replace(text, (placeholder, before) -> asText.apply(placeholder.group(2)));
        boolean safe = template.names(text).stream().map(asText).allMatch(NEEDS_NO_QUOTES.asMatchPredicate());
        return safe || text.startsWith("[") ? filled : HydraText.quoted(filled);
    }

    /** Whether this argument is the <code>{config}</code> of {@code --config-name} or {@code --config-path}. */
    boolean isConfig(int index) {
        String word = written.get(index);
        return hydra
                && command.start().config() != null
                && (word.matches(CONFIG_OPTION + "=\\{config}")
                        || (word.equals("{config}")
                                && index > 0
                                && written.get(index - 1).matches(CONFIG_OPTION)));
    }

    /** Hydra takes a folder and a name. It finds the groups of a {@code defaults} list beside the original. */
    void addConfig(List<String> words, int index, String copy) {
        if (written.get(index).equals("{config}")) {
            words.remove(words.size() - 1);
        }
        int slash = copy.lastIndexOf('/');
        words.addAll(List.of("--config-path", copy.substring(0, slash), "--config-name", copy.substring(slash + 1)));
        if (written.stream().noneMatch(word -> word.matches("(?s)(--config-dir|-cd)(=.*)?"))) {
            File base = TrialConfig.baseFile(command).orElseThrow();
            words.addAll(List.of("--config-dir", Objects.requireNonNull(base.getParent())));
        }
    }

    /** How the command fails to give Hydra the trial's config file, if it does. */
    Optional<String> configMistake() {
        long options = written.stream()
                .filter(word -> word.matches("(?s)" + CONFIG_OPTION + "(=.*)?"))
                .count();
        boolean given = IntStream.range(0, written.size()).anyMatch(this::isConfig);
        boolean asOption = hydra && String.join(" ", written).matches("(?s).* --config[ =]\\{config}.*");
        if ((given && options > 1) || (asOption && template.scripts().useHydra())) {
            return Optional.of(
                    "Hydra takes the trial's config file as --config-name \"{config}\". Write that, with no other"
                            + " --config, --config-name or --config-path");
        }
        return Optional.empty();
    }

    /** Hydra names its folder after the second of the start, so trials that start together would share one. */
    void addRunFolder(List<String> words, String trialDirectory) {
        boolean direct = words.size() > 1
                && words.get(0).matches("(.*/)?python[\\d.]*|.*\\.py")
                && !words.contains("-c")
                && words.stream().noneMatch(word -> word.contains("hydra.run.dir="));
        if (direct
                && !command.start().allowed().contains(Allowance.SHARED_OUTPUT)
                && !template.varies(Objects.requireNonNullElse(command.workdir(), ""))
                && template.scripts().useHydra()) {
            // Hydra takes its overrides only in one run.
            int last = words.size() - 1;
            while (last > 0 && !words.get(last).matches("(?s)[+~]*\\w[\\w./@-]*=.*")) {
                last--;
            }
            words.add(
                    last > 0 ? last + 1 : words.size(),
                    "hydra.run.dir='" + HydraText.inQuotes(trialDirectory, '\'') + "'");
        }
    }
}
