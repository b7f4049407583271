package org.blocktune.worker.metricfile;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.blocktune.model.FileAccess;
import org.blocktune.model.Json;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.storage.file.AtomicFile;
import org.blocktune.storage.file.JsonFile;
import org.blocktune.worker.metricfile.FileTail.Bookmark;
import org.blocktune.worker.metricfile.FollowedFile.Inherited;

/**
 * The values in a trial's files, and which attempt wrote them. Before an attempt's command starts, what the files hold is
 * saved in the trial's directory, since the command may overwrite it. What they hold before the first attempt is stale.
 */
final class TrialFiles {
    private static final String SAVED = ".blocktune-read.json";
    private static final int FORMAT = 1;

    /**
     * The files as they were when {@code attempt} began or was stopped. A stored format.
     *
     * @param bookmarks by {@link MetricPaths#key}
     */
    record Saved(int format, int attempt, Map<String, Bookmark> bookmarks, List<FileValues> values) {}

    private final MetricPaths paths;
    private final WantedNames names;
    private final Map<String, FollowedFile> followed = new HashMap<>();
    private final Map<String, Inherited> inherited = new HashMap<>();
    private List<FileValues> earlier = List.of();
    private int attempt;

    /** Until {@link #begin}, all that the files hold counts as new. */
    TrialFiles(MetricPaths paths, WantedNames names) {
        this.paths = paths;
        this.names = names;
    }

    /**
     * Begins an attempt at the files' present ends.
     *
     * @param shared whether other trials write to these files too
     */
    void begin(Attempt next, Path directory, FileAccess access, boolean shared, BooleanSupplier stopped)
            throws IOException {
        Path file = directory.resolve(SAVED);
        boolean continues = next.continues() && Files.exists(file);
        if (continues) {
            Saved saved = Json.MAPPER.readValue(file.toFile(), Saved.class);
            JsonFile.requireFormat(file, saved.format(), FORMAT);
            restore(saved);
        }
        boolean stale = !continues || shared;
        if (stale) {
            inherited.clear();
        }
        Map<String, Map<String, List<FilePoint>>> stalePoints = stale ? readStale(stopped) : Map.of();
        if (!stale) {
            read(false, stopped);
        }
        if (stopped.getAsBoolean()) {
            throw new InterruptedIOException("it was stopped while its files were read");
        }
        Saved now = new Saved(FORMAT, next.number(), bookmarks(), stale ? earlier : values(false));
        save(now, directory, access);
        restore(now);
        if (stale) {
            now.bookmarks()
                    .forEach((key, bookmark) ->
                            inherited.put(key, new Inherited(bookmark, stalePoints.getOrDefault(key, Map.of()), true)));
        }
    }

    /** Once the command has ended: saves the values that a later attempt would not find in the files. */
    void keep(Path directory, FileAccess access, boolean shared, BooleanSupplier late) {
        if (shared || followed.values().stream().anyMatch(FollowedFile::holdsLostValues)) {
            read(false, late);
            if (!late.getAsBoolean()) {
                save(new Saved(FORMAT, attempt, bookmarks(), values(false)), directory, access);
            }
        }
    }

    /** Reads what the files have gained, and says whether any had changed. With {@code last}, the command has finished. */
    boolean read(boolean last, BooleanSupplier stopped) {
        boolean changed = false;
        Map<String, FollowedFile> latestOfRun = new HashMap<>();
        long points = 0;
        for (Path path : paths.files()) {
            FollowedFile file = follow(path);
            changed |= file.read(last, stopped);
            FollowedFile before = latestOfRun.put(file.run, file);
            if (before != null && changed) {
                points -= before.size();
                before.forgetIfCopiedTo(file);
                points += before.size();
            }
            points += file.size();
            if (points > PointCollector.MOST_POINTS) {
                throw PointCollector.tooMany(file.name);
            }
        }
        return changed;
    }

    /** Those of the earlier attempts, and then this one's. */
    List<FileValues> values(boolean last) {
        List<FileValues> all = new ArrayList<>(earlier);
        files().stream()
                .map(file -> file.values(attempt, last))
                .filter(values -> !values.holdsNothing())
                .forEach(all::add);
        return all;
    }

    /** Every file that has matched in this attempt. */
    Collection<FollowedFile> files() {
        return followed.values().stream()
                .sorted(Comparator.comparing(file -> file.name, MetricPaths.NATURAL_ORDER))
                .toList();
    }

    int attempt() {
        return attempt;
    }

    private FollowedFile follow(Path path) {
        return followed.computeIfAbsent(
                paths.key(path),
                key -> new FollowedFile(path, paths.name(path), names, inherited.getOrDefault(key, Inherited.NOTHING)));
    }

    /** A script may load an old text file and write it back with its own values added, so those values are noted. */
    private Map<String, Map<String, List<FilePoint>>> readStale(BooleanSupplier stopped) {
        Map<String, Map<String, List<FilePoint>>> points = new HashMap<>();
        for (Path path : paths.files()) {
            FollowedFile file = follow(path);
            try {
                if (!file.isEvents() && file.read(false, stopped)) {
                    points.put(paths.key(path), file.values(0, false).points());
                }
            } catch (ReadingLimitException e) {
                // The limits are for what this trial writes.
            }
        }
        return points;
    }

    private Map<String, Bookmark> bookmarks() {
        Map<String, Bookmark> bookmarks = new TreeMap<>();
        followed.forEach((key, file) -> bookmarks.compute(key, (any, none) -> file.bookmark()));
        return bookmarks;
    }

    private void restore(Saved saved) {
        attempt = saved.attempt();
        earlier = saved.values();
        followed.clear();
        inherited.clear();
        Map<String, Map<String, List<FilePoint>>> held = new HashMap<>();
        for (FileValues values : earlier) {
            Map<String, List<FilePoint>> points = held.computeIfAbsent(values.file(), any -> new HashMap<>());
            if (values.rewritten()) {
                points.clear();
            }
            values.points()
                    .forEach((name, more) -> points.computeIfAbsent(name, any -> new ArrayList<>())
                            .addAll(more));
        }
        saved.bookmarks()
                .forEach((key, bookmark) -> inherited.put(
                        key, new Inherited(bookmark, held.getOrDefault(paths.nameOfKey(key), Map.of()), false)));
    }

    private static void save(Saved saved, Path directory, FileAccess access) {
        try {
            AtomicFile.write(directory.resolve(SAVED), access, out -> Json.MAPPER.writeValue(out, saved));
        } catch (IOException e) {
            // A full disk must not cost this attempt its result. Only a later one would need the file.
        }
    }
}
