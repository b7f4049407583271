package org.blocktune.worker.metricfile;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.worker.metricfile.FileCurve.Pass;
import org.blocktune.worker.metricfile.FileResult.BestPoint;
import org.blocktune.worker.output.NeededResults;
import org.blocktune.worker.output.ResultPlace.BestStep;
import org.blocktune.worker.output.WantedMetrics;

/** Reduces a needed metric's values in files to one: as the first metric's are, but at that metric's folds and best step. */
final class NeededInFiles {
    private final String name;
    private final FileCurve curve;
    private final FileResult own;
    private final FileResult first;

    private NeededInFiles(WantedMetrics wanted, FileCurve curve, List<FileValues> files, FileResult first) {
        name = wanted.metric();
        this.curve = curve;
        this.first = first;
        ReadingRules rules = wanted.rules();
        // A lone value is no curve, so a summary after it counts even with mean_of_last.
        boolean atSteps = curve.passes().stream().anyMatch(pass -> pass.points.size() > 1);
        own = new FileResult(
                curve,
                files,
                new WantedNames(name, false, List.of(), List.of(), rules.step()),
                atSteps ? rules : new ReadingRules(rules.files(), rules.step(), null, false, 0, rules.restarts()));
    }

    /** Empty if no file has a value of it. {@code wanted} is {@link WantedMetrics#alone}. */
    static Optional<Outcome> outcome(WantedMetrics wanted, List<FileValues> all, FileResult first) {
        List<FileValues> files =
                all.stream().map(file -> file.withEndingOf(wanted.metric())).toList();
        List<FileCurve> curves =
                FileCurve.of(files, wanted.metric(), wanted.rules().restarts());
        return curves.isEmpty()
                ? Optional.empty()
                : Optional.of(new NeededInFiles(wanted, curves.get(curves.size() - 1), files, first).outcome());
    }

    private Outcome outcome() {
        List<Pass> passes = curve.passes();
        List<Pass> theirs = first.passes();
        List<BestPoint> best = first.bestPoints();
        if (first.isAveraged()) {
            return curve.summaries().isEmpty() ? overFolds(passes, theirs, best) : own.summary();
        } else if (best.isEmpty() || (passes.size() > 1 && theirs.size() == 1)) {
            return own.outcome();
        }
        BestPoint point = best.get(0);
        if (passes.size() == theirs.size() && passes.get(point.pass()).points.size() > 1) {
            return atBest(passes.get(point.pass()), point);
        }
        boolean atSteps = passes.stream().anyMatch(pass -> !isConstant(pass.points));
        if (atSteps && curve.summaries().isEmpty()) {
            return NeededResults.notAtBestStep(name, point.step());
        }
        return passes.size() == theirs.size() && curve.summaries().isEmpty()
                ? own.of(passes.get(point.pass()))
                : own.outcome();
    }

    private Outcome overFolds(List<Pass> passes, List<Pass> folds, List<BestPoint> best) {
        List<Outcome> outcomes = new ArrayList<>();
        Pass start = passes.get(0);
        if (passes.size() == 1
                && start.points.size() == folds.size()
                && start.first().fold() < 0) {
            // One row for each fold: its steps never go back, so they do not show the folds.
            for (int i = 0; i < folds.size(); i++) {
                outcomes.add(own.at(start, i));
            }
            return NeededResults.mean(outcomes);
        } else if (passes.size() != folds.size()) {
            return isConstant(passes.stream()
                                    .flatMap(pass -> pass.points.stream())
                                    .toList())
                            || (passes.size() == 1 && start.points.size() == 1)
                    ? own.of(start)
                    : NeededResults.notInEachFold(name, passes.size(), folds.size());
        }
        for (int i = 0; i < folds.size(); i++) {
            int fold = folds.get(i).first().fold();
            Pass pass = passes.stream()
                    .filter(one -> curve.namesFolds() && one.first().fold() == fold)
                    .findFirst()
                    .orElse(passes.get(i));
            outcomes.add(best.isEmpty() ? own.of(pass) : atBest(pass, best.get(i)));
        }
        return NeededResults.mean(outcomes);
    }

    private Outcome atBest(Pass pass, BestPoint best) {
        BestStep step = best.step();
        List<FilePoint> points = pass.points;
        for (int i = points.size() - 1; i >= 0; i--) {
            if (step.isAt(points.get(i).epoch(), points.get(i).step())) {
                return own.at(pass, i);
            }
        }
        boolean counted = !pass.first().hasPosition() || !best.point().hasPosition();
        if (counted && points.size() == first.passes().get(best.pass()).points.size()) {
            return own.at(pass, best.index());
        } else if (!curve.summaries().isEmpty()) {
            return own.summary();
        }
        // A named fold's own summary is the last of its points.
        boolean summedUp = pass.first().hasPosition() && !pass.last().hasPosition();
        return summedUp || points.size() == 1 || isConstant(points)
                ? own.at(pass, points.size() - 1)
                : NeededResults.notAtBestStep(name, step);
    }

    private static boolean isConstant(List<FilePoint> points) {
        return points.stream().allMatch(point -> point.value() == points.get(0).value());
    }
}
