package org.blocktune.storage.history;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.model.Json;
import org.blocktune.model.SweepLayout;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.Tie;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.Usage;
import org.jspecify.annotations.Nullable;

/** Writes {@code coordinator-<label>.json}. Its keys are a contract: scripts are written against them. */
public final class HistoryJson {
    public static final int FORMAT = 1;
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private HistoryJson() {}

    /** Streams it a trial at a time, since the tree of a large sweep would not fit in the heap. */
    public static void write(History history, OutputStream out) throws IOException {
        ObjectWriter writer = Json.MAPPER.writer().without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
        try (JsonGenerator json = writer.createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            json.setPrettyPrinter(new DefaultPrettyPrinter(Separators.createDefaultInstance()
                            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                            .withArrayEmptySeparator("")
                            .withObjectEmptySeparator(""))
                    .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
            json.writeStartObject();
            for (Map.Entry<String, JsonNode> field : head(history).properties()) {
                json.writeFieldName(field.getKey());
                writer.writeValue(json, field.getValue());
            }
            json.writeArrayFieldStart("trials");
            for (TrialRecord trial : history.trials()) {
                writer.writeValue(json, trial(trial));
            }
            json.writeEndArray();
            json.writeArrayFieldStart("tell");
            TrialRecord best = null;
            for (List<Integer> ids : history.batches()) {
                List<TrialRecord> batch =
                        ids.stream().map(history.trials()::get).toList();
                best = Stream.concat(Stream.ofNullable(best), batch.stream())
                        .min(History.bestFirst(history.goal()))
                        .orElseThrow();
                writer.writeValue(json, tell(batch, best, history.parameters()));
            }
            json.writeEndArray();
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }

    /** Null where no trial is complete. */
    public static @Nullable ObjectNode best(History history) {
        TrialRecord trial = history.best().orElse(null);
        if (trial == null) {
            return null;
        }
        ObjectNode node = object().put("trial", trial.id()).put("value", trial.value());
        node.set("params", values(trial.params()));
        node.set("metrics", values(trial.metrics()));
        putStep(node, trial.readout().step()).put("seed", trial.seed());
        Tie tie = Tie.of(history, trial);
        tie.trials().stream().filter(id -> id != trial.id()).forEach(node.putArray("tied_with")::add);
        return node.put("too_few_digits", tie.rounded() != null);
    }

    private static ObjectNode putStep(ObjectNode node, @Nullable Double step) {
        return step != null && step == (double) step.longValue()
                ? node.put("step", step.longValue())
                : node.put("step", step);
    }

    public static ObjectNode trial(TrialRecord trial) {
        ObjectNode node =
                object().put("id", trial.id()).put("state", trial.state().word());
        node.set("params", values(trial.params()));
        node.put("value", trial.value()).set("metrics", values(trial.metrics()));
        putStep(node, trial.readout().step())
                .put("printed", trial.readout().printed())
                .put("seed", trial.seed());
        ArrayNode steps = node.putArray("steps");
        for (Step step : trial.steps()) {
            putStep(steps.addObject(), step.step()).put("value", step.value());
        }
        node.put("error", trial.error()).put("block", trial.block());
        trial.ranks().forEach(node.putArray("ranks")::add);
        trial.hosts().forEach(node.putArray("hosts")::add);
        trial.gpus().forEach(node.putArray("gpus")::add);
        node.put("attempts", trial.attempts())
                .put("started", time(trial.started()))
                .put("seconds", trial.seconds());
        ArrayNode earlier = node.putArray("earlier_attempts");
        trial.earlier()
                .forEach(span -> earlier.addObject()
                        .put("block", span.block())
                        .put("started", time(span.started()))
                        .put("seconds", span.seconds()));
        return node;
    }

    private static ObjectNode head(History history) {
        ObjectNode node = object().put("format", FORMAT)
                .put("label", history.label())
                .put("metric", history.metric())
                .put("goal", history.goal().name().toLowerCase(Locale.ROOT));
        history.parameters().forEach(node.putArray("parameters")::add);
        node.put("stop_reason", word(history.stopReason()));
        node.set("best", best(history));
        Usage usage = history.usage();
        node.putObject("usage")
                .put("wall_seconds", rounded(usage.wallSeconds()))
                .put("trial_seconds", rounded(usage.trialSeconds()))
                .put("optimizer_seconds", rounded(usage.optimizerSeconds()))
                .put("utilization", rounded(usage.utilization()));
        ArrayNode launches = node.putArray("launches");
        history.launches()
                .forEach(launch -> launches.addObject()
                        .put("started", time(launch.started()))
                        .put("seconds", launch.seconds())
                        .put("blocks", launch.blocks())
                        .put("stop_reason", word(launch.stopReason())));
        node.put("folder", history.folder()).set("sweep", history.sweep());
        node.put("save", SweepLayout.snapshotName(history.label()));
        return history.loaded() == null ? node : node.put("load", history.loaded());
    }

    private static ObjectNode tell(List<TrialRecord> batch, TrialRecord best, List<String> parameters) {
        ObjectNode node = object();
        ArrayNode points = node.putArray("X");
        ArrayNode values = node.putArray("Y");
        ArrayNode hashes = node.putArray("Hash");
        for (TrialRecord trial : batch) {
            List<@Nullable Object> row = row(trial, parameters);
            row.forEach(points.addArray()::addPOJO);
            values.add(trial.value());
            hashes.add(PointHash.of(row));
        }
        row(best, parameters).forEach(node.putArray("fX")::addPOJO);
        return node.put("fY", best.value());
    }

    private static List<@Nullable Object> row(TrialRecord trial, List<String> parameters) {
        List<@Nullable Object> row = new ArrayList<>();
        parameters.forEach(name -> row.add(trial.params().get(name)));
        return row;
    }

    private static ObjectNode values(Map<String, ?> values) {
        ObjectNode node = object();
        values.forEach((name, value) -> {
            if (value instanceof Double real) {
                node.put(name, real);
            } else if (value instanceof Long whole) {
                node.put(name, whole);
            } else if (value instanceof Boolean flag) {
                node.put(name, flag);
            } else {
                node.put(name, String.valueOf(value));
            }
        });
        return node;
    }

    private static ObjectNode object() {
        return Json.MAPPER.createObjectNode();
    }

    private static @Nullable String word(@Nullable StopReason reason) {
        return reason == null ? null : reason.word();
    }

    /** A time as the history writes it; null for 0, which stands for an unknown one. */
    public static @Nullable String time(long millis) {
        return millis == 0 ? null : TIME.format(Instant.ofEpochMilli(millis));
    }

    private static double rounded(double value) {
        return Math.round(value * 1e6) / 1e6;
    }
}
