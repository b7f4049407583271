package org.blocktune.storage.history;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.blocktune.model.Json;
import org.blocktune.model.sweep.Feasibility;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.storage.history.HistoryFile.TrialEntry;
import org.jspecify.annotations.Nullable;

/** Writes {@code coordinator-<label>.json}, and the parts of it that commands print. */
public final class HistoryJson {

    private HistoryJson() {}

    /** Leaves {@code out} open. */
    public static void write(History history, OutputStream out) throws IOException {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        Json.MAPPER
                .writer(new DefaultPrettyPrinter(separators)
                        .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE))
                .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .writeValue(out, HistoryFile.of(history));
        out.write('\n');
    }

    /** Null where no trial is complete. */
    public static @Nullable ObjectNode best(History history) {
        return history.best()
                .<ObjectNode>map(best -> Json.MAPPER.valueToTree(HistoryFile.BestEntry.of(history, best)))
                .orElse(null);
    }

    /** The ids on the Pareto front; null where one metric alone decides. */
    public static @Nullable List<Integer> frontIds(History history) {
        return history.ranking().criteria().isEmpty()
                ? null
                : history.front().stream().map(TrialRecord::id).toList();
    }

    /** The front's points, each with the keys that {@link #best} begins with. */
    public static List<ObjectNode> front(History history) {
        Function<TrialRecord, ObjectNode> entries = trials(history);
        return history.front().stream()
                .map(point -> {
                    ObjectNode entry = Json.MAPPER.createObjectNode().put("trial", point.id());
                    return entry.<ObjectNode>setAll(
                            entries.apply(point).retain("value", "params", "metrics", "step", "seed"));
                })
                .toList();
    }

    /** By name, the goal of each objective; empty where one metric alone decides. */
    public static Map<String, String> objectives(History history) {
        Map<String, String> words = new LinkedHashMap<>();
        history.settings()
                .filter(settings -> !history.ranking().criteria().isEmpty())
                .ifPresent(settings -> settings.objectives()
                        .forEach((name, goal) -> words.put(name, goal.name().toLowerCase(Locale.ROOT))));
        return words;
    }

    /** Gives a trial's entry in the history. */
    public static Function<TrialRecord, ObjectNode> trials(History history) {
        Feasibility feasibility = new Feasibility(history);
        return trial -> Json.MAPPER.valueToTree(TrialEntry.of(trial, history.ranking(), feasibility));
    }
}
