package org.blocktune.cli.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.blocktune.cli.advice.Advice;
import org.blocktune.cli.advice.Evidence;
import org.blocktune.cli.inspect.FailureGroup;
import org.blocktune.cli.inspect.Survey;
import org.blocktune.cli.progress.Words;
import org.blocktune.coordinator.history.History;
import org.blocktune.coordinator.history.TrialRecord;
import org.blocktune.optimizer.importance.Importance;
import org.blocktune.transport.TerminalEscaper;
import org.blocktune.transport.message.Json;
import org.jspecify.annotations.Nullable;

/** What the page's scripts are given. {@code types.d.ts} declares the same shape for them. */
public record PageData(
        String label,
        String metric,
        String goal,
        Survey.State state,
        String headline,
        @Nullable Integer budget,
        @Nullable Integer best,
        @Nullable String tie,
        @Nullable String command,
        double utilization,
        List<RunningTime.Stretch> launches,
        List<Axis> parameters,
        List<String> metrics,
        Importances importance,
        List<Advice> advice,
        List<FailureGroup> failures,
        Curves curves,
        List<Trial> trials) {
    /** A script may print a new name on every line, and each would be a column of every row. */
    private static final int MOST_METRICS = 20;

    private static final int MOST_CAUSES = 100;

    record Share(String name, double share) {}

    record Importances(String note, List<Share> shares) {}

    record Trial(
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
            List<RunningTime.Span> earlier) {}

    /** The data as JSON, in ASCII. {@code now} is in milliseconds since 1970, and matters only while the sweep runs. */
    public static String json(Survey survey, long now) {
        try {
            return Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(of(survey, now));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static PageData of(Survey survey, long now) {
        History history = survey.history();
        Evidence evidence = survey.evidence();
        RunningTime time = new RunningTime(history.launches(), survey.state() == Survey.State.RUNNING ? now : 0);
        List<String> metrics =
                survey.otherMetrics().stream().limit(MOST_METRICS).toList();
        Importance importance = evidence.importanceFitting(Evidence.USABLE_FIT);
        List<Share> shares = importance == null
                ? List.of()
                : importance.shares().entrySet().stream()
                        .map(share -> new Share(share.getKey(), share.getValue()))
                        .toList();
        return new PageData(
                history.label(),
                history.metric(),
                history.goal().name().toLowerCase(Locale.ROOT),
                survey.state(),
                survey.headline(),
                survey.plannedTrials(),
                history.best().map(TrialRecord::id).orElse(null),
                Words.tie(history).orElse(null),
                history.best().flatMap(survey::commandLine).orElse(null),
                history.usage().utilization(),
                time.stretches(),
                Axis.of(history, evidence.parameters()),
                metrics,
                new Importances(survey.importanceNote(evidence), shares),
                Advice.from(evidence),
                FailureGroup.of(history).stream()
                        .limit(MOST_CAUSES)
                        .map(group -> new FailureGroup(
                                TerminalEscaper.text(group.cause()),
                                group.trials(),
                                TerminalEscaper.text(group.example())))
                        .toList(),
                Curves.of(history, evidence.ranked()),
                history.trials().stream()
                        .map(trial -> trial(survey, trial, metrics, time))
                        .toList());
    }

    private static Trial trial(Survey survey, TrialRecord trial, List<String> metrics, RunningTime time) {
        RunningTime.Span span = time.span(trial);
        return new Trial(
                trial.id(),
                survey.stateOf(trial).word(),
                trial.state().finished() ? trial.value() : null,
                row(survey.history().parameters(), trial.params()),
                row(metrics, trial.metrics()),
                trial.error() == null ? null : TerminalEscaper.text(FailureGroup.causeOf(trial)),
                trial.hosts(),
                span.block(),
                span.start(),
                span.seconds(),
                trial.earlier().stream().map(time::span).toList());
    }

    private static List<@Nullable Object> row(List<String> names, Map<String, ?> values) {
        return names.stream()
                .map(name -> Optional.<Object>ofNullable(values.get(name)))
                .<@Nullable Object>map(value -> value.map(Axis::shown).orElse(null))
                .toList();
    }
}
