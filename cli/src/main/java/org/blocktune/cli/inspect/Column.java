package org.blocktune.cli.inspect;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.TrialRecord;
import org.jspecify.annotations.Nullable;

/**
 * A column of {@code trials}.
 *
 * @param minor whether only the CSV has it
 */
record Column(String name, boolean minor, Cell cell) {
    static final String VALUE = "value";
    private static final String STEP = "step";
    /** Always with milliseconds, so that times sort as text. */
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

    /** A number, a text, a boolean, or null for none. */
    interface Cell {
        @Nullable
        Object of(TrialRecord trial);
    }

    /** Names are unique: a parameter or a metric whose name is taken gets {@code params.} or {@code metrics.} before it. The step and the seed give way to both. */
    static List<Column> of(SweepView view, long now) {
        History history = view.history();
        List<Column> columns = new ArrayList<>(List.of(
                new Column("id", false, TrialRecord::id),
                new Column("state", false, trial -> view.stateOf(trial).word()),
                new Column(VALUE, false, TrialRecord::value)));
        List<Column> last = List.of(
                new Column("seconds", false, trial -> trial.started() == 0 ? null : view.secondsOf(trial, now)),
                new Column(
                        "started",
                        true,
                        trial -> trial.started() == 0 ? null : TIME.format(Instant.ofEpochMilli(trial.started()))),
                new Column("block", true, trial -> trial.block() < 0 ? null : trial.block()),
                new Column("hosts", true, trial -> String.join(" ", trial.hosts())),
                new Column("attempts", true, TrialRecord::attempts),
                new Column("cause", false, trial -> trial.error() == null ? null : FailureGroup.causeOf(trial)));
        Set<String> taken = new HashSet<>();
        columns.forEach(column -> taken.add(column.name()));
        last.forEach(column -> taken.add(column.name()));
        for (String name : history.parameters()) {
            columns.add(new Column(
                    free(name, "params.", taken), false, trial -> trial.params().get(name)));
        }
        // A line's own step= is among its metrics, and needs no second column.
        boolean stepIsMetric = history.trials().stream()
                .allMatch(trial -> !trial.metrics().containsKey(STEP)
                        || Objects.equals(
                                trial.metrics().get(STEP), trial.readout().step()));
        for (String name : view.otherMetrics()) {
            if (stepIsMetric && name.equals(STEP)) {
                continue;
            }
            columns.add(new Column(
                    free(name, "metrics.", taken),
                    true,
                    trial -> trial.metrics().get(name)));
        }
        columns.add(new Column(
                free(STEP, "trial.", taken), false, trial -> trial.readout().step()));
        columns.add(new Column(free("seed", "trial.", taken), false, TrialRecord::seed));
        columns.addAll(last);
        return columns;
    }

    /** Trials without a value come last, either way. */
    Comparator<TrialRecord> order(boolean descending) {
        Comparator<Object> values = Comparator.comparingDouble(
                        (Object value) -> value instanceof Number number ? number.doubleValue() : Double.NaN)
                .thenComparing(Object::toString);
        return Comparator.comparing(cell::of, Comparator.nullsLast(descending ? values.reversed() : values));
    }

    private static String free(String name, String prefix, Set<String> taken) {
        return taken.add(name) ? name : free(prefix + name, prefix, taken);
    }
}
