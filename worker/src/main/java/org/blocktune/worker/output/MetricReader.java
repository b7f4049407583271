package org.blocktune.worker.output;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.Split;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.model.secret.Redactor;
import org.blocktune.worker.runner.StepValue;
import org.jspecify.annotations.Nullable;

/** Reads the metric from the lines of one attempt's output. Keeps a bounded amount, whatever it is fed. */
public final class MetricReader {
    /** Receives the curve as it grows. */
    public interface Listener {
        /** A value of a step, which a later one may replace. One of a higher series starts the curve again. */
        void valueRead(StepValue value, OutputLine line);

        /** The latest step has had its last value. Not called where only the next step's first value shows that. */
        void stepEnded();
    }

    private final WantedMetrics wanted;
    private final RecordedValues recorded;
    private final boolean linesChosen;
    private final EpochHeadings headings = new EpochHeadings();
    private final LineParser parser;
    private final @Nullable MetricCurve[] curves = new MetricCurve[ValueSource.RANKS];
    private final CurveReporter reporter;
    private final Reduction reduction;
    private final ReadingErrors explanations;
    private final Redactor redactor;
    private final Map<String, MetricReader> needed = new LinkedHashMap<>();
    /** By the rank of their source. Null unless there are needed metrics, or this reads one. */
    private final @Nullable Map<Integer, PrintedValues> values;

    private long lines;
    private @Nullable MetricReading ambiguous;

    public MetricReader(String metric, boolean maximize, ReadingRules rules, Redactor redactor, Listener listener) {
        this(new WantedMetrics(metric, maximize, rules, List.of()), redactor, listener);
    }

    public MetricReader(WantedMetrics wanted, Redactor redactor, Listener listener) {
        this(wanted, redactor, listener, true);
    }

    /** A reader of one needed metric. {@code own} is {@link WantedMetrics#alone}. */
    static MetricReader ofNeeded(WantedMetrics own, Redactor redactor) {
        Listener unreported = new Listener() {
            @Override
            public void valueRead(StepValue value, OutputLine line) {}

            @Override
            public void stepEnded() {}
        };
        return new MetricReader(own, redactor, unreported, false);
    }

    private MetricReader(WantedMetrics wanted, Redactor redactor, Listener listener, boolean isFirst) {
        this.wanted = wanted;
        this.redactor = redactor;
        wanted.needed().forEach(name -> needed.put(name, ofNeeded(wanted.alone(name), redactor)));
        values = isFirst && needed.isEmpty() ? null : new HashMap<>();
        String metric = wanted.metric();
        ReadingRules rules = wanted.rules();
        recorded = new RecordedValues(wanted.recorded());
        linesChosen = rules.pattern() != null || Qualifiers.namesSplit(metric);
        reporter = new CurveReporter(listener, recorded::values);
        reduction = new Reduction(rules, wanted.maximize());
        explanations = new ReadingErrors(metric, rules, redactor, isFirst);
        parser = new LineParser(metric, rules, headings, new LineParser.ReadingListener() {
            @Override
            public void read(MetricReading reading) {
                add(reading);
            }

            @Override
            public void epochAdvanced() {
                reporter.epochAdvanced();
            }
        });
    }

    public void accept(OutputLine line) {
        if (ambiguous == null) {
            lines++;
            recorded.accept(line);
            parser.accept(line);
            if (!needed.isEmpty()) {
                needed.values().forEach(reader -> reader.accept(line));
            }
        }
    }

    /** Whether a line could be read in two ways, so that the rest of the output cannot give a result. */
    public boolean isAmbiguous() {
        return ambiguous != null
                || (!needed.isEmpty() && needed.values().stream().anyMatch(MetricReader::isAmbiguous));
    }

    /** What the output so far gives. A failure's error is the second half of a sentence about the command. */
    public Outcome outcome() {
        // Reading stops at a line that can be read in two ways, so the first metric may be yet to come.
        for (MetricReader reader : needed.values()) {
            if (ambiguous == null && reader.isAmbiguous()) {
                return reader.outcome();
            }
        }
        Outcome first = RecordedValues.addTo(metricOutcome(), recorded.values(), wanted.rules());
        if (needed.isEmpty() || first.value() == null) {
            return first;
        }
        Reduction.Reduced result = result().orElseThrow();
        ResultPlace place = valuesOf(result.curve())
                .place(
                        result,
                        reduction.hasFolds(result.curve()),
                        wanted.rules().reduceBest());
        Outcome all = NeededResults.addTo(
                first,
                wanted,
                name -> Objects.requireNonNullElse(
                        Objects.requireNonNull(needed.get(name)).neededOutcome(place),
                        Outcome.failed("printed no " + name)),
                () -> needed.values().stream()
                        .flatMap(reader -> reader.namesSeen().stream())
                        .toList());
        return all.error() == null ? all : all.withError(redactor.redact(all.error()));
    }

