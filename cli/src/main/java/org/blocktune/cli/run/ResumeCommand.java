package org.blocktune.cli.run;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.blocktune.cli.launch.LaunchContext;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.coordinator.Sweep;
import org.blocktune.model.BadInputException;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.storage.Journal;
import org.blocktune.storage.StoredSweep;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code blocktune resume}. */
@Command(name = "resume", description = "Continue a sweep from its directory, or from its snapshot alone.")
public final class ResumeCommand implements Callable<Integer> {
    @ParentCommand
    private LaunchContext context = Optional::empty;

    @Parameters(
            paramLabel = "DIR_OR_SNAPSHOT",
            description = "The sweep's directory, or its coordinator-<label>.snapshot.")
    private Path source;

    @Mixin
    private LaunchOptions options = new LaunchOptions();

    @Option(
            names = "--folder",
            paramLabel = "DIR",
            description =
                    "The sweep file's folder, where it has moved. Relative paths start there, and commands run there.")
    private @Nullable Path folder;

    @Override
    public Integer call() throws InterruptedException {
        options.check();
        LaunchOptions.refuse(
                !Files.exists(source),
                source + " does not exist; give a sweep's directory, such as runs/<label>, or its snapshot");
        boolean whole = Files.isDirectory(source);
        Path home = whole ? source : Objects.requireNonNullElse(source.getParent(), Path.of("."));
        boolean history = source.toString().endsWith(".json") && StoredSweep.existsIn(home);
        Path origin = whole || history ? home : source;
        Path directory = Objects.requireNonNullElse(options.out, home);
        if (options.startsJob(context)) {
            SweepSettings last = Optional.of(directory)
                    .filter(out -> Files.exists(out.resolve(Journal.NAME)))
                    .flatMap(RanksLaunch::lastSettings)
                    .or(() -> RanksLaunch.lastSettings(origin))
                    .orElseThrow(this::nothingToResume);
            Sweep sweep = SweepFile.stored(last.sweep(), Path.of(last.folder()), options.overrides.settings())
                    .sweep();
            return RanksLaunch.run(sweep, Optional.of(last), options, directory);
        }
        StoredSweep stored = whole || history ? StoredSweep.ofDirectory(origin) : StoredSweep.ofSnapshot(origin);
        String label =
                stored.state().definition().orElseThrow(this::nothingToResume).label();
        if (!stored.source().equals(directory) && Files.exists(directory.resolve(Journal.NAME))) {
            // The same command again goes on from that journal, which is newer than the snapshot that it began with.
            StoredSweep there = StoredSweep.ofDirectory(directory);
            LaunchOptions.refuse(
                    there.state().definition().isPresent() && !there.isSameSweepAs(stored),
                    directory + " holds another sweep than " + label + " in " + source
                            + "; give --out a new directory");
            stored = there.state().definition().isPresent() ? there : stored;
        }
        SweepSettings last = stored.state().definition().orElseThrow();
        List<String> warnings = new ArrayList<>();
        SweepFile sweepFile = SweepFile.resumed(
                last, folder(last, warnings), stored.state().storedSecrets(), options.overrides.settings());
        return new SweepLaunch(sweepFile, options, directory, stored, false, warnings).run(context);
    }

    private BadInputException nothingToResume() {
        return new BadInputException(
                source
                        + " holds no journal and no snapshot, so there is nothing to resume. Start a sweep with `blocktune run`.");
    }

    private Path folder(SweepSettings last, List<String> warnings) {
        if (folder != null) {
            LaunchOptions.refuse(!Files.isDirectory(folder), "--folder " + folder + " is not a folder");
            return folder.toAbsolutePath().normalize();
        }
        if (Files.isDirectory(Path.of(last.folder()))) {
            return Path.of(last.folder());
        }
        warnings.add("the sweep file's folder, " + last.folder()
                + ", is not here, so relative paths start at the working directory; --folder names another.");
        return Path.of("").toAbsolutePath();
    }
}
