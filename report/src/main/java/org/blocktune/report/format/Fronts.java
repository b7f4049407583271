package org.blocktune.report.format;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.expression.ResultConstraint;
import org.blocktune.model.sweep.Criteria;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.Ranking;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.Goal;

/** Describes several objectives, the Pareto front, and broken constraints. The texts are safe for a terminal. */
public final class Fronts {
    private static final int MOST_LINES = 7;

    private Fronts() {}

    /** As in "maximize acc and minimize size, where size <= 50". */
    public static String aim(String metric, Goal goal, Criteria criteria) {
        StringBuilder aim = new StringBuilder(Formats.goal(goal) + " " + metric);
        criteria.objectives().forEach((name, its) -> aim.append(" and " + Formats.goal(its) + " " + name));
        return TerminalEscaper.line(
                aim + (criteria.texts().isEmpty() ? "" : ", where " + String.join(" and ", criteria.texts())));
    }

    /** As in " size=12 latency=3": the trial's other objectives and constrained metrics, each after a space. */
    public static String otherValues(Criteria criteria, TrialRecord trial) {
        Map<String, Double> values = new LinkedHashMap<>();
        criteria.metrics().forEach(name -> values.put(name, trial.metrics().get(name)));
        values.values().removeIf(value -> value == null);
        return values.isEmpty() ? "" : " " + values(values);
    }

    /** A heading and a few of the front's trials, from one end to the other. None with one objective. */
    public static List<String> summary(History history) {
        List<TrialRecord> front = history.ranking().criteria().objectives().isEmpty() ? List.of() : history.front();
        if (front.isEmpty()) {
            return List.of();
        }
        int shown = Math.min(front.size(), MOST_LINES);
        List<String> lines = new ArrayList<>(List.of(Formats.count(front.size(), "trial") + " that no other dominates"
                + (shown < front.size() ? "; `best --front` lists them all:" : ":")));
        IntStream.range(0, shown)
                .mapToObj(i -> front.get(i * (front.size() - 1) / Math.max(1, shown - 1)))
                .forEach(trial -> lines.add("  " + line(history.ranking(), trial)));
        return lines;
    }

    /** As in "trial 3  acc=0.9 size=12  lr=0.1". */
    public static String line(Ranking ranking, TrialRecord trial) {
        return "trial " + trial.id() + "  " + TerminalEscaper.line(ranking.metric()) + "="
                + Formats.number(Optional.ofNullable(trial.value()).orElse(Double.NaN))
                + otherValues(ranking.criteria(), trial)
                + "  " + TerminalEscaper.line(Formats.params(trial.params()));
    }

    /** As in "breaks size <= 50, with size=61"; empty for a trial that breaks nothing. */
    public static Optional<String> broken(Criteria criteria, TrialRecord trial) {
        List<String> texts = criteria.broken(trial).stream()
                .map(ResultConstraint::text)
                .distinct()
                .toList();
        Map<String, Double> values = criteria.inBrokenConstraints(trial);
        return texts.isEmpty()
                ? Optional.empty()
                : Optional.of("breaks " + TerminalEscaper.line(String.join(" and ", texts))
                        + (values.isEmpty() ? "" : ", with " + values(values)));
    }

    /** Where results count but none is feasible, sentences that name the nearest miss. */
    public static Optional<String> noneFeasible(History history) {
        int pruned = history.count(TrialState.PRUNED);
        return history.nearestMiss()
                .map(miss -> "No trial meets the constraints. The nearest is trial " + miss.id() + " ("
                        + TerminalEscaper.line(Formats.params(miss.params())) + "), which "
                        + broken(history.ranking().criteria(), miss).orElseThrow() + "."
                        + (pruned == 0
                                ? ""
                                : " " + Formats.count(pruned, "pruned trial") + " did not finish, and may meet them."));
    }

    private static String values(Map<String, Double> values) {
        return values.entrySet().stream()
                .map(entry -> TerminalEscaper.line(entry.getKey()) + "=" + Formats.number(entry.getValue()))
                .collect(Collectors.joining(" "));
    }
}
