package org.blocktune.worker.command;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.blocktune.model.Json;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.secret.Redactor;
import org.blocktune.worker.output.EarlierOutput;
import org.blocktune.worker.output.OutputLine;
import org.blocktune.worker.output.WantedMetrics;
import org.blocktune.worker.runner.AttemptContext;
import org.jspecify.annotations.Nullable;

/**
 * Reads the steps that a Python function reports, and what it returns. The Python package prints each as a tag and JSON.
 * Nothing else in the output is read, so a line that the function prints cannot become its result.
 */
final class ResultOfFunction implements ResultReader {
    private static final String REPORT = "blocktune.report ";
    private static final String RETURNED = "blocktune.returned ";
    private static final ObjectReader JSON = Json.MAPPER.reader().with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS);

    /** The reports of a trial's attempts. */
    private record EarlierReports(EarlierOutput output) implements EarlierOutput {
        @Override
        public int attempts() {
            return output.attempts();
        }

        @Override
        public void read(int attempt, Consumer<OutputLine> lines) throws IOException {
            output.read(attempt, line -> after(REPORT, line).ifPresent(lines));
        }

        @Override
        public boolean firstHoldsSeveral() {
            return output.firstHoldsSeveral();
        }

        @Override
        public boolean hasFiles() {
            return output.hasFiles();
        }
    }

    private final WantedMetrics wanted;
    private final ResultInOutput reports;
    private @Nullable String returned;

    ResultOfFunction(WantedMetrics wanted, EarlierOutput earlier, AttemptContext context, Redactor redactor) {
        this.wanted = wanted;
        reports = new ResultInOutput(wanted, new EarlierReports(earlier), context, redactor);
    }

    @Override
    public void accept(OutputLine line) {
        after(REPORT, line).ifPresent(reports::accept);
        after(RETURNED, line).ifPresent(json -> returned = json.text());
    }

    @Override
    public double latestStep() {
        return reports.latestStep();
    }

    @Override
    public Outcome outcome() {
        if (returned == null) {
            return Outcome.failed("its process ended before it returned");
        }
        JsonNode json;
        try {
            json = JSON.readTree(returned);
        } catch (JsonProcessingException cutOff) {
            return Outcome.failed("what it returned is longer than 64 KiB as JSON, or other output is mixed into it");
        }
        Map<String, Double> others = new LinkedHashMap<>();
        json.forEachEntry((name, number) -> others.put(name, number.doubleValue()));
        Double value = json.isNumber() ? (Double) json.doubleValue() : others.remove(wanted.metric());
        Outcome reported = reports.outcome();
        Map<String, Double> metrics = new LinkedHashMap<>(reported.metrics());
        metrics.remove("step");
        metrics.putAll(others);
        boolean hasCurve = reported.kind() == Outcome.Kind.COMPLETE;
        boolean reducesCurve = wanted.rules().reduceBest() || wanted.rules().meanOfLast() > 0;
        if (hasCurve && reducesCurve) {
            // What was reported with the steps that count goes before what is returned at the end.
            wanted.needed()
                    .forEach(name -> metrics.computeIfPresent(
                            name, (same, last) -> reported.metrics().getOrDefault(name, last)));
        }
        metrics.values().removeIf(other -> !Double.isFinite(other));
        if (value != null && !(hasCurve && reducesCurve)) {
            return Outcome.of(
                    value,
                    metrics,
                    "returned " + returned,
                    new Readout(reported.readout().step(), null, null));
        }
        if (reported.kind() == Outcome.Kind.FAILED) {
            return Outcome.failed("it returned " + (others.isEmpty() ? "no number" : String.join(", ", others.keySet()))
                    + ", and its reports gave no finite " + wanted.metric()
                    + " either. Return a number or a dict with that"
                    + " name, or change `metric`");
        }
        return reported.withMetrics(metrics);
    }

    /** A tag need not start its line: the function may have printed a progress bar with no line end. */
    private static Optional<OutputLine> after(String tag, OutputLine line) {
        int at = line.text().indexOf(tag);
        if (at < 0) {
            return Optional.empty();
        }
        String json = line.text().substring(at + tag.length());
        return Optional.of(new OutputLine(json, 0, json.length(), false, line.ending(), line.number()));
    }
}
