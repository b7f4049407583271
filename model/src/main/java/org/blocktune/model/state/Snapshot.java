package org.blocktune.model.state;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.Launch;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.Usage;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.OptimizerState;
import org.blocktune.optimizer.space.Point;
import org.jspecify.annotations.Nullable;

/**
 * A ledger's whole state, immutable.
 *
 * @param told the finished trials, in the order in which the optimizer learned of them
 * @param ranksLost by trial, how often a rank fell silent under it
 * @param refunded the trials that wait to run again after a launch in which everything failed
 */
public record Snapshot(
        int format,
        SweepSettings definition,
        @Nullable String loaded,
        List<Launch> launches,
        List<TrialRecord> trials,
        List<Integer> told,
        List<List<Integer>> batches,
        Map<Integer, Integer> ranksLost,
        List<Integer> refunded,
        @Nullable OptimizerState optimizer,
        double optimizerSeconds,
        List<WarmStartResult> evidence) {
    public static final int FORMAT = 1;

    public History history() {
        Launch last = launches.get(launches.size() - 1);
        Set<String> parameters = new LinkedHashSet<>(definition.parameters());
        double trialSeconds = 0;
        for (TrialRecord trial : trials) {
            parameters.addAll(trial.params().keySet()); // The space may have lost a parameter since.
            trialSeconds += trial.earlier().stream()
                    .mapToDouble(TrialRecord.Span::seconds)
                    .sum();
            trialSeconds += trial.state() == TrialState.RUNNING
                    ? Math.max(0, last.seconds() - (trial.started() - last.started()) / 1e3)
                    : trial.seconds();
        }
        double wall = launches.stream().mapToDouble(Launch::seconds).sum();
        double capacity = launches.stream()
                .mapToDouble(launch -> launch.seconds() * launch.blocks())
                .sum();
        Usage usage = new Usage(
                wall, trialSeconds, optimizerSeconds, capacity > 0 ? Math.min(1, trialSeconds / capacity) : 0);
        return new History(
                definition.label(),
                definition.metric(),
                definition.goal(),
                List.copyOf(parameters),
                last.stopReason(),
                trials,
                batches,
                launches,
                usage,
                definition.sweep(),
                definition.folder(),
                loaded);
    }

    /** Throws a {@link RuntimeException} unless the parts agree, as they may not in a file that was edited. */
    public void validate() {
        Objects.requireNonNull(definition, "it has no sweep");
        require(!List.copyOf(launches).isEmpty(), "it has no launch");
        for (int id = 0; id < trials.size(); id++) {
            TrialRecord trial = trials.get(id);
            require(trial.id() == id, "trial " + id + " is missing");
            Objects.requireNonNull(trial.state(), "a trial has no state");
            require(
                    trial.params().values().stream()
                            .allMatch(value -> !(value instanceof Double real) || Double.isFinite(real)),
                    "trial " + id + " has a parameter that is not finite");
            require(
                    trial.state() != TrialState.COMPLETE || (trial.value() != null && Double.isFinite(trial.value())),
                    "trial " + id + " has no value");
            require(
                    trial.state() != TrialState.PRUNED || !trial.steps().isEmpty(),
                    "trial " + id + " is pruned, but has no steps");
            Stream.of(
                            new Point(trial.params()).values().values(),
                            trial.metrics().values(),
                            trial.steps(),
                            trial.ranks(),
                            trial.hosts(),
                            trial.gpus(),
                            trial.earlier())
                    .forEach(items -> items.forEach(Objects::requireNonNull));
        }
        require(
                told.stream().sorted().toList().equals(ids(TrialState::finished)),
                "its order of results does not match its trials");
        require(
                batches.stream().flatMap(List::stream).sorted().toList().equals(ids(TrialState.COMPLETE::equals))
                        && batches.stream().noneMatch(List::isEmpty),
                "its batches do not match its trials");
        Stream.of(
                        ranksLost.values(),
                        refunded,
                        evidence.stream().map(WarmStartResult::point).toList())
                .forEach(items -> items.forEach(Objects::requireNonNull));
    }

    private List<Integer> ids(Predicate<TrialState> test) {
        return trials.stream()
                .filter(trial -> test.test(trial.state()))
                .map(TrialRecord::id)
                .toList();
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
