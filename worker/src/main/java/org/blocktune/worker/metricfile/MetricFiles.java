package org.blocktune.worker.metricfile;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.blocktune.model.FileAccess;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.worker.output.NeededResults;
import org.blocktune.worker.output.PrintedMetrics;
import org.blocktune.worker.output.RecordedValues;
import org.blocktune.worker.output.WantedMetrics;
import org.blocktune.worker.runner.StepValue;
import org.jspecify.annotations.Nullable;

/** Reads one attempt's steps and result from the files that {@code objective.read} names. Not thread-safe. */
public final class MetricFiles {
    /** Receives the curve as it grows. */
    public interface Listener {
        /** A value of a step, which a later one may replace. One of a higher series starts the curve again. */
        void valueRead(StepValue value);

        /** The values so far are withdrawn, and the curve follows from its first step. */
        void restartSteps();
    }

    private final MetricPaths paths;
    private final WantedMetrics wanted;
    private final WantedNames names;
    private final TrialFiles files;
    private final FileReporter reporter;
    private final PrintedMetrics printed;
    private final BooleanSupplier stopped;
    private @Nullable String pastLimit;

    /**
     * Until {@link #begin}, all that the files hold counts.
     *
     * @param printed the other metrics in the command's output
     * @param stopped cuts a long read short
     */
    public MetricFiles(
            MetricPaths paths,
            WantedMetrics wanted,
            PrintedMetrics printed,
            BooleanSupplier stopped,
            Listener listener) {
        this.paths = paths;
        this.wanted = wanted;
        this.printed = printed;
        this.stopped = stopped;
        names = new WantedNames(
                wanted.metric(),
                wanted.maximize(),
                wanted.recorded(),
                wanted.needed(),
                wanted.rules().step());
        files = new TrialFiles(paths, names);
        reporter = new FileReporter(names, listener, printed::values);
    }

    /** Call it before the command starts. {@code shared} is whether other trials write to these files too. */
    public void begin(Attempt attempt, Path directory, FileAccess access, boolean shared) throws IOException {
        try {
            files.begin(attempt, directory, access, shared, stopped);
        } catch (ReadingLimitException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Reports what the files have gained. The earlier attempts' steps wait until this one shows where it goes on. */
    public void poll() {
        if (read(false)) {
            List<FileValues> values = files.values(false);
            if (values.stream()
                    .anyMatch(file -> file.attempt() == files.attempt()
                            && !file.of(names.metric).isEmpty())) {
                reporter.report(curves(values), values, false);
            }
        }
    }

    /** The limit that the files have passed, if any. The command need not go on then. */
    public @Nullable String pastLimit() {
        return pastLimit;
    }

    /** Once the command has ended: keeps what a later attempt would need, unless reading is still going on when {@code late}. */
    public void keep(Path directory, FileAccess access, boolean shared, BooleanSupplier late) {
        try {
            files.keep(directory, access, shared, late);
        } catch (ReadingLimitException e) {
            // The result says so too.
        }
    }

    /** Reads the files of a command that has finished. A failure's error is the second half of a sentence about it. */
    public Outcome outcome() {
        read(true);
        if (pastLimit != null) {
            return Outcome.failed(pastLimit);
        }
        List<FileValues> values = files.values(true);
        List<FileCurve> curves = curves(values);
        reporter.report(curves, values, true);
        for (FollowedFile file : files.files()) {
            if (file.problem() != null && !file.isUntouched()) {
                return Outcome.failed(file.name + " " + file.problem());
            }
        }
        if (curves.isEmpty()) {
            return Outcome.failed(MissingMetric.explain(names.metric, paths, files.files()));
        }
        Map<String, Double> recorded = new LinkedHashMap<>(printed.values());
        recorded.putAll(RecordedPoints.of(values, names, null));
        FileResult result = new FileResult(curves.get(curves.size() - 1), values, names, wanted.rules());
        Outcome first = RecordedValues.addTo(result.outcome(), recorded, wanted.rules());
        return first.value() == null || wanted.needed().isEmpty()
                ? first
                : NeededResults.addTo(first, wanted, name -> needed(name, values, result), this::namesSeen);
    }

    /** The files go before the output. */
    private Outcome needed(String name, List<FileValues> values, FileResult first) {
        boolean blank = values.stream()
                .anyMatch(file -> !file.withEndingOf(name).blanks().isEmpty());
        Outcome absent = Outcome.failed(
                blank
                        ? "its " + name + " is empty in its files, which is how NaN is often written"
                        : "gave no " + name + " in its files or its output");
        return NeededInFiles.outcome(wanted.alone(name), values, first)
                .orElseGet(() -> printed.outcome(name, first.place(), absent));
    }

    private List<String> namesSeen() {
        return Stream.concat(
                        files.files().stream().flatMap(file -> file.namesSeen().stream()), printed.namesSeen().stream())
                .toList();
    }

    private List<FileCurve> curves(List<FileValues> values) {
        return FileCurve.of(values, names.metric, wanted.rules().restarts());
    }

    private boolean read(boolean last) {
        try {
            return pastLimit == null && files.read(last, stopped);
        } catch (ReadingLimitException e) {
            pastLimit = e.getMessage();
            return false;
        }
    }
}
