package org.blocktune.cli.inspect;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.blocktune.model.BadInputException;
import org.blocktune.model.SweepLayout;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.model.secret.Secrets;
import org.blocktune.model.sweep.CodeFiles;
import org.blocktune.model.sweep.CodeVersions;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.worker.command.CodeFingerprint;
import org.blocktune.worker.command.RerunLine;
import org.blocktune.worker.command.RerunLine.ConfigSource;
import org.jspecify.annotations.Nullable;

/** The lines that run a stored sweep's trials again. Each has the command that its trial ran, which may have changed since. */
final class RerunLines {
    private final History history;
    private final @Nullable Path directory;

    /** {@code directory} is the sweep's, if that is known. */
    RerunLines(History history, @Nullable Path directory) {
        this.history = history;
        this.directory = directory;
    }

    /** For a page that others may see, so it never holds the text of a config file. */
    Optional<String> forPage(TrialRecord trial) {
        try {
            return history.settingsOf(trial)
                    .filter(settings -> settings.command() != null)
                    .filter(settings -> !hasLostConfig(settings, trial))
                    .map(settings -> line(settings, trial, new Secrets()));
        } catch (BadInputException e) {
            return Optional.empty(); // best --command says why.
        }
    }

    /** For a trial that ran a command. {@code secrets} collects those that the line takes out of a config file. */
    String line(SweepSettings settings, TrialRecord trial, Secrets secrets) {
        Command command = Objects.requireNonNull(settings.command());
        if (hasLostConfig(settings, trial) && !hasSameCode(command, trial)) {
            String base = Objects.requireNonNull(command.start().config()).file();
            throw new BadInputException("trial " + trial.id() + "'s copy of " + base + " is gone, and " + base
                    + " or a script in " + command.folder() + " has changed since it ran, so no line would repeat it."
                    + " Undo that change, or leave out --command and set the parameters yourself.");
        }
        return RerunLine.of(
                command,
                settings.valueNames(),
                new Attempt(
                        trial.id(),
                        1,
                        Objects.requireNonNullElse(trial.seed(), 0L),
                        trial.repeat() == null
                                ? 0
                                : trial.repeat().fold(settings.plan().repeats()),
                        settings.valuesOf(trial.params()),
                        false),
                Math.max(1, trial.ranks().size()),
                ownCopy(settings, trial)
                        .<ConfigSource>map(ConfigSource.OwnCopy::new)
                        .orElse(new ConfigSource.BaseFile(secrets)));
    }

    private boolean hasLostConfig(SweepSettings settings, TrialRecord trial) {
        return Objects.requireNonNull(settings.command()).start().config() != null
                && ownCopy(settings, trial).isEmpty();
    }

    private Optional<Path> ownCopy(SweepSettings settings, TrialRecord trial) {
        return Optional.ofNullable(directory)
                .map(sweep -> SweepLayout.trialDirectory(sweep.toAbsolutePath().normalize(), trial.id()))
                .flatMap(folder -> RerunLine.configOf(Objects.requireNonNull(settings.command()), folder))
                .filter(Files::isRegularFile);
    }

    /** An edit that the user has accepted counts as none. */
    private boolean hasSameCode(Command command, TrialRecord trial) {
        CodeVersions versions = history.ranking().code();
        CodeFiles now = CodeFingerprint.of(command).current();
        return now != null && versions.asOf(trial.code()).isCurrent(now.fingerprint(versions.written()));
    }
}
