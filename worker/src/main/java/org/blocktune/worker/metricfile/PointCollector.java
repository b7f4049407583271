package org.blocktune.worker.metricfile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.blocktune.model.attempt.Split;
import org.blocktune.worker.metricfile.format.Row;
import org.blocktune.worker.output.Qualifiers;
import org.jspecify.annotations.Nullable;

/** Takes the values of the wanted names from the rows of one file. */
final class PointCollector {
    static final int MOST_POINTS = 1_000_000;

    private static final int MOST_OTHERS = 40;
    private static final int MOST_NAMES = 1000;

    /** Beyond this many, only the latest point and each best so far keep their other values. */
    private static final int DENSE = 5000;

    /** Rows that follow each other at one place are one step's, as Lightning writes a row for each logging call. */
    private record Place(String table, double epoch, double step, Split split, int fold) {}

    private final String file;
    private final WantedNames names;
    private final Split pathSplit;
    private final int pathFold;
    private final String folder;
    private final Map<String, List<FilePoint>> points = new HashMap<>();
    private final Set<String> splitInName = new HashSet<>();
    private final Set<String> namesSeen = new LinkedHashSet<>();
    private final BlankCells blanks = new BlankCells();
    private final Map<String, BlankCells> neededBlanks = new HashMap<>();
    private @Nullable Place place;
    private Map<String, Double> others = Map.of();
    private double best = Double.NaN;
    private int size;

    PointCollector(String file, WantedNames names) {
        this.file = file;
        this.names = names;
        pathSplit = PathWords.split(file);
        pathFold = PathWords.fold(file);
        folder = PathWords.folder(file);
        names.all.stream().filter(Qualifiers::namesSplit).forEach(splitInName::add);
    }

    void add(Row row) {
        String metricKey = keyOf(names.metric, row);
        Place here = placeOf(row, metricKey == null ? "" : metricKey);
        if (!here.equals(place) || (Double.isNaN(here.epoch()) && Double.isNaN(here.step()))) {
            others = new LinkedHashMap<>();
        }
        place = here;
        row.numbers().forEach((name, value) -> {
            if (namesSeen.size() < MOST_NAMES) {
                namesSeen.add(name);
            }
            if (!name.equals(metricKey)
                    && Double.isFinite(value)
                    && (others.size() < MOST_OTHERS || others.containsKey(name))) {
                others.put(name, value);
            }
        });
        for (String name : names.all) {
            String key = keyOf(name, row);
            if (key != null && name.equals(names.metric)) {
                addMetric(row, key, here);
            } else if (key != null && names.needed.contains(name)) {
                addNeeded(name, row, key);
            } else if (key != null && row.numbers().containsKey(key)) {
                add(name, row, key, placeOf(row, key), 0, Map.of());
            }
        }
    }

    List<FilePoint> points(String name) {
        return points.getOrDefault(name, List.of());
    }

    int size() {
        return size;
    }

    /** The names that had numbers. */
    Set<String> namesSeen() {
        return namesSeen;
    }

    FileValues.Ending ending() {
        return blanks.ending();
    }

    /** By needed metric, for those that the file has a cell for. */
    Map<String, FileValues.Ending> neededEndings() {
        Map<String, FileValues.Ending> endings = new HashMap<>();
        neededBlanks.forEach((name, cells) -> endings.put(name, cells.ending()));
        return endings;
    }

    private void addMetric(Row row, String key, Place here) {
        OptionalInt gap = isSetting(names.metric, row, key) ? OptionalInt.empty() : blanks.add(row, key);
        if (gap.isPresent()) {
            thinOthers();
            add(names.metric, row, key, here, gap.getAsInt(), others);
        }
    }

    private void addNeeded(String name, Row row, String key) {
        if (!isSetting(name, row, key)) {
            neededBlanks
                    .computeIfAbsent(name, any -> new BlankCells())
                    .add(row, key)
                    .ifPresent(gap -> add(name, row, key, placeOf(row, key), gap, Map.of()));
        }
    }

    /** As in {@code "loss": "mse"}. */
    private boolean isSetting(String name, Row row, String key) {
        String cell = row.texts().getOrDefault(key, "");
        return !cell.isEmpty()
                && Character.isLetter(cell.charAt(0))
                && points(name).isEmpty();
    }

    private void thinOthers() {
        List<FilePoint> curve = points(names.metric);
        if (curve.isEmpty()) {
            return;
        }
        FilePoint latest = curve.get(curve.size() - 1);
        double loss = names.maximize ? -latest.value() : latest.value();
        if (Double.isFinite(loss) && (Double.isNaN(best) || loss < best)) {
            best = loss;
        } else if (curve.size() > DENSE) {
            curve.set(curve.size() - 1, latest.withoutOthers());
        }
    }

    private void add(String name, Row row, String key, Place at, int gap, Map<String, Double> beside) {
        if (++size > MOST_POINTS) {
            throw tooMany(file);
        }
        points.computeIfAbsent(name, any -> new ArrayList<>())
                .add(new FilePoint(
                        at.epoch(),
                        at.step(),
                        row.numbers().getOrDefault(key, Double.NaN),
                        row.texts().get(key),
                        splitInName.contains(name) ? Split.UNSTATED : at.split(),
                        at.fold(),
                        row.line(),
                        gap,
                        beside));
    }

    static ReadingLimitException tooMany(String file) {
        return new ReadingLimitException(
                "with " + file + ", its files have more than 1,000,000 values of the metric and"
                        + " the recorded names, which is the limit. Log less often");
    }

    private Place placeOf(Row row, String key) {
        Split split = row.table().isEmpty() ? Split.UNSTATED : PathWords.splitIn(row.table());
        for (String text : row.texts().values()) {
            Split named = Qualifiers.splitOf(text);
            split = split == Split.UNSTATED && named != null ? named : split;
        }
        Double fold = row.numbers().get("fold");
        return new Place(
                row.table(),
                names.epoch(row, key),
                names.step(row, key),
                split == Split.UNSTATED ? pathSplit : split,
                fold == null ? pathFold : ((pathFold + 1) * 1009 + fold.intValue()) & Integer.MAX_VALUE);
    }

    /** The row's key for a name, which may begin with the row's list, or with the file's folder. */
    private @Nullable String keyOf(String name, Row row) {
        if (has(row, name)) {
            return name;
        }
        String prefix = !row.table().isEmpty() && name.startsWith(row.table() + ".") ? row.table() + "." : folder;
        return name.startsWith(prefix) && has(row, name.substring(prefix.length()))
                ? name.substring(prefix.length())
                : null;
    }

    private static boolean has(Row row, String key) {
        return row.numbers().containsKey(key) || row.texts().containsKey(key);
    }
}