    /** For the reader of a needed metric. Null if it was never printed. */
    @Nullable
    Outcome neededOutcome(ResultPlace place) {
        return result().isEmpty() ? null : new NeededInOutput(this, wanted, place).outcome();
    }

    /** The names that had numbers, while the metric had none. */
    List<String> namesSeen() {
        return List.copyOf(parser.namesSeen());
    }

    PrintedValues valuesOf(MetricCurve curve) {
        return Objects.requireNonNull(values).computeIfAbsent(curve.source().rank(), rank -> new PrintedValues());
    }

    private Outcome metricOutcome() {
        if (ambiguous != null) {
            return Outcome.ambiguous(explanations.twoNumbers(ambiguous));
        }
        return outcome(result().orElse(null));
    }

    Outcome outcome(Reduction.@Nullable Reduced result) {
        if (result instanceof Reduction.Single single) {
            return outcome(single.value(), single.curve());
        } else if (result instanceof Reduction.Mean mean) {
            String last = explanations.quote(mean.curve().last().reading());
            return Outcome.of(
                    mean.value(),
                    Map.of(),
                    "the mean of " + mean.folds().size() + " folds, of which the last ends in: " + last,
                    new Readout(null, null, split(mean.curve())));
        } else if (result instanceof Reduction.Undecided undecided) {
            return Outcome.ambiguous(explanations.restarts(undecided.curve()));
        }
        return Outcome.failed(explanations.missing(parser.namesSeen()));
    }

    /** The lines that the result comes from. */
    public List<OutputLine> resultLines() {
        Reduction.Reduced result = result().orElse(null);
        List<CurvePoint> points = result instanceof Reduction.Single single
                ? List.of(single.value().point())
                : result instanceof Reduction.Mean mean ? mean.folds() : List.of();
        return points.stream().map(point -> point.reading().line()).toList();
    }

    private Optional<Reduction.Reduced> result() {
        return result(wanted.rules());
    }

    /** What the same values come to by other rules. */
    Optional<Reduction.Reduced> result(ReadingRules rules) {
        return new Reduction(rules, wanted.maximize())
                .of(Arrays.stream(curves).filter(Objects::nonNull).toList());
    }

    private void add(MetricReading reading) {
        ValueSource source = reading.source();
        MetricCurve curve = curves[source.rank()];
        if (curve == null && reading.value().kind() == ParsedValue.Kind.TEXT) {
            return;
        }
        if (curve == null) {
            curve = new MetricCurve(reading, wanted, headings::announcePhase, reporter);
            curves[source.rank()] = curve;
        }
        if (curve.add(reading) && values != null) {
            valuesOf(curve).add(curve.last(), lines, curve.passes() - 1);
        }
        // Other lines often outrank a bar, a training value or a looser form, and those matter only if none does.
        if (reading.value().kind() == ParsedValue.Kind.TWO_NUMBERS
                && source.form() == ValueSource.Form.PAIR
                && source.split() != Split.TRAINING
                && !source.bar()
                && Arrays.stream(curves).skip(source.rank() + 1L).allMatch(Objects::isNull)) {
            ambiguous = reading;
        }
    }

    private Outcome outcome(PassValue result, MetricCurve curve) {
        CurvePoint point = result.point();
        MetricReading reading = point.reading();
        ParsedValue value = reading.value();
        if (value.kind() == ParsedValue.Kind.TWO_NUMBERS) {
            return Outcome.ambiguous(explanations.twoNumbers(reading));
        }
        if (!value.isNumber()) {
            return Outcome.failed(explanations.unreadable(reading));
        }
        if (!Double.isFinite(result.value())) {
            return Outcome.failed("its " + reading.name() + " is " + value.number() + ", not a finite number, on line "
                            + reading.line().number() + ": " + explanations.quote(reading))
                    .withMetrics(reading.others().get());
        }
        boolean averaged = result.averaged() > 0;
        boolean hasStep = !reading.counters().isEmpty() || reporter.reports(reading.source());
        return Outcome.of(
                result.value(),
                reading.others().get(),
                averaged
                        ? DecimalMean.describe(result.averaged(), explanations.quote(reading))
                        : explanations.quote(reading),
                new Readout(hasStep ? point.step() : null, averaged ? null : value.printed(), split(curve)));
    }

    private @Nullable Split split(MetricCurve curve) {
        return linesChosen ? null : curve.source().split();
    }
}
