package org.blocktune.cli.run;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.blocktune.cli.launch.Site;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.coordinator.Sweep;
import org.blocktune.storage.StoredSweep;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code blocktune run}. */
@Command(name = "run", description = "Run a sweep. The same command again continues it.")
public final class RunCommand implements Callable<Integer> {
    @ParentCommand
    private Site site = Optional::empty;

    @Parameters(paramLabel = "SWEEP_FILE", description = "The sweep file, in YAML or JSON.")
    private Path file;

    @Mixin
    private LaunchOptions options = new LaunchOptions();

    @Option(names = "--fresh", description = "Move the sweep's directory aside, and start over.")
    private boolean fresh;

    @Override
    public Integer call() throws InterruptedException {
        options.check();
        Map<String, StoredSweep> read = new HashMap<>();
        Function<String, StoredSweep> stored = label -> read.computeIfAbsent(
                label, key -> fresh ? StoredSweep.empty(directory(label)) : StoredSweep.ofDirectory(directory(label)));
        SweepFile sweepFile = SweepFile.read(
                file,
                options.overrides.settings(),
                label -> stored.apply(label).state().definition());
        Sweep sweep = sweepFile.sweep();
        Path directory = directory(sweep.label());
        if (fresh && StoredSweep.existsIn(directory)) {
            Path whole = directory.toAbsolutePath().normalize();
            LaunchOptions.refuse(
                    sweep.folder().startsWith(whole)
                            || Path.of("").toAbsolutePath().startsWith(whole),
                    "--fresh would move " + whole
                            + " aside, and your own files with it. Give the new sweep another --out.");
        }
        return new SweepLaunch(sweepFile, options, directory, stored.apply(sweep.label()), fresh, List.of()).run(site);
    }

    private Path directory(String label) {
        return Objects.requireNonNullElse(options.out, Path.of("runs", label));
    }
}
