package org.blocktune.worker.output;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.secret.Redactor;

/** The other metrics that a command prints while its result is in files. Only {@link #values} is for any thread. */
public final class PrintedMetrics {
    private final RecordedValues recorded;
    private final Map<String, ContinuedReader> needed = new LinkedHashMap<>();

    /** For files that come without any output. */
    public static PrintedMetrics none() {
        return new PrintedMetrics(List.of());
    }

    private PrintedMetrics(List<String> names) {
        recorded = new RecordedValues(names);
    }

    public PrintedMetrics(WantedMetrics wanted, EarlierOutput earlier, Redactor redactor) throws IOException {
        this(wanted.recorded());
        for (int attempt = 0; attempt < earlier.attempts() && !wanted.recorded().isEmpty(); attempt++) {
            earlier.read(attempt, line -> {
                if (line.ending() != OutputLine.Ending.NONE) {
                    recorded.accept(line);
                }
            });
        }
        for (String name : wanted.needed()) {
            WantedMetrics own = wanted.alone(name);
            needed.put(name, new ContinuedReader(own, earlier, () -> MetricReader.ofNeeded(own, redactor)));
        }
    }

    public void accept(OutputLine line) {
        recorded.accept(line);
        needed.values().forEach(reader -> reader.accept(line));
    }

    /** See {@link RecordedValues#values}. */
    public Map<String, Double> values() {
        return recorded.values();
    }

    /** Once the command has ended: a needed metric's outcome, or {@code absent} if it was never printed. */
    public Outcome outcome(String name, ResultPlace place, Outcome absent) {
        ContinuedReader reader = needed.get(name);
        return reader == null
                ? absent
                : reader.outcome(joined -> Objects.requireNonNullElse(joined.neededOutcome(place), absent));
    }

    /** After {@link #outcome}: the names that had numbers while a needed metric had none. */
    public List<String> namesSeen() {
        return needed.values().stream()
                .flatMap(reader -> reader.namesSeen().stream())
                .toList();
    }
}
