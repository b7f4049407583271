package org.blocktune.report.page;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.optimizer.importance.Importance;
import org.blocktune.report.SweepView;
import org.blocktune.report.advice.SweepAnalysis;

/**
 * How much each parameter matters to one metric.
 *
 * @param note how far to trust the shares, or why there are none
 */
record MetricImportance(String metric, String note, List<Share> shares) {
    /** Each takes up to a second. This covers four objectives and two constrained metrics. */
    private static final int MOST_METRICS = 6;

    record Share(String name, double share) {}

    /** For the objectives, in order, and then for the constrained metrics. {@code first} is of the first objective. */
    static List<MetricImportance> of(SweepView view, SweepAnalysis first) {
        History history = view.history();
        return Stream.concat(
                        Stream.of(described(view, history.metric(), first)),
                        history.ranking().criteria().metrics().stream()
                                .filter(metric -> !metric.equals(history.metric()))
                                .limit(MOST_METRICS - 1)
                                .map(metric -> estimated(view, metric, first)))
                .toList();
    }

    private static MetricImportance estimated(SweepView view, String metric, SweepAnalysis first) {
        History history = view.history();
        List<TrialRecord> measured = history.pointResults().stream()
                .filter(history.ranking()::isComparable)
                .filter(trial -> trial.result().metrics().containsKey(metric))
                .toList();
        // Pruned trials may lack this metric, so it can have too few results where the first objective has enough.
        int needed = Importance.resultsNeeded(history.parameters().size());
        if (measured.size() < needed) {
            return new MetricImportance(
                    metric,
                    "Too few results to tell: it takes %d, and this metric has %d.".formatted(needed, measured.size()),
                    List.of());
        }
        Importance importance = Importance.estimate(
                        first.parameters(),
                        measured.stream().map(TrialRecord::point).toList(),
                        measured.stream()
                                .map(trial -> Objects.requireNonNull(
                                        trial.result().metrics().get(metric)))
                                .toList(),
                        0)
                .orElse(null);
        return described(view, metric, new SweepAnalysis(history, first.parameters(), first.ranked(), importance));
    }

    private static MetricImportance described(SweepView view, String metric, SweepAnalysis analysis) {
        Importance importance = analysis.importanceFitting(SweepAnalysis.USABLE_FIT);
        return new MetricImportance(
                metric,
                view.importanceNote(analysis),
                importance == null
                        ? List.of()
                        : importance.shares().entrySet().stream()
                                .map(share -> new Share(share.getKey(), share.getValue()))
                                .toList());
    }
}
