package org.blocktune.worker.output;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.objective.ObjectiveSpec.Restarts;
import org.blocktune.model.secret.Redactor;
import org.blocktune.worker.runner.StepValue;

/** Feeds output to a reader, and keeps the curve that it reports, as "step:value". */
final class Transcript implements MetricReader.Listener {
    final List<String> reports = new ArrayList<>();
    final MetricReader reader;
    private final LineSplitter lines;
    StepValue latest;

    Transcript(String metric, boolean maximize, ReadingRules rules) {
        this(new WantedMetrics(metric, maximize, rules, List.of()));
    }

    Transcript(WantedMetrics wanted) {
        reader = new MetricReader(wanted, Redactor.NONE, this);
        lines = new LineSplitter(reader::accept);
    }

    Transcript(String metric) {
        this(metric, false, ReadingRules.DEFAULT);
    }

    static ReadingRules rules(String step, String pattern, boolean best) {
        return new ReadingRules(step, pattern, best, Restarts.AUTO);
    }

    @Override
    public void valueRead(StepValue value, OutputLine line) {
        if (latest != null && latest.series() != value.series()) {
            reports.clear();
        } else if (latest != null && latest.step() == value.step()) {
            reports.remove(reports.size() - 1);
        }
        latest = value;
        reports.add(value.step() + ":" + value.value());
    }

    @Override
    public void stepEnded() {}

    Transcript feed(String text) {
        return feed(text.getBytes(StandardCharsets.UTF_8), 4096);
    }

    Transcript feed(byte[] bytes, int chunk) {
        for (int at = 0; at < bytes.length; at += chunk) {
            byte[] part = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + chunk));
            lines.accept(part, part.length);
        }
        return this;
    }

    /** Ends the output. */
    Outcome outcome() {
        lines.finish();
        return reader.outcome();
    }

    /** Ends the output, and gives the value, or null. */
    Double end() {
        return outcome().value();
    }
}
