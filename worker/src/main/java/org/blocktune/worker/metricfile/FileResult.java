package org.blocktune.worker.metricfile;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.Split;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.worker.metricfile.FileCurve.Pass;
import org.blocktune.worker.metricfile.FileCurve.Segment;
import org.blocktune.worker.metricfile.FileValues.BlankRows;
import org.blocktune.worker.output.DecimalMean;
import org.blocktune.worker.output.Qualifiers;
import org.blocktune.worker.output.ResultPlace;
import org.jspecify.annotations.Nullable;

/** Reduces a curve to a trial's result. A failure's error is the second half of a sentence about the command. */
final class FileResult {
    private static final int MOST_LISTED = 4;

    /** The point that {@code reduce: best} chose, at {@code index} in the pass of index {@code pass}. */
    record BestPoint(int pass, int index, FilePoint point) {
        ResultPlace.BestStep step() {
            return new ResultPlace.BestStep(point.epoch(), point.step(), -1);
        }
    }

    private final FileCurve curve;
    private final List<FileValues> files;
    private final WantedNames names;
    private final ReadingRules rules;
    private final @Nullable Split split;

    FileResult(FileCurve curve, List<FileValues> files, WantedNames names, ReadingRules rules) {
        this.curve = curve;
        this.files = files;
        this.names = names;
        this.rules = rules;
        split = Qualifiers.namesSplit(names.metric) ? null : curve.split;
    }

    Outcome outcome() {
        List<Pass> passes = curve.passes();
        List<Segment> summaries = curve.summaries();
        boolean summedUp = passes.size() > 1 || (!rules.reduceBest() && rules.meanOfLast() == 0);
        if (summedUp && !summaries.isEmpty()) {
            return summary();
        }
        List<Outcome> outcomes = new ArrayList<>(passes.stream().map(this::of).toList());
        if (passes.size() == 1 && rules.reduceBest()) {
            summaries.forEach(summary -> outcomes.add(of(summary)));
        }
        Restarts restarts = restarts();
        if (passes.size() == 1 || restarts == Restarts.LAST) {
            return outcomes.stream()
                    .reduce((earlier, later) -> rules.reduceBest() && !beats(later, earlier) ? earlier : later)
                    .orElseThrow();
        }
        return restarts == Restarts.MEAN ? mean(outcomes) : undecided(passes);
    }

    /** For a curve that has summaries. */
    Outcome summary() {
        List<Segment> summaries = curve.summaries();
        return summaries.size() == 1
                ? of(summaries.get(0))
                : Outcome.ambiguous("several files have a final " + names.metric + ", and the values differ: "
                        + listed(summaries.stream().map(Segment::source))
                        + "\nNarrow objective.read to the one that is meant.");
    }

    List<Pass> passes() {
        return curve.passes();
    }

    /** Whether the passes are folds, even if a file sums them up. */
    boolean isAveraged() {
        return curve.passes().size() > 1 && restarts() == Restarts.MEAN;
    }

    /** With {@code reduce: best}: that of each fold, or else the one that is the result. None if a summary is. */
    List<BestPoint> bestPoints() {
        List<Pass> passes = curve.passes();
        List<BestPoint> all = new ArrayList<>();
        for (int i = 0; rules.reduceBest() && i < passes.size(); i++) {
            List<FilePoint> points = passes.get(i).points;
            int index = best(points, stepEnds(points));
            all.add(new BestPoint(i, index, points.get(index)));
        }
        if (isAveraged() || all.isEmpty()) {
            return all;
        }
        BestPoint best = all.stream()
                .reduce((earlier, later) ->
                        beats(later.point().value(), earlier.point().value()) ? later : earlier)
                .orElseThrow();
        boolean summedUp = curve.summaries().stream()
                .anyMatch(summary -> passes.size() > 1
                        || beats(summary.first().value(), best.point().value()));
        return summedUp ? List.of() : List.of(best);
    }

    /** For the needed metrics that are printed. The numbers of folds in paths do not compare with printed ones. */
    ResultPlace place() {
        List<BestPoint> best = bestPoints();
        return new ResultPlace(
                IntStream.range(0, curve.passes().size())
                        .mapToObj(pass -> new ResultPlace.Pass(
                                -1,
                                List.of(),
                                best.stream()
                                        .filter(point -> point.pass() == pass)
                                        .map(BestPoint::step)
                                        .findFirst()
                                        .orElse(null)))
                        .toList(),
                isAveraged());
    }

    private Restarts restarts() {
        return rules.restarts() == Restarts.AUTO && curve.namesFolds() ? Restarts.MEAN : rules.restarts();
    }

    private Outcome of(Segment summary) {
        return of(
                summary.first(), summary.first().hasPosition() ? summary.first().counter() : null, summary.source());
    }

