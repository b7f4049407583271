package org.blocktune.worker.metricfile;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.blocktune.model.attempt.Split;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;

/**
 * The metric's values on one split, joined from all the files and attempts as one undisturbed run would have given them.
 */
final class FileCurve {
    /** Values of one file whose steps do not go back. */
    record Segment(FileValues source, List<FilePoint> points) {
        FilePoint first() {
            return points.get(0);
        }

        FilePoint last() {
            return points.get(points.size() - 1);
        }
    }

    /** One run through the steps: the whole training, or one of its folds or phases. */
    static final class Pass {
        final List<FilePoint> points = new ArrayList<>();
        /** The segments that gave its points, in order. */
        final List<Segment> segments = new ArrayList<>();

        FilePoint first() {
            return points.get(0);
        }

        FilePoint last() {
            return points.get(points.size() - 1);
        }

        FileValues source() {
            return segments.get(segments.size() - 1).source();
        }

        /** The file that gave one of its points. */
        FileValues sourceOf(FilePoint point) {
            return segments.stream()
                    .filter(segment -> segment.points().contains(point))
                    .map(Segment::source)
                    .reduce((earlier, later) -> later)
                    .orElseThrow();
        }

        /** Adds the segment after the first {@code kept} points. */
        private void join(int kept, Segment segment) {
            points.subList(kept, points.size()).clear();
            points.addAll(segment.points());
            segments.add(segment);
        }

        /** Adds the segment in place of the same and later steps. */
        private void goOnWith(Segment segment) {
            join(FilePoint.before(segment.first(), points).size(), segment);
        }
    }

    final Split split;
    private final Restarts restarts;
    /** By their fold, which is -1 where none is named. */
    private final Map<Integer, List<Pass>> passesOfFold = new LinkedHashMap<>();
    /** The single values that come after a curve and are not its next step, such as one final evaluation. */
    private final List<Segment> summaries = new ArrayList<>();

    private FileCurve(Split split, Restarts restarts, List<Segment> segments) {
        this.split = split;
        this.restarts = restarts;
        Map<Integer, List<Segment>> byFold = new LinkedHashMap<>();
        segments.forEach(segment -> byFold.computeIfAbsent(segment.first().fold(), fold -> new ArrayList<>())
                .add(segment));
        byFold.forEach((fold, own) -> {
            List<Pass> passes = new ArrayList<>();
            passesOfFold.put(fold, passes);
            for (int i = 0; i < own.size(); i++) {
                boolean resumes = i > 0
                        && own.get(i - 1).source().attempt()
                                < own.get(i).source().attempt();
                add(passes, own.get(i), resumes);
            }
        });
        List<Pass> unnamed = passesOfFold.getOrDefault(-1, List.of());
        if (passesOfFold.size() > 1
                && unnamed.size() == 1
                && unnamed.get(0).points.size() == 1) {
            summaries.clear();
            summaries.add(new Segment(unnamed.get(0).source(), unnamed.get(0).points));
            passesOfFold.remove(-1);
        }
    }

    /** A curve for each split that has values, from the least to the most telling. {@code files} are in the attempts' order. */
    static List<FileCurve> of(List<FileValues> files, String metric, Restarts restarts) {
        Map<Split, List<List<Segment>>> filesBySplit = new EnumMap<>(Split.class);
        for (FileValues file : files) {
            segmentsOf(file, metric)
                    .forEach((split, segments) -> filesBySplit
                            .computeIfAbsent(split, any -> new ArrayList<>())
                            .add(segments));
        }
        List<FileCurve> curves = new ArrayList<>();
        filesBySplit.forEach((split, all) -> {
            all.sort(Comparator.comparing(segments -> segments.get(0), FileCurve::compareFiles));
            curves.add(new FileCurve(
                    split, restarts, all.stream().flatMap(List::stream).toList()));
        });
        return curves;
    }

    List<Pass> passes() {
        return passesOfFold.values().stream().flatMap(List::stream).toList();
    }

    /** Whether each pass is of a fold that its path or its rows name. */
    boolean namesFolds() {
        return !passesOfFold.containsKey(-1) && passes().size() == passesOfFold.size();
    }

    /** Those that differ. A named fold's own summary is among its points. */
    List<Segment> summaries() {
        return summaries;
    }

    /** By attempt, and then by the first step. A curve goes before a single value, and files that tie keep their order. */
    private static int compareFiles(Segment one, Segment other) {
        return Comparator.<Segment>comparingInt(segment -> segment.source().attempt())
                .thenComparingDouble(segment -> segment.first().counter())
                .thenComparingDouble(segment -> segment.first().step())
                .thenComparing(segment -> segment.points().size() == 1)
                .compare(one, other);
    }

    private static Map<Split, List<Segment>> segmentsOf(FileValues file, String metric) {
        record Kind(Split split, int fold) {}
        Map<Split, List<Segment>> segments = new EnumMap<>(Split.class);
        Map<Kind, Segment> open = new LinkedHashMap<>();
        for (FilePoint point : file.of(metric)) {
            Kind kind = new Kind(point.split(), point.fold());
            Segment segment = open.get(kind);
            if (segment == null
                    || point.comparePosition(segment.last()) < 0
                    || point.hasPosition() != segment.last().hasPosition()) {
                segment = new Segment(file, new ArrayList<>());
                open.put(kind, segment);
                segments.computeIfAbsent(point.split(), any -> new ArrayList<>())
                        .add(segment);
            }
            segment.points().add(point);
        }
        return segments;
    }

