package org.blocktune.report.page;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.blocktune.model.Json;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.optimizer.importance.Importance;
import org.blocktune.report.FailureGroup;
import org.blocktune.report.SweepView;
import org.blocktune.report.advice.Advice;
import org.blocktune.report.advice.SweepAnalysis;
import org.blocktune.report.format.BestResult;
import org.blocktune.report.format.Budgets;
import org.blocktune.report.format.Formats;
import org.jspecify.annotations.Nullable;

/** What the page's scripts are given. {@code types.d.ts} declares the same shape for them. */
public record PageData(
        String label,
        String metric,
        String goal,
        SweepView.RunState state,
        String headline,
        @Nullable Integer budget,
        @Nullable Integer best,
        @Nullable Double bestValue,
        List<String> notes,
        @Nullable String command,
        double utilization,
        List<RunningTime.LaunchSpan> launches,
        List<ParameterAxis> parameters,
        List<String> metrics,
        Importances importance,
        List<Advice> advice,
        List<FailureGroup> failures,
        LearningCurves curves,
        List<TrialRow> trials) {
    /** A script may print a new name on every line, and each would be a column of every row. */
    private static final int MOST_METRICS = 20;

    private static final int MOST_CAUSES = 100;

    record Share(String name, double share) {}

    record Importances(String note, List<Share> shares) {}

    record TrialRow(
            int id,
            String state,
            @Nullable Double value,
            List<@Nullable Object> params,
            List<@Nullable Object> metrics,
            @Nullable String cause,
            List<String> hosts,
            int block,
            double start,
            double seconds,
            List<RunningTime.AttemptSpan> earlier) {}

    /** The data as JSON, in ASCII. {@code now} is in milliseconds since 1970, and matters only while the sweep runs. */
    public static String json(SweepView view, long now) {
        try {
            return Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(of(view, now));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static PageData of(SweepView view, long now) {
        History history = view.history();
        SweepAnalysis analysis = view.analysis();
        RunningTime time = new RunningTime(history, view.state() == SweepView.RunState.RUNNING ? now : 0);
        List<String> metrics = view.otherMetrics().stream().limit(MOST_METRICS).toList();
        Importance importance = analysis.importanceFitting(SweepAnalysis.USABLE_FIT);
        List<Share> shares = importance == null
                ? List.of()
                : importance.shares().entrySet().stream()
                        .map(share -> new Share(share.getKey(), share.getValue()))
                        .toList();
        return new PageData(
                history.label(),
                history.metric(),
                Formats.goal(history.goal()),
                view.state(),
                view.headline()
                        + Formats.unranked(history).map(note -> " " + note).orElse(""),
                view.expectedTrials(),
                history.best().map(TrialRecord::id).orElse(null),
                history.best().map(TrialRecord::value).orElse(null),
                Stream.of(
                                history
                                        .estimate()
                                        .flatMap(estimate -> history.best())
                                        .map(best -> BestResult.brief(history, best) + ".")
                                        .stream(),
                                BestResult.notes(history).stream(),
                                Budgets.spent(history).stream())
                        .flatMap(notes -> notes)
                        .toList(),
                history.best().flatMap(view.rerunLine()).orElse(null),
                history.usage().utilization(),
                time.launchSpans(),
                ParameterAxis.of(history, analysis.parameters()),
                metrics,
                new Importances(view.importanceNote(analysis), shares),
                Advice.from(analysis),
                FailureGroup.of(history).stream()
                        .limit(MOST_CAUSES)
                        .map(group -> new FailureGroup(
                                TerminalEscaper.text(group.cause()),
                                group.trials(),
                                TerminalEscaper.text(group.example())))
                        .toList(),
                LearningCurves.of(history, analysis.ranked()),
                history.trials().stream()
                        .map(trial -> trial(view, trial, metrics, time))
                        .toList());
    }

    private static TrialRow trial(SweepView view, TrialRecord trial, List<String> metrics, RunningTime time) {
        RunningTime.AttemptSpan span = time.span(trial);
        return new TrialRow(
                trial.id(),
                view.stateOf(trial).word(),
                view.history().ranking().isComparable(trial) ? trial.value() : null,
                row(view.history().parameters(), trial.params()),
                row(metrics, trial.metrics()),
                view.noteOn(trial).map(TerminalEscaper::text).orElse(null),
                trial.hosts(),
                span.block(),
                span.start(),
                span.seconds(),
                trial.earlier().stream().map(time::span).toList());
    }

    private static List<@Nullable Object> row(List<String> names, Map<String, ?> values) {
        return names.stream()
                .map(name -> Optional.<Object>ofNullable(values.get(name)))
                .<@Nullable Object>map(value -> value.map(ParameterAxis::shown).orElse(null))
                .toList();
    }
}
