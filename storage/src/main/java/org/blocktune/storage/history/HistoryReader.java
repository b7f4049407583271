package org.blocktune.storage.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.model.Json;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.secret.Redactor;
import org.blocktune.model.secret.Secrets;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.Launch;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.Usage;
import org.blocktune.optimizer.Goal;
import org.jspecify.annotations.Nullable;

/** Reads {@code coordinator-<label>.json}: ours, or one that has only {@code tell}, as mpi_opt writes. */
public final class HistoryReader {
    private HistoryReader() {}

    /** Throws a {@link RuntimeException}, whose message says what is wrong, for a tree that is no history. */
    public static History read(JsonNode root, String fileName) {
        if (!root.has("trials")) {
            return fromTell(root, fileName.replaceAll("^coordinator-|(-coordinator)?\\.json$", ""));
        }
        Secrets secrets = new Secrets();
        ObjectNode sweep = root.get("sweep") instanceof ObjectNode stored
                        && root.path("folder").isTextual()
                ? secrets.conceal(stored)
                : null;
        Redactor redactor = secrets.redactor();
        List<TrialRecord> trials = each(
                root.required("trials"),
                node -> sweep == null
                        ? trial(node)
                        : trial(node).asLoaded(redactor, sweep.path("seed").asLong()));
        List<List<Integer>> batches = trials.stream()
                .filter(trial -> trial.state() == TrialState.COMPLETE)
                .map(trial -> List.of(trial.id()))
                .toList();
        List<Launch> launches = each(
                root.path("launches"),
                node -> new Launch(
                        time(node),
                        node.path("seconds").asDouble(),
                        node.path("blocks").asInt(),
                        reason(node)));
        JsonNode usage = root.path("usage");
        return new History(
                root.required("label").asText(),
                root.required("metric").asText(),
                constant(Goal.class, root.required("goal")),
                each(root.required("parameters"), JsonNode::asText),
                reason(root),
                trials,
                batches,
                launches,
                new Usage(
                        usage.path("wall_seconds").asDouble(),
                        usage.path("trial_seconds").asDouble(),
                        usage.path("optimizer_seconds").asDouble(),
                        usage.path("utilization").asDouble()),
                sweep,
                root.path("folder").textValue(),
                root.path("load").textValue());
    }

    /** Such a file names nothing, so its parameters are x0, x1 and so on. mpi_opt minimizes, unless {@code fY} shows otherwise. */
    private static History fromTell(JsonNode root, String label) {
        if (!root.path("tell").isArray()) {
            throw new IllegalArgumentException("it has neither `trials` nor `tell`");
        }
        List<String> parameters = new ArrayList<>();
        List<TrialRecord> trials = new ArrayList<>();
        List<List<Integer>> batches = new ArrayList<>();
        double reportedBest = Double.NaN;
        for (JsonNode batch : root.get("tell")) {
            if (!batch.path("X").isArray()
                    || !batch.path("Y").isArray()
                    || batch.get("X").size() != batch.get("Y").size()) {
                throw new IllegalArgumentException("an entry of `tell` needs lists `X` and `Y` of one length");
            }
            List<Integer> ids = new ArrayList<>();
            for (int i = 0; i < batch.get("X").size(); i++) {
                Double value = number(batch.get("Y").get(i));
                if (value != null) {
                    ids.add(trials.size());
                }
                trials.add(new TrialRecord(
                        trials.size(),
                        value == null ? TrialState.FAILED : TrialState.COMPLETE,
                        columns(batch.get("X").get(i), parameters),
                        value,
                        Map.of(),
                        List.of(),
                        value == null ? "the file has no finite value for it" : null,
                        -1,
                        List.of(),
                        List.of(),
                        List.of(),
                        1,
                        0,
                        0,
                        List.of(),
                        null,
                        Readout.UNKNOWN,
                        null));
            }
            if (!ids.isEmpty()) {
                batches.add(ids);
            }
            reportedBest = batch.path("fY").asDouble(Double.NaN);
        }
        var values = trials.stream()
                .map(TrialRecord::value)
                .filter(Objects::nonNull)
                .mapToDouble(Double::doubleValue)
                .summaryStatistics();
        Goal goal = reportedBest == values.getMax() && reportedBest > values.getMin() ? Goal.MAXIMIZE : Goal.MINIMIZE;
        return new History(
                label,
                "value",
                goal,
                parameters,
                null,
                trials,
                batches,
                List.of(),
                new Usage(0, 0, 0, 0),
                null,
                null,
                null);
    }