    /** {@code resumes} is for the first segment of a later attempt. */
    private void add(List<Pass> passes, Segment next, boolean resumes) {
        Pass pass = passes.isEmpty() ? null : passes.get(passes.size() - 1);
        boolean single = next.points().size() == 1;
        if (pass == null) {
            startPass(passes, next);
        } else if (next.first().hasPosition() && !pass.first().hasPosition() && pass.points.size() == 1) {
            pass.join(0, next); // The lone value was from before training, or from an attempt that was stopped.
        } else if (next.first().hasPosition() != pass.first().hasPosition()) {
            if (single) {
                addSummary(pass, next);
            } else if (!resumes || next.first().hasPosition()) {
                startPass(passes, next);
            }
        } else if (resumes) {
            summaries.clear();
            resume(passes, next);
        } else {
            addInSameAttempt(passes, pass, next);
        }
    }

    private void addInSameAttempt(List<Pass> passes, Pass pass, Segment next) {
        String file = next.source().file();
        boolean sameFile = file.equals(pass.source().file());
        boolean sameRun = PathWords.run(file).equals(PathWords.run(pass.source().file()));
        boolean single = next.points().size() == 1;
        boolean apart = restarts == Restarts.MEAN && !sameRun && next.first().fold() < 0;
        int copied = sameFile || apart ? -1 : copyStart(pass, next);
        int toLast = next.first().comparePosition(pass.last());
        if (copied >= 0 && (!single || pass.points.size() == 1 || sameRun) && !isCountedOn(pass, next, sameRun)) {
            if (copied + next.points().size() > pass.points.size()) {
                pass.join(copied, next);
            }
        } else if ((toLast > 0 && (sameRun || (!single && !apart))) || (toLast == 0 && sameRun && single)) {
            pass.join(pass.points.size(), next);
        } else if (single && pass.points.size() > 1) {
            addSummary(pass, next);
        } else if (sameRun && next.first().comparePosition(pass.first()) > 0) {
            pass.goOnWith(next);
        } else {
            startPass(passes, next);
        }
    }

    /** Whether each checkpoint has one value with no step, so that an equal one is no copy. */
    private static boolean isCountedOn(Pass pass, Segment next, boolean sameRun) {
        return sameRun && !pass.first().hasPosition() && next.points().size() == 1;
    }

    /** The index in the pass from which the segment has the same values, as far as both go; -1 for none. */
    private static int copyStart(Pass pass, Segment next) {
        int start = FilePoint.before(next.first(), pass.points).size();
        return start < pass.points.size()
                        && FilePoint.agree(pass.points.subList(start, pass.points.size()), next.points())
                ? start
                : -1;
    }

    private void resume(List<Pass> passes, Segment next) {
        int last = passes.size() - 1;
        Pass pass = passes.get(last);
        boolean fromStart = next.first().comparePosition(pass.first()) <= 0;
        int repeated = fromStart ? repeatedPass(passes, next) : -1;
        if (repeated >= 0) {
            passes.subList(repeated + 1, passes.size()).clear();
            passes.get(repeated).join(0, next);
        } else if (!next.first().hasPosition()
                && isSameRun(pass, next)
                && !next.source().rewritten()) {
            pass.join(pass.points.size(), next);
        } else if (fromStart && isNextPass(passes, next)) {
            startPass(passes, next);
        } else if (next.first().hasPosition() || pass.points.size() == 1) {
            pass.goOnWith(next);
        } else if (next.points().size() == 1 && !isSameRun(pass, next)) {
            addSummary(pass, next);
        } else {
            pass.join(pass.points.size(), next);
        }
    }

    /** The first pass whose values the attempt repeats, or whose file it has written anew from the start; -1 for none. */
    private int repeatedPass(List<Pass> passes, Segment next) {
        for (int i = 0; i < passes.size(); i++) {
            Pass pass = passes.get(i);
            boolean counted = !next.first().hasPosition();
            boolean overwritten = next.source().rewritten()
                    && (!counted || pass.points.size() == 1)
                    && pass.source().file().equals(next.source().file());
            boolean byChance =
                    counted && next.points().size() == 1 && (isSameRun(pass, next) || restarts == Restarts.MEAN);
            if (overwritten || (!byChance && FilePoint.agree(pass.points, next.points()))) {
                return i;
            }
        }
        return -1;
    }

    /** For an attempt that begins at the first step with new values: whether the last pass had been finished. */
    private boolean isNextPass(List<Pass> passes, Segment next) {
        FilePoint end = passes.get(passes.size() - 1).last();
        FilePoint usualEnd = passes.size() > 1 ? passes.get(passes.size() - 2).last() : next.last();
        return next.first().fold() < 0 && restarts != Restarts.AUTO && end.comparePosition(usualEnd) >= 0;
    }

    private static boolean isSameRun(Pass pass, Segment next) {
        return PathWords.run(next.source().file())
                .equals(PathWords.run(pass.source().file()));
    }

    private void addSummary(Pass pass, Segment summary) {
        if (summary.first().fold() >= 0) {
            pass.join(pass.points.size(), summary);
            return;
        }
        summaries.removeIf(
                other -> other.source().file().equals(summary.source().file())
                        || other.source().attempt() < summary.source().attempt()
                        || (float) other.first().value()
                                == (float) summary.first().value());
        summaries.add(summary);
    }

    private void startPass(List<Pass> passes, Segment first) {
        Pass pass = new Pass();
        pass.join(0, first);
        passes.add(pass);
        summaries.clear();
    }
}
