package org.blocktune.storage;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialResult;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.Goal;
import org.blocktune.storage.file.JsonFile;
import org.blocktune.storage.history.HistoryReader;
import org.jspecify.annotations.Nullable;

/** Reads an earlier sweep's results. Of each trial it keeps only the parameters and the metrics that are needed. */
public final class WarmStart {
    /** A complete trial's value of the metric that is wanted, and the one that it was run for. */
    private record EarlierTrial(
            Map<String, Object> params,
            int launch,
            @Nullable Double wanted,
            @Nullable Double own,
            Map<String, Double> others) {}

    private WarmStart() {}

    /**
     * The complete trials that have a value of {@code metric}. Of a file with only {@code tell}, the columns are {@code parameters}, in order, and the values are taken for that metric.
     *
     * @param standIn the file's metric that the user has said stands for {@code metric}. Its values are negated if that sweep tuned it with the opposite goal.
     * @param needed the other metrics that a result must have
     * @throws BadInputException if the file's results mean something else
     */
    public static List<WarmStartResult> read(
            Path path,
            List<String> parameters,
            String metric,
            Goal goal,
            @Nullable String standIn,
            List<String> needed) {
        String wanted = Objects.requireNonNullElse(standIn, metric);
        List<EarlierTrial> trials = new ArrayList<>();
        Set<String> names = new LinkedHashSet<>();
        HistoryReader.Contents file = scan(path, trial -> {
            names.addAll(trial.params().keySet());
            if (trial.state() == TrialState.COMPLETE) {
                Map<String, Double> others = new LinkedHashMap<>(trial.result().metrics());
                others.keySet().retainAll(needed);
                trials.add(new EarlierTrial(
                        trial.params(),
                        trial.launch(),
                        trial.result().metrics().get(wanted),
                        trial.value(),
                        others.isEmpty() ? Map.of() : others));
            }
        });
        History history = file.history();
        List<String> theirs = Stream.concat(history.parameters().stream(), names.stream())
                .distinct()
                .toList();
        checkParameters(path, file.named(), theirs, parameters);
        boolean ownMetric = !file.named() || history.metric().equals(wanted);
        boolean opposite = ownMetric && file.goalKnown() && history.goal() != goal;
        // A last value means the same under either goal. A trial's best value does not, and nor need one with no name.
        boolean meansOther = opposite
                && (!file.named()
                        || history.settings()
                                .filter(SweepSettings::reducesToBest)
                                .isPresent());
        List<WarmStartResult> results = new ArrayList<>();
        for (EarlierTrial trial : trials) {
            Double value = file.named() ? trial.wanted() : trial.own();
            boolean bestForOtherGoal =
                    ownMetric && history.ranking().oppositeLaunches().contains(trial.launch());
            if (value != null && Double.isFinite(value) && !bestForOtherGoal) {
                double own = opposite && standIn != null && !standIn.equals(metric) ? -value : value;
                results.add(new WarmStartResult(
                        file.named() ? trial.params() : renamed(trial.params(), theirs, parameters),
                        own,
                        needed.contains(metric) ? TrialResult.merge(metric, own, trial.others()) : trial.others()));
            }
        }
        if ((meansOther && standIn == null) || (results.isEmpty() && !trials.isEmpty())) {
            throw new BadInputException(path + " is of a sweep to " + word(history.goal()) + " " + history.metric()
                    + (meansOther ? "" : ", and none of its trials recorded " + wanted) + ". This one is to "
                    + word(goal) + " " + metric
                    + ". Remove the file or, if what was better there is better here, write {file: "
                    + path + ", metric: " + history.metric() + "}");
        }
        List<WarmStartResult> whole = results.stream()
                .filter(result -> result.metrics().keySet().containsAll(needed))
                .toList();
        if (whole.isEmpty() && !results.isEmpty()) {
            throw new BadInputException("no trial in " + path + " recorded all of " + String.join(", ", needed)
                    + ", which `metrics` and `constraints` need. Remove the file from warm_start.");
        }
        return whole;
    }

    private static void checkParameters(Path path, boolean named, List<String> theirs, List<String> parameters) {
        if (named && Collections.disjoint(theirs, parameters)) {
            throw new BadInputException("warm_start: " + path + " tuned " + theirs
                    + ", and none of those is in this space; remove it from warm_start");
        }
        if (!named && !theirs.isEmpty() && theirs.size() != parameters.size()) {
            throw new BadInputException("warm_start: the points in " + path + " have " + theirs.size()
                    + " values, but the space has " + parameters.size() + " parameters " + parameters
                    + ". A file with only `tell` needs one column for each, in order.");
        }
    }

    private static Map<String, Object> renamed(
            Map<String, Object> columns, List<String> theirs, List<String> parameters) {
        Map<String, Object> params = new LinkedHashMap<>();
        columns.forEach((name, value) -> params.put(parameters.get(theirs.indexOf(name)), value));
        return params;
    }

    private static String word(Goal goal) {
        return goal.name().toLowerCase(Locale.ROOT);
    }

    /** Passes each trial to {@code trials}, and returns what the file says of the sweep. */
    private static HistoryReader.Contents scan(Path path, Consumer<TrialRecord> trials) {
        OpenedSweep.requireExists(path);
        if (!Files.isDirectory(path)) {
            try (JsonFile file = JsonFile.open(path)) {
                return SnapshotFile.isSnapshot(file)
                        ? new HistoryReader.Contents(SnapshotFile.scan(file, trials), true, true)
                        : HistoryReader.scan(file, trials);
            }
        }
        // The steps are most of a large sweep, and a warm start does not use them.
        SweepState state = StoredSweep.ofJournal(
                        path, event -> !(event instanceof Event.Reported || event instanceof Event.Passed))
                .state();
        if (state.settings().isEmpty()) {
            return scan(StoredSweep.snapshotIn(path).orElseGet(() -> OpenedSweep.historyIn(path)), trials);
        }
        state.trials().forEach(trials);
        return new HistoryReader.Contents(state.snapshot().history(), true, true);
    }
}
