package org.blocktune.worker.command;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.blocktune.model.BadInputException;
import org.blocktune.model.FileAccess;
import org.blocktune.model.objective.ObjectiveSpec.Allowance;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.model.objective.ObjectiveSpec.Config;
import org.blocktune.model.objective.ObjectiveSpec.ConfigLoader;
import org.blocktune.storage.file.FilePermissions;
import org.blocktune.worker.config.ConfigFile;
import org.blocktune.worker.value.HydraText;
import org.blocktune.worker.value.ValueText;
import org.jspecify.annotations.Nullable;

/** Makes a trial's copy of {@code objective.config}. Its methods throw {@link BadInputException}. Not thread-safe. */
final class TrialConfig {
    /** In the trial's folder. Scripts write a config.json or config.yaml of their own beside it. */
    static final String FOLDER = "blocktune-config";

    private static final Pattern OMEGACONF = Pattern.compile("(?m)^\\s*(?:from|import)\\s+(?:omegaconf|hydra)\\b");
    private static final Pattern YAML_LOAD = Pattern.compile("\\byaml\\.\\w*load\\w*\\(|\\bYAML\\(|\\bsafe_load\\(");

    private final CommandTemplate template;
    private final Config config;
    private final Path base;
    private @Nullable ConfigFile file;

    /** {@code names} are those that the file passes on, active or not. */
    record Copy(String text, Set<String> names) {}

    private TrialConfig(CommandTemplate template, File base) {
        this.template = template;
        this.base = base.toPath();
        config = Objects.requireNonNull(template.command().start().config());
    }

    static Optional<TrialConfig> of(CommandTemplate template) {
        return baseFile(template.command()).map(base -> new TrialConfig(template, base));
    }

    static Optional<File> baseFile(Command command) {
        return Optional.ofNullable(command.start().config())
                .map(config -> Scripts.resolve(new File(command.folder()), config.file(), command));
    }

    /** Where the copy is, within the trial's folder. */
    static Optional<String> pathOfCopy(Command command) {
        return baseFile(command).map(base -> FOLDER + "/" + base.getName());
    }

    /** The base file as it is now. */
    ConfigFile file() {
        ConfigFile now = file == null ? ConfigFile.read(base) : file.reread();
        file = now;
        return now;
    }

    Copy copy(Map<String, Object> params) {
        ConfigFile now = file();
        Set<String> names = names(now);
        Map<String, Object> values = new LinkedHashMap<>(params);
        values.keySet().retainAll(names);
        values.replaceAll((name, value) -> forLoader(name, value, now));
        return new Copy(now.with(values), names);
    }

    /** The names that go into this file. Refuses one that it lacks, unless the program gets that in another way. */
    Set<String> names(ConfigFile in) {
        Set<String> names = new LinkedHashSet<>();
        boolean takesTheRest = template.has(CommandTemplate.ARGS)
                || template.has(CommandTemplate.OVERRIDES)
                || template.command().start().allowed().contains(Allowance.UNUSED_PARAMETERS);
        for (String name : template.parameters()) {
            if (template.passes(name)) {
                continue;
            }
            if (config.add().contains(name) || (in.has(name) && !in.isSection(name))) {
                names.add(name);
            } else if (!takesTheRest && !config.inputs().contains(name) && !template.mentions(name)) {
                throw missing(name, in);
            }
        }
        return names;
    }

    /** The names that a finished copy passes on. Unlike {@link #names}, it refuses none, since a null removes its key from a TOML file. */
    Set<String> namesInCopy(ConfigFile copy) {
        return template.parameters().stream()
                .filter(name -> copy.has(name) && !copy.isSection(name))
                .collect(Collectors.toSet());
    }

    /**
     * Writes an attempt's copy, no more readable than {@code access} or the base file, and returns the names that it
     * passes on. Each rank of a block does, since hosts need not share a disk.
     */
    Set<String> write(Map<String, Object> params, Path trialDirectory, FileAccess access) throws IOException {
        Copy copy = copy(params);
        save(copy.text(), trialDirectory, access);
        return copy.names();
    }

