package org.blocktune.storage;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.Goal;
import org.blocktune.storage.file.JsonFile;
import org.blocktune.storage.history.HistoryReader;
import org.jspecify.annotations.Nullable;

/** Reads an earlier sweep's results. Of each trial it keeps only the parameters, the value and the metrics. */
public final class WarmStart {
    /** A complete trial of the earlier sweep. {@code metrics} are its other values. */
    public record EarlierTrial(Map<String, Object> params, double value, Map<String, Double> metrics) {}

    /**
     * An earlier sweep.
     *
     * @param metric null for a file with only {@code tell}, which names none
     * @param goal of such a file, what its {@code fY} suggests
     */
    public record EarlierSweep(@Nullable String metric, Goal goal, List<EarlierTrial> trials) {}

    private WarmStart() {}

    /** The parameters and the value of each trial that {@link #load} gives. */
    public static List<WarmStartResult> read(Path path, List<String> parameters) {
        return load(path, parameters).trials().stream()
                .map(trial -> new WarmStartResult(trial.params(), trial.value()))
                .toList();
    }

    /** The complete trials. Of a file with only {@code tell}, the columns are {@code parameters}, in order. */
    public static EarlierSweep load(Path path, List<String> parameters) {
        List<EarlierTrial> trials = new ArrayList<>();
        Set<String> names = new LinkedHashSet<>();
        History history = scan(path, trial -> {
            names.addAll(trial.params().keySet());
            Double value = trial.value();
            if (trial.state() == TrialState.COMPLETE && value != null && Double.isFinite(value)) {
                trials.add(new EarlierTrial(trial.params(), value, Map.copyOf(trial.metrics())));
            }
        });
        List<String> theirs = Stream.concat(history.parameters().stream(), names.stream())
                .distinct()
                .toList();
        if (history.sweep() != null
                || history.stopReason() != null
                || !history.launches().isEmpty()) {
            if (Collections.disjoint(theirs, parameters)) {
                throw new BadInputException("warm_start: " + path + " tuned " + theirs
                        + ", and none of those is in this space; remove it from warm_start");
            }
            return new EarlierSweep(history.metric(), history.goal(), trials);
        }
        if (!names.isEmpty() && theirs.size() != parameters.size()) {
            throw new BadInputException("warm_start: the points in " + path + " have " + theirs.size()
                    + " values, but the space has " + parameters.size() + " parameters " + parameters
                    + ". A file with only `tell` needs one column for each, in order.");
        }
        trials.replaceAll(trial -> {
            Map<String, Object> params = new LinkedHashMap<>();
            trial.params().forEach((name, value) -> params.put(parameters.get(theirs.indexOf(name)), value));
            return new EarlierTrial(params, trial.value(), trial.metrics());
        });
        return new EarlierSweep(null, history.goal(), trials);
    }

    /** Passes each trial to {@code trials}, and returns a history that says what the sweep tuned. */
    private static History scan(Path path, Consumer<TrialRecord> trials) {
        OpenedSweep.requireExists(path);
        if (!Files.isDirectory(path)) {
            try (JsonFile file = JsonFile.open(path)) {
                return SnapshotFile.isSnapshot(file)
                        ? SnapshotFile.scan(file, trials)
                        : HistoryReader.scan(file, trials);
            }
        }
        // The steps are most of a large sweep, and a warm start does not use them.
        SweepState state = StoredSweep.ofJournal(path, event -> !(event instanceof Event.Reported))
                .state();
        if (state.definition().isEmpty()) {
            return scan(StoredSweep.snapshotIn(path).orElseGet(() -> OpenedSweep.historyIn(path)), trials);
        }
        state.trials().forEach(trials);
        return state.snapshot().history();
    }
}
