package org.blocktune.worker.metricfile;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.blocktune.model.FileAccess;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.worker.output.PrintedMetrics;
import org.blocktune.worker.output.WantedMetrics;
import org.blocktune.worker.runner.StepTracker;
import org.blocktune.worker.runner.StepValue;

/** A trial whose files the test writes, with the real reader on them. */
final class FileTrial implements MetricFiles.Listener {
    final Path directory;
    List<String> patterns = List.of("{trial_dir}");
    String metric = "loss";
    List<String> recorded = List.of();
    List<String> needed = List.of();
    PrintedMetrics printed = PrintedMetrics.none();
    String step;
    boolean best;
    int meanOfLast;
    Restarts restarts = Restarts.AUTO;
    boolean shared;
    MetricFiles files;
    StepReport latestReport;

    private StepTracker tracker;
    private int attempt;
    private long clock;

    FileTrial(Path directory) {
        this.directory = directory;
    }

    /** Begins the next attempt. */
    FileTrial start() {
        return start(attempt > 0);
    }

    FileTrial start(boolean continues) {
        restartSteps();
        files = new MetricFiles(
                new MetricPaths(
                        patterns, text -> text.replace("{trial_dir}", directory.toString()), directory, directory),
                wanted(),
                printed,
                () -> false,
                this);
        try {
            Files.createDirectories(directory);
            files.begin(new Attempt(0, ++attempt, 0, 0, Map.of(), continues), directory, FileAccess.EVERYONE, shared);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    WantedMetrics wanted() {
        return new WantedMetrics(
                metric,
                false,
                new ReadingRules(patterns, step, null, best, meanOfLast, restarts),
                recorded,
                needed,
                false);
    }

    FileTrial write(String name, String text) {
        return write(name, text.getBytes(StandardCharsets.UTF_8), false);
    }

    FileTrial append(String name, String text) {
        return write(name, text.getBytes(StandardCharsets.UTF_8), true);
    }

    /** Each write has a time of its own, as the test is quicker than a file system's clock. */
    FileTrial write(String name, byte[] bytes, boolean append) {
        try {
            Path file = directory.resolve(name);
            Files.createDirectories(file.getParent());
            Files.write(
                    file,
                    bytes,
                    StandardOpenOption.CREATE,
                    append ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING);
            Files.setLastModifiedTime(file, FileTime.fromMillis(1000 * ++clock));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    FileTrial poll() {
        files.poll();
        return this;
    }

    /** Stops the attempt as a signal does. To have it killed, start the next one without this. */
    FileTrial stop() {
        files.keep(directory, FileAccess.EVERYONE, shared, () -> false);
        return this;
    }

    /** The command exits 0. */
    Outcome end() {
        stop();
        Outcome outcome = files.outcome();
        tracker.finish(true);
        return outcome;
    }

    /** Ends the trial, and gives its value, or else its kind and error. */
    String result() {
        Outcome outcome = end();
        return outcome.value() != null ? outcome.value().toString() : outcome.kind() + " " + outcome.error();
    }

    /** As "step:value", with spaces between. */
    String steps() {
        return tracker.steps().stream()
                .map(one -> (one.step() + ":").replace(".0:", ":") + one.valueOrNan())
                .collect(Collectors.joining(" "));
    }

    @Override
    public void valueRead(StepValue value) {
        tracker.add(value);
    }

    @Override
    public void restartSteps() {
        tracker = new StepTracker(report -> latestReport = report);
    }
}
