package org.blocktune.worker.command;

import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.blocktune.model.BadInputException;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.model.objective.ObjectiveSpec.Config;
import org.blocktune.optimizer.space.NullValue;
import org.blocktune.worker.config.ConfigFile;
import org.blocktune.worker.value.HydraText;
import org.blocktune.worker.value.ValueText;

/** Checks {@code objective.config} before any trial. A {@link BadInputException} gives the cause and the fix. */
public final class ConfigCheck {
    private ConfigCheck() {}

    /** Checks that the command takes the copy, and the names in {@code add}. Touches no file but the scripts. */
    public static void checkTemplate(Command command, List<String> parameters) {
        Config config = command.start().config();
        if (config == null) {
            return;
        }
        CommandTemplate template = new CommandTemplate(command, parameters);
        if (parameters.contains(CommandTemplate.CONFIG)) {
            throw new BadInputException("{config} would be the parameter of that name, and not the trial's copy of "
                    + config.file() + ". Rename the parameter");
        }
        if (!template.mentions(CommandTemplate.CONFIG)) {
            throw new BadInputException("the command never gets the trial's copy of " + config.file() + ". Write "
                    + (template.hydra().isHydra()
                            ? "--config-name \"{config}\" in it"
                            : "\"{config}\" where it names its config file"));
        }
        for (String name : config.add()) {
            if (!parameters.contains(name)) {
                throw new BadInputException("'add' has " + name + ", which is no parameter, constant or derived value."
                        + " Give it a value under 'space', or remove it");
            }
            if (template.passes(name)) {
                throw new BadInputException("'add' has " + name + ", but {" + name + "} is in the command, so it is not"
                        + " written to " + config.file() + ". Remove one of the two");
            }
        }
    }

    /** Checks that the file can be read, and that each value which is known by now can be set in it. */
    public static void checkFile(Command command, ParameterNames parameters) {
        CommandTemplate template = new CommandTemplate(command, parameters.all());
        TrialConfig.of(template).ifPresent(config -> {
            Map<String, Object> all = new LinkedHashMap<>();
            parameters.all().forEach(name -> all.put(name, 0L));
            Set<String> names = config.copy(all).names();
            for (String name : names) {
                parameters.listedValues(name).stream()
                        .filter(value -> HydraText.isSpecial(value)
                                || ValueText.scalars(value).anyMatch(NullValue.class::isInstance))
                        .forEach(value -> config.copy(Map.of(name, value)));
            }
            template.hydra().configMistake().ifPresent(mistake -> {
                throw new BadInputException(mistake);
            });
            if (template.hydra().isHydra()) {
                refuseOverriddenNames(config.file(), names);
            }
        });
    }

    /** The names whose values go into the copy; none if there is no config file. */
    public static Set<String> names(Command command, List<String> parameters) {
        return TrialConfig.of(new CommandTemplate(command, parameters))
                .map(config -> config.names(config.file()))
                .orElse(Set.of());
    }

    /** What is allowed, but probably not meant. Nothing for a file that {@link #checkFile} refuses. */
    static List<String> warnings(CommandTemplate template) {
        List<String> warnings = new ArrayList<>();
        try {
            TrialConfig.of(template).ifPresent(config -> {
                ConfigFile file = config.file();
                config.names(file).stream()
                        .filter(file::isShared)
                        .forEach(name -> warnings.add(name + " is under an anchor in " + file.name()
                                + ". Only that key is set, and its aliases keep the file's value. To set one too, name it"
                                + " in 'derived', as in {other.key: " + name + "}"));
                if (!template.hydra().isHydra()) {
                    includedFile(file, template.command()).ifPresent(warnings::add);
                } else if (!afterSelf(file).isEmpty()) {
                    warnings.add(
                            "in " + file.name() + ", the defaults after _self_ override the file's own values, and so"
                                    + " the trial's, if they have the same keys. If they may, pass the values with \"{overrides}\""
                                    + " in place of objective.config");
                }
            });
        } catch (BadInputException refusedElsewhere) {
            return List.of();
        }
        return warnings;
    }

    /** Hydra merges its defaults in order, so a group that follows {@code _self_} has the last word on its keys. */
    private static void refuseOverriddenNames(ConfigFile file, Set<String> names) {
        for (String entry : afterSelf(file)) {
            String group = entry.replaceFirst("^defaults\\.\\d+\\.?(?:(?:override|optional) +)*/?(?:.*@)?", "")
                    .replace('/', '.');
            names.stream()
                    .filter(name -> name.startsWith(group + "."))
                    .findFirst()
                    .ifPresent(name -> {
                        throw new BadInputException(
                                "in " + file.name() + ", the group " + group + " comes after _self_ in the"
                                        + " defaults list, so it would override " + name
                                        + ". Put _self_ last, or pass the values with"
                                        + " \"{overrides}\" in place of objective.config");
                    });
        }
    }

    /** The names of the entries that follow {@code _self_} in Hydra's defaults list, but for Hydra's own settings. */
    private static List<String> afterSelf(ConfigFile file) {
        return file.scalars().entrySet().stream()
                .filter(entry -> entry.getKey().startsWith("defaults.")
                        && !entry.getKey().contains("hydra"))
                .dropWhile(entry -> !entry.getValue().equals("_self_"))
                .skip(1)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Loaders look for an included file beside the one that names it, and the copy is elsewhere. */
    private static Optional<String> includedFile(ConfigFile file, Command command) {
        File folder = Objects.requireNonNull(
                TrialConfig.baseFile(command).orElseThrow().getParentFile());
        return file.scalars().entrySet().stream()
                .filter(entry -> entry.getValue().matches("[^/~].*\\.(ya?ml|json|toml)"))
                .filter(entry -> new File(folder, entry.getValue()).isFile())
                .findFirst()
                .map(
                        entry -> entry.getKey() + " in " + file.name() + " names " + entry.getValue()
                                + ". If the script looks"
                                + " for that beside its config file, write its absolute path: each trial's copy is in the trial's folder");
    }
}