    /** The first row fixes the parameters. */
    private static Map<String, Object> columns(JsonNode row, List<String> parameters) {
        if (parameters.isEmpty()) {
            IntStream.range(0, row.size()).forEach(column -> parameters.add("x" + column));
        }
        if (!row.isArray() || row.size() != parameters.size()) {
            throw new IllegalArgumentException("the points in `tell` are not all lists of one width: " + row);
        }
        ObjectNode named = Json.MAPPER.createObjectNode();
        IntStream.range(0, row.size()).forEach(column -> named.set(parameters.get(column), row.get(column)));
        return values(named);
    }

    private static TrialRecord trial(JsonNode node) {
        TrialState state = constant(TrialState.class, node.required("state"));
        Double value = number(node.path("value"));
        if (state == TrialState.COMPLETE && value == null) {
            throw new IllegalArgumentException("trial " + node.path("id") + " is complete, but has no value");
        }
        Map<String, Double> metrics = new LinkedHashMap<>();
        node.path("metrics")
                .properties()
                .forEach(field -> Optional.ofNullable(number(field.getValue()))
                        .ifPresent(metric -> metrics.put(field.getKey(), metric)));
        return new TrialRecord(
                node.required("id").asInt(),
                state,
                values(node.required("params")),
                value,
                metrics,
                each(
                        node.path("steps"),
                        step -> new Step(step.required("step").asDouble(), number(step.path("value")))),
                node.path("error").textValue(),
                node.path("block").asInt(-1),
                each(node.path("ranks"), JsonNode::asInt),
                each(node.path("hosts"), JsonNode::asText),
                each(node.path("gpus"), JsonNode::asText),
                node.path("attempts").asInt(1),
                time(node),
                node.path("seconds").asDouble(),
                each(
                        node.path("earlier_attempts"),
                        span -> new TrialRecord.Span(
                                span.path("block").asInt(-1),
                                time(span),
                                span.path("seconds").asDouble())),
                node.path("seed").isIntegralNumber() ? node.get("seed").longValue() : null,
                new Readout(number(node.path("step")), node.path("printed").textValue(), null),
                null);
    }

    private static Map<String, Object> values(JsonNode object) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            JsonNode value = field.getValue();
            if (value.isIntegralNumber() && value.canConvertToLong()) {
                values.put(field.getKey(), value.longValue());
            } else if (number(value) != null) {
                values.put(field.getKey(), value.doubleValue());
            } else if (value.isBoolean()) {
                values.put(field.getKey(), value.booleanValue());
            } else if (!value.isNull()) {
                values.put(field.getKey(), value.isTextual() ? value.textValue() : value.toString());
            }
        }
        return values;
    }

    private static @Nullable Double number(JsonNode node) {
        return node.isNumber() && Double.isFinite(node.doubleValue()) ? node.doubleValue() : null;
    }

    private static long time(JsonNode node) {
        return node.hasNonNull("started")
                ? Instant.parse(node.get("started").asText()).toEpochMilli()
                : 0;
    }

    private static @Nullable StopReason reason(JsonNode node) {
        return node.hasNonNull("stop_reason") ? constant(StopReason.class, node.get("stop_reason")) : null;
    }

    private static <E extends Enum<E>> E constant(Class<E> type, JsonNode word) {
        return Stream.of(type.getEnumConstants())
                .filter(constant -> constant.name().equalsIgnoreCase(word.asText()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the word " + word + " is not known"));
    }

    private static <T> List<T> each(JsonNode array, Function<JsonNode, T> reader) {
        return array.valueStream().map(reader).toList();
    }
}
