package org.blocktune.worker.metricfile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.blocktune.storage.file.JsonFile;
import org.blocktune.worker.metricfile.FileTail.Bookmark;
import org.blocktune.worker.metricfile.format.Row;
import org.jspecify.annotations.Nullable;

/** The values that one attempt writes to one file, through any rewrites of it. */
final class FollowedFile implements FileTail.Listener {
    /**
     * What the file held when the attempt began.
     *
     * @param stale whether that is from another trial or other code, rather than from an earlier attempt
     */
    record Inherited(Bookmark bookmark, Map<String, List<FilePoint>> points, boolean stale) {
        static final Inherited NOTHING = new Inherited(Bookmark.NONE, Map.of(), false);
    }

    final String name;
    final String run;
    private final Path path;
    private final WantedNames names;
    private final Inherited inherited;
    private final FileTail tail;
    private PointCollector current;
    /** What the file held before its latest rewrite. */
    private Map<String, List<FilePoint>> former = Map.of();

    private boolean rewritten;
    private @Nullable String failure;

    FollowedFile(Path path, String name, WantedNames names, Inherited inherited) {
        this.path = path;
        this.name = name;
        this.names = names;
        this.inherited = inherited;
        run = PathWords.run(name);
        current = new PointCollector(name, names);
        tail = new FileTail(path, inherited.bookmark(), names::isCounter, this);
    }

    @Override
    public void accept(Row row) {
        current.add(row);
    }

    @Override
    public void rewritten() {
        former = points(false);
        current = new PointCollector(name, names);
        rewritten = true;
    }

    /** See {@link FileTail#read}. A file that has just been removed keeps the values that it had. */
    boolean read(boolean last, BooleanSupplier stopped) {
        failure = null;
        try {
            return tail.read(last, stopped);
        } catch (IOException e) {
            failure = Files.exists(path) ? "cannot be read: " + JsonFile.reason(e) : null;
            return false;
        }
    }

    /** After a last read: what is wrong with the file, in words that follow its name. */
    @Nullable
    String problem() {
        return failure != null || !Files.exists(path) ? failure : tail.problem();
    }

    /** Null if the file is gone. */
    @Nullable
    Bookmark bookmark() {
        try {
            return tail.bookmark();
        } catch (IOException e) {
            return null;
        }
    }

    boolean isEvents() {
        return tail.isEvents();
    }

    /** Whether the file was there before the trial, and the trial has written nothing to it. */
    boolean isStale() {
        return inherited.stale() && isUntouched();
    }

    /** Whether the file is as the attempt found it. */
    boolean isUntouched() {
        return tail.stamp().equals(inherited.bookmark().stamp()) && failure == null;
    }

    Set<String> namesSeen() {
        return current.namesSeen();
    }

    int size() {
        return current.size();
    }

    /** Whether some of its values can no longer be read from the disk. */
    boolean holdsLostValues() {
        return (size() > 0 && !Files.exists(path))
                || points(false).entrySet().stream()
                        .anyMatch(entry -> entry.getValue().size()
                                > current.points(entry.getKey()).size());
    }

    /** Frees the values if a later checkpoint's file has them all, as each of the Trainer's holds the whole history. */
    void forgetIfCopiedTo(FollowedFile later) {
        if (size() > 1
                && later.size() > size()
                && later.run.equals(run)
                && names.all.stream().allMatch(one -> isStart(current.points(one), later.current.points(one)))) {
            current = new PointCollector(name, names);
            former = Map.of();
        }
    }

    /** With {@code last}, the writer has finished. Until then, the file may be in the middle of a rewrite. */
    FileValues values(int attempt, boolean last) {
        Map<String, List<FilePoint>> points = points(last);
        boolean replaces = rewritten;
        for (String one : names.all) {
            List<FilePoint> own = points.getOrDefault(one, List.of());
            int copied = rewritten ? copiedFromInherited(one, own) : 0;
            points.put(one, own.subList(copied, own.size()));
            replaces &= copied == 0 || !one.equals(names.metric);
        }
        FileValues.Ending ending = current.ending();
        return new FileValues(
                name, attempt, replaces, points, ending.lastNames(), ending.blanks(), current.neededEndings());
    }

    /** How many of the first values a script has only loaded from the file and written back. */
    private int copiedFromInherited(String one, List<FilePoint> own) {
        List<FilePoint> old = inherited.points().getOrDefault(one, List.of());
        if (old.isEmpty() || !isStart(old, own)) {
            return 0;
        }
        // A trial may well have the same first values as another.
        boolean sameByChance = inherited.stale()
                && (own.size() == old.size() || own.get(old.size()).comparePosition(old.get(old.size() - 1)) > 0);
        return sameByChance ? 0 : old.size();
    }

    /** A rewrite replaces the values from its first step on, so a file that holds only the latest step gives a curve. */
    private Map<String, List<FilePoint>> points(boolean last) {
        Map<String, List<FilePoint>> points = new HashMap<>();
        for (String one : names.all) {
            List<FilePoint> now = current.points(one);
            List<FilePoint> before = former.getOrDefault(one, List.of());
            if (!last && now.size() < before.size() && isStart(now, before)) {
                points.put(one, before);
            } else if (now.isEmpty() || before.isEmpty()) {
                points.put(one, now);
            } else {
                List<FilePoint> joined = new ArrayList<>(FilePoint.before(now.get(0), before));
                joined.addAll(now);
                points.put(one, joined);
            }
        }
        return points;
    }

    private static boolean isStart(List<FilePoint> start, List<FilePoint> whole) {
        return start.size() <= whole.size() && FilePoint.agree(start, whole);
    }
}
