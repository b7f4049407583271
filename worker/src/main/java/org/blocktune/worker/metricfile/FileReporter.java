package org.blocktune.worker.metricfile;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.blocktune.model.attempt.Split;
import org.blocktune.worker.metricfile.FileCurve.Pass;
import org.blocktune.worker.runner.StepValue;
import org.jspecify.annotations.Nullable;

/** Passes on the steps that the files' curve gains. Only the first pass is reported, as with printed output. */
final class FileReporter {
    private final WantedNames names;
    private final MetricFiles.Listener listener;
    private final Supplier<Map<String, Double>> printed;
    private List<FilePoint> sent = List.of();
    private int series = -1;

    /** {@code printed} gives the recorded values that the command has printed so far. */
    FileReporter(WantedNames names, MetricFiles.Listener listener, Supplier<Map<String, Double>> printed) {
        this.names = names;
        this.listener = listener;
        this.printed = printed;
    }

    /** With {@code last}, the files are finished. */
    void report(List<FileCurve> curves, List<FileValues> files, boolean last) {
        FileCurve curve = reported(curves);
        if (curve == null) {
            return;
        }
        List<FilePoint> points = steps(curve.passes().get(0));
        int next = series(curve.split, points.get(0));
        boolean agree = next == series && FilePoint.agree(sent, points);
        // A curve that has only shrunk is being written again.
        if (next < series || (agree && points.size() <= sent.size() && (!last || points.size() == sent.size()))) {
            return;
        }
        int from = agree && points.size() > sent.size() ? sent.size() : 0;
        if (from == 0 && next == series) {
            listener.restartSteps();
        }
        series = next;
        sent = points;
        Map<String, Double> alsoPrinted = printed.get();
        for (int i = from; i < points.size(); i++) {
            FilePoint point = points.get(i);
            boolean isLatest = i == points.size() - 1;
            boolean partial = !isLatest && points.get(i + 1).counter() == point.counter();
            // The latest value's report may be made on another thread.
            Map<String, Double> latest = isLatest ? metrics(point, files, alsoPrinted) : null;
            listener.valueRead(new StepValue(
                    series,
                    point.hasPosition() ? point.counter() : i + 1,
                    point.value(),
                    () -> partial,
                    () -> latest != null ? latest : metrics(point, files, alsoPrinted)));
        }
    }

    /** Higher for a more telling curve; see {@code StepReport}. Journals store it. */
    private static int series(Split split, FilePoint first) {
        int rank = switch (split) {
            case TRAINING -> 0;
            case UNSTATED -> 1;
            case TEST -> 2;
            case VALIDATION -> 3;
        };
        return 2 * rank + (Double.isNaN(first.epoch()) ? 0 : 1);
    }

    private Map<String, Double> metrics(FilePoint point, List<FileValues> files, Map<String, Double> alsoPrinted) {
        Map<String, Double> metrics = new LinkedHashMap<>(alsoPrinted);
        metrics.putAll(RecordedPoints.of(files, names, point));
        metrics.putAll(point.others());
        return metrics;
    }

    /** The most telling curve with steps. One final evaluation must not take the place of a curve. */
    private @Nullable FileCurve reported(List<FileCurve> curves) {
        FileCurve chosen = null;
        List<FilePoint> longer = List.of();
        for (FileCurve curve : curves) {
            List<FilePoint> points = steps(curve.passes().get(0));
            if (points.isEmpty()) {
                continue;
            }
            double step = points.get(0).counter();
            if (points.size() > 1
                    || longer.size() <= 1
                    || (step > 0 && step < longer.get(longer.size() - 1).counter())) {
                chosen = curve;
                longer = points;
            }
        }
        return chosen;
    }

    /** The points that are on the curve. Values with no step of their own are counted, once there are two. */
    private List<FilePoint> steps(Pass pass) {
        boolean counted = !pass.first().hasPosition();
        if (counted) {
            return pass.points.size() > 1 && names.countsValues() ? pass.points : List.of();
        }
        boolean byEpoch = !Double.isNaN(pass.first().epoch());
        double latest = Double.NEGATIVE_INFINITY;
        List<FilePoint> steps = new ArrayList<>();
        for (FilePoint point : pass.points) {
            if (point.text() == null && byEpoch != Double.isNaN(point.epoch()) && point.counter() >= latest) {
                steps.add(point);
                latest = point.counter();
            }
        }
        return steps;
    }
}
