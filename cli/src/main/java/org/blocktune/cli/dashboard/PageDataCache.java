package org.blocktune.cli.dashboard;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.blocktune.cli.inspect.SweepView;
import org.blocktune.cli.report.Page;
import org.blocktune.cli.report.PageData;
import org.jspecify.annotations.Nullable;

/** The page's data, read again only when asked for, and only if it may have changed. Thread-safe. */
final class PageDataCache {
    /** Login nodes are shared: after a reading, rest this many times as long, and so use a fifth of a core at most. */
    private static final int REST = 4;

    private final Path sweep;
    private Reading reading;

    /** {@code tag} is an HTTP entity tag. */
    record Edition(String json, String tag) {}

    private record Reading(
            Edition edition,
            @Nullable Path directory,
            LogSecrets secrets,
            boolean running,
            List<String> files,
            long restUntil) {}

    PageDataCache(Path sweep) throws IOException {
        this.sweep = sweep;
        // The first reading is slow because it loads classes, and no guide to the next.
        reading = read(sweep, 0);
    }

    synchronized Edition latest() throws IOException {
        // A crash changes no file, so a running sweep is always read again.
        if (System.nanoTime() - reading.restUntil() >= 0
                && (reading.running() || !reading.files().equals(files(sweep)))) {
            reading = read(sweep, REST);
        }
        return reading.edition();
    }

    synchronized @Nullable Path directory() {
        return reading.directory();
    }

    synchronized LogSecrets secrets() {
        return reading.secrets();
    }

    private static Reading read(Path sweep, int rest) throws IOException {
        long began = System.nanoTime();
        List<String> files = files(sweep);
        SweepView view = SweepView.of(sweep);
        String json = PageData.json(view, System.currentTimeMillis());
        LogSecrets secrets = LogSecrets.of(view);
        long ended = System.nanoTime();
        return new Reading(
                new Edition(json, "\"" + Page.digest(json) + "\""),
                view.directory(),
                secrets,
                view.state() == SweepView.State.RUNNING,
                files,
                ended + rest * (ended - began));
    }

    /** The name, size and time of each file that a reading may come from. */
    private static List<String> files(Path sweep) throws IOException {
        try (Stream<Path> paths = Files.isDirectory(sweep) ? Files.list(sweep) : Stream.of(sweep)) {
            return paths.map(Path::toFile).map(PageDataCache::describe).sorted().toList();
        }
    }

    private static String describe(File file) {
        return file.getName() + " " + file.length() + " " + file.lastModified();
    }
}