    /** The single values of the base file when it was last read. Some may be secrets. */
    Map<String, String> scalars() {
        return file == null ? Map.of() : file.scalars();
    }

    /** A copy that is right is left alone: on NFS, replacing it fails a rank that is reading it. */
    private void save(String text, Path trialDirectory, FileAccess access) throws IOException {
        Path copy = trialDirectory.resolve(pathOfCopy(template.command()).orElseThrow());
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        FileAccess readers = access.and(FilePermissions.of(base));
        if (holds(copy, bytes)) {
            FilePermissions.narrow(copy, readers);
            return;
        }
        Path temporary = Files.createDirectories(trialDirectory.resolve(FOLDER)).resolve("." + UUID.randomUUID());
        try {
            Files.write(FilePermissions.create(temporary, readers), bytes);
            if (!link(copy, temporary) && !holds(copy, bytes)) {
                Files.move(temporary, copy, StandardCopyOption.ATOMIC_MOVE);
            }
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** Unlike a rename, a link fails where another rank has been quicker. It also fails on some file systems. */
    private static boolean link(Path copy, Path temporary) throws IOException {
        try {
            Files.createLink(copy, temporary);
            return true;
        } catch (FileSystemException | UnsupportedOperationException e) {
            return false;
        }
    }

    private static boolean holds(Path copy, byte[] bytes) throws IOException {
        return Files.isRegularFile(copy)
                && Files.size(copy) == bytes.length
                && Arrays.equals(Files.readAllBytes(copy), bytes);
    }

    private BadInputException missing(String name, ConfigFile in) {
        String add = "config: {file: " + config.file() + ", add: [" + name + "]}";
        if (in.isSection(name)) {
            return new BadInputException(name + " is a whole section of " + in.name()
                    + ". Name one of its keys or, to replace the section on purpose, write " + add);
        }
        return new BadInputException(name + " is not in " + in.name() + ", so the script may never read it. "
                + in.nearest(name).map(near -> "The nearest is " + near + ". ").orElse("")
                + (template.hydra().isHydra() && in.has("defaults")
                        ? "If a group in its defaults list has it, add \"{overrides}\" to the command. "
                        : "")
                + "To add it on purpose, write " + add);
    }

    /** OmegaConf needs a backslash before <code>${</code>, which any other loader would keep. */
    private Object forLoader(String name, Object value, ConfigFile in) {
        if (!HydraText.isSpecial(value)) {
            return value;
        }
        ConfigLoader loader = config.loader() == ConfigLoader.AUTO ? loaderInScripts(in) : config.loader();
        if (loader == ConfigLoader.AUTO) {
            throw new BadInputException(name + " can be " + ValueText.json(value)
                    + ", which OmegaConf reads otherwise than a plain loader, and the scripts do not show which reads "
                    + in.name() + ". Write config: {file: " + config.file() + ", loader: omegaconf}, or loader: plain");
        }
        return loader == ConfigLoader.OMEGACONF ? HydraText.withoutInterpolation(value) : value;
    }

    /** {@code AUTO} where they do not show it. */
    private ConfigLoader loaderInScripts(ConfigFile in) {
        Scripts scripts = template.scripts();
        if (template.hydra().isHydra()) {
            return ConfigLoader.OMEGACONF;
        }
        boolean plain = !in.isYaml() || scripts.mention(YAML_LOAD);
        if (scripts.mention(OMEGACONF)) {
            return plain ? ConfigLoader.AUTO : ConfigLoader.OMEGACONF;
        }
        boolean interpolates = in.scalars().values().stream().anyMatch(HydraText::isSpecial);
        return plain || !interpolates ? ConfigLoader.PLAIN : ConfigLoader.AUTO;
    }
}
