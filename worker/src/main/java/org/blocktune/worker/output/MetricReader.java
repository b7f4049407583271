package org.blocktune.worker.output;

import java.util.Arrays;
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
    private @Nullable MetricReading ambiguous;

    public MetricReader(String metric, boolean maximize, ReadingRules rules, Redactor redactor, Listener listener) {
        this(new WantedMetrics(metric, maximize, rules, List.of()), redactor, listener);
    }

    public MetricReader(WantedMetrics wanted, Redactor redactor, Listener listener) {
        this.wanted = wanted;
        String metric = wanted.metric();
        ReadingRules rules = wanted.rules();
        recorded = new RecordedValues(wanted.recorded());
        linesChosen = rules.pattern() != null || Qualifiers.namesSplit(metric);
        reporter = new CurveReporter(listener, recorded::values);
        reduction = new Reduction(rules, wanted.maximize());
        explanations = new ReadingErrors(metric, rules, redactor);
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
            recorded.accept(line);
            parser.accept(line);
        }
    }

    /** Whether a line could be read in two ways, so that the rest of the output cannot give a result. */
    public boolean isAmbiguous() {
        return ambiguous != null;
    }

    /** What the output so far gives. A failure's error is the second half of a sentence about the command. */
    public Outcome outcome() {
        return RecordedValues.addTo(metricOutcome(), recorded.values(), wanted.rules());
    }

    private Outcome metricOutcome() {
        if (ambiguous != null) {
            return Outcome.ambiguous(explanations.twoNumbers(ambiguous));
        }
        Reduction.Reduced result = result().orElse(null);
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
        return reduction.of(Arrays.stream(curves).filter(Objects::nonNull).toList());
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
        curve.add(reading);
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