    Outcome of(Pass pass) {
        List<Integer> ends = stepEnds(pass.points);
        if (rules.reduceBest()) {
            return at(pass, best(pass.points, ends));
        }
        String blank = blankEnd(pass);
        if (blank != null) {
            return Outcome.failed(blank);
        }
        Outcome last = at(pass, pass.points.size() - 1);
        if (rules.meanOfLast() == 0 || last.kind() != Outcome.Kind.COMPLETE) {
            return last;
        }
        List<Double> values = new ArrayList<>();
        for (int end : ends.subList(Math.max(0, ends.size() - rules.meanOfLast()), ends.size())) {
            if (!Double.isFinite(pass.points.get(end).value())) {
                return at(pass, end);
            }
            values.add(pass.points.get(end).value());
        }
        return Outcome.of(
                DecimalMean.of(values),
                last.metrics(),
                DecimalMean.describe(values.size(), String.valueOf(last.line())),
                last.readout());
    }

    /** The index of each step's last value. A step here is the finest that the file has, so every validation counts. */
    private static List<Integer> stepEnds(List<FilePoint> points) {
        List<Integer> ends = new ArrayList<>();
        for (int i = 0; i < points.size(); i++) {
            FilePoint next = i + 1 < points.size() ? points.get(i + 1) : null;
            if (next == null || !next.hasPosition() || next.comparePosition(points.get(i)) != 0) {
                ends.add(i);
            }
        }
        return ends;
    }

    /** The earlier of equals. A value that cannot be read might have been the best, and so takes its place. */
    private int best(List<FilePoint> points, List<Integer> ends) {
        int best = ends.get(0);
        for (int end : ends) {
            if (points.get(end).text() != null) {
                return end;
            }
            best = beats(points.get(end).value(), points.get(best).value()) ? end : best;
        }
        return best;
    }

    private boolean beats(Outcome one, Outcome other) {
        return beats(
                Objects.requireNonNullElse(one.value(), Double.NaN),
                Objects.requireNonNullElse(other.value(), Double.NaN));
    }

    private boolean beats(double one, double other) {
        return !Double.isFinite(other) || (Double.isFinite(one) && (names.maximize ? one > other : one < other));
    }

    /**
     * pandas writes NaN as an empty cell, and an earlier value must not stand in for that. Empty cells are no such sign in
     * rows of another kind, as Lightning's are, or where as many came between two values, as with validation every few
     * epochs.
     */
    private @Nullable String blankEnd(Pass pass) {
        FileValues source = pass.source();
        List<FilePoint> own = source.of(names.metric);
        if (!own.get(own.size() - 1).equals(pass.last())) {
            return null;
        }
        int usual = pass.points.stream().mapToInt(FilePoint::gap).max().orElse(0);
        for (FileValues file : files) {
            boolean follows =
                    file.attempt() > source.attempt() && file.of(names.metric).isEmpty();
            List<BlankRows> blanks = file.blanks().stream()
                    .filter(rows -> source.lastNames().containsAll(rows.names()))
                    .toList();
            if ((follows || file.equals(source))
                    && blanks.stream().mapToInt(BlankRows::count).sum() > usual) {
                long line = blanks.stream().mapToLong(BlankRows::line).max().orElse(0);
                return "its last " + names.metric + " is empty, which is how NaN is often written, in "
                        + place(file, line);
            }
        }
        return null;
    }

    Outcome at(Pass pass, int index) {
        FilePoint point = pass.points.get(index);
        Double step = null;
        if (point.hasPosition()) {
            step = point.counter();
        } else if (!pass.first().hasPosition() && pass.points.size() > 1 && names.countsValues()) {
            step = index + 1.0;
        }
        return of(point, step, pass.sourceOf(point));
    }

    private Outcome of(FilePoint point, @Nullable Double step, FileValues source) {
        String place = place(source, point.line());
        if (point.text() != null) {
            return Outcome.failed("its " + names.metric + " is \"" + point.text() + "\", which is not a number, in "
                    + place + ". Write it with a decimal point, and nothing else");
        } else if (!Double.isFinite(point.value())) {
            return Outcome.failed("its " + names.metric + " is " + point.value() + ", not a finite number, in " + place)
                    .withMetrics(point.others());
        }
        return Outcome.of(point.value(), point.others(), place, new Readout(step, null, split));
    }

    private Outcome mean(List<Outcome> folds) {
        List<Double> values = new ArrayList<>();
        for (Outcome fold : folds) {
            if (fold.value() == null) {
                return fold;
            }
            values.add(fold.value());
        }
        return Outcome.of(
                DecimalMean.of(values),
                Map.of(),
                "the mean of " + folds.size() + " folds, of which the last is from: "
                        + folds.get(folds.size() - 1).line(),
                new Readout(null, null, split));
    }

    private Outcome undecided(List<Pass> passes) {
        return Outcome.ambiguous("its files have " + passes.size() + " different series of " + names.metric + ", in "
                + listed(passes.stream().map(Pass::source))
                + "\nNarrow objective.read to the file that is meant, or add one of these under objective:"
                + "\n  restarts: mean   # they are folds or seeds"
                + "\n  restarts: last   # each goes on from the one before");
    }

    private static String listed(Stream<FileValues> sources) {
        return MissingMetric.listed(sources.map(FileValues::file).distinct().toList(), MOST_LISTED);
    }

    private static String place(FileValues file, long line) {
        return file.file() + (line > 0 ? ", line " + line : "");
    }
}
