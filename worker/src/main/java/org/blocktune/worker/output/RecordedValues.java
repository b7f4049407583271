package org.blocktune.worker.output;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;

/** Keeps the last printed value of each name in {@code record}, by the rules for the metric's name, number and split. */
public final class RecordedValues {
    private final List<Name> names = new ArrayList<>();
    private volatile Map<String, Double> values = Map.of();

    private final class Name implements LineParser.ReadingListener {
        private final String lastName;
        private final LineParser parser;
        private int rank = -1;

        Name(String name) {
            lastName = LineParser.lastName(name);
            parser = new LineParser(name, ReadingRules.DEFAULT, new EpochHeadings(), this);
        }

        @Override
        public void read(MetricReading reading) {
            ParsedValue value = reading.value();
            int own = reading.source().rank();
            if (value.kind() == ParsedValue.Kind.TEXT || own < rank || (own > rank && !value.isNumber())) {
                return;
            }
            rank = own;
            Map<String, Double> next = new LinkedHashMap<>(values);
            next.compute(reading.name(), (name, old) -> Double.isFinite(value.number()) ? value.number() : null);
            values = Collections.unmodifiableMap(next);
        }

        @Override
        public void epochAdvanced() {}
    }

    public RecordedValues(List<String> recorded) {
        recorded.forEach(name -> names.add(new Name(name)));
    }

    public void accept(OutputLine line) {
        for (Name name : names) {
            if (line.text().contains(name.lastName)) {
                name.parser.accept(line);
            }
        }
    }

    /** The finite values so far. The map does not change, and any thread may ask for it. */
    public Map<String, Double> values() {
        return values;
    }

    /** With {@code reduce: best}, a value from the best step stays: it is of the model that the result is of. */
    public static Outcome addTo(Outcome outcome, Map<String, Double> recorded, ReadingRules rules) {
        Map<String, Double> metrics = new LinkedHashMap<>(outcome.metrics());
        recorded.forEach((name, last) -> metrics.merge(name, last, (own, any) -> rules.reduceBest() ? own : last));
        return outcome.withMetrics(metrics);
    }
}
