package org.blocktune.storage.history;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.model.Json;
import org.blocktune.model.secret.Redactor;
import org.blocktune.model.secret.Secrets;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.Launch;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.Usage;
import org.blocktune.optimizer.Goal;
import org.blocktune.storage.history.HistoryFile.TellEntry;
import org.blocktune.storage.history.HistoryFile.TrialEntry;
import org.jspecify.annotations.Nullable;

/** Reads {@code coordinator-<label>.json}: ours, or one that has only {@code tell}, as mpi_opt writes. */
public final class HistoryReader {
    private static final Usage NO_USAGE = new Usage(0, 0, 0, 0);
    /** Reads a missing list or map as an empty one, since earlier histories have fewer keys. */
    private static final ObjectMapper MAPPER = Json.MAPPER.copy();

    static {
        Stream.of(List.class, Map.class)
                .forEach(type ->
                        MAPPER.configOverride(type).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)));
    }

    private HistoryReader() {}

    /** Throws a {@link RuntimeException}, whose message says what is wrong, for a tree that is no history. */
    public static History read(JsonNode root, String fileName) {
        if (!root.has("trials")) {
            return fromTell(root, fileName.replaceAll("^coordinator-|(-coordinator)?\\.json$", ""));
        }
        HistoryFile file = MAPPER.convertValue(root, HistoryFile.class);
        Secrets secrets = new Secrets();
        ObjectNode sweep =
                file.sweep() instanceof ObjectNode stored && file.folder() != null ? secrets.conceal(stored) : null;
        Redactor redactor = secrets.redactor();
        List<TrialRecord> trials = new ArrayList<>();
        for (TrialEntry entry : file.trials()) {
            TrialRecord trial = entry.toRecord();
            trials.add(
                    sweep == null
                            ? trial
                            : trial.asLoaded(redactor, sweep.path("seed").asLong()));
        }
        return new History(
                file.label(),
                file.metric(),
                Goal.valueOf(file.goal().toUpperCase(Locale.ROOT)),
                file.parameters(),
                file.stopReason(),
                trials,
                trials.stream()
                        .filter(trial -> trial.state() == TrialState.COMPLETE)
                        .map(trial -> List.of(trial.id()))
                        .toList(),
                file.launches().stream()
                        .map(launch -> new Launch(
                                HistoryJson.millis(launch.started()),
                                launch.seconds(),
                                launch.blocks(),
                                launch.stopReason()))
                        .toList(),
                Objects.requireNonNullElse(file.usage(), NO_USAGE),
                sweep,
                file.folder(),
                file.load());
    }

    /** Such a file names nothing, so its parameters are x0, x1 and so on. mpi_opt minimizes, unless {@code fY} shows otherwise. */
    private static History fromTell(JsonNode root, String label) {
        if (!root.path("tell").isArray()) {
            throw new IllegalArgumentException("it has neither `trials` nor `tell`");
        }
        List<String> parameters = new ArrayList<>();
        List<TrialRecord> trials = new ArrayList<>();
        List<List<Integer>> batches = new ArrayList<>();
        DoubleSummaryStatistics values = new DoubleSummaryStatistics();
        Double reportedBest = null;
        for (TellEntry batch : MAPPER.convertValue(root.get("tell"), TellEntry[].class)) {
            if (batch.points().size() != batch.values().size()) {
                throw new IllegalArgumentException("an entry of `tell` needs lists `X` and `Y` of one length");
            }
            List<Integer> ids = new ArrayList<>();
            for (int i = 0; i < batch.points().size(); i++) {
                Double value = TrialEntry.finite(batch.values().get(i));
                if (value != null) {
                    ids.add(trials.size());
                    values.accept(value);
                }
                trials.add(trial(trials.size(), columns(batch.points().get(i), parameters), value));
            }
            if (!ids.isEmpty()) {
                batches.add(ids);
            }
            reportedBest = TrialEntry.finite(batch.bestValue());
        }
        boolean maximized = reportedBest != null && reportedBest == values.getMax() && reportedBest > values.getMin();
        Goal goal = maximized ? Goal.MAXIMIZE : Goal.MINIMIZE;
        return new History(
                label, "value", goal, parameters, null, trials, batches, List.of(), NO_USAGE, null, null, null);
    }

    private static TrialRecord trial(int id, Map<String, Object> params, @Nullable Double value) {
        String error = "the file has no finite value for it";
        Map<String, ?> keys = value == null
                ? Map.of("id", id, "params", params, "state", "failed", "error", error)
                : Map.of("id", id, "params", params, "state", "complete", "value", value);
        return MAPPER.convertValue(keys, TrialEntry.class).toRecord();
    }

    /** The first row decides how many parameters there are. */
    private static Map<String, Object> columns(List<@Nullable Object> row, List<String> parameters) {
        if (parameters.isEmpty()) {
            IntStream.range(0, row.size()).forEach(column -> parameters.add("x" + column));
        }
        if (row.size() != parameters.size()) {
            throw new IllegalArgumentException("the points in `tell` are not all lists of one width: " + row);
        }
        Map<String, Object> params = new LinkedHashMap<>();
        IntStream.range(0, row.size()).forEach(column -> params.put(parameters.get(column), row.get(column)));
        return params;
    }
}
