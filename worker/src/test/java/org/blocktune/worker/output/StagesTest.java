package org.blocktune.worker.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.blocktune.model.attempt.Split;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.junit.jupiter.api.Test;

/** Each stage of reading, alone. */
class StagesTest {
    @Test
    void aLineBecomesAReadingForEachSplit() {
        assertThat(parse("epoch 3 step=40: train loss: 1.5, val loss: 0.25"))
                .extracting(
                        reading -> reading.source().split(),
                        reading -> reading.value().number(),
                        MetricReading::counters)
                .containsExactly(
                        tuple(Split.TRAINING, 1.5, new StepCounters(40.0, 3.0)),
                        tuple(Split.VALIDATION, 0.25, new StepCounters(40.0, 3.0)));
        assertThat(parse("45%|████ | 45/100 [00:02<00:01, loss=0.5]"))
                .singleElement()
                .matches(reading -> reading.source().bar());
    }

    @Test
    void readingsBecomeACurveByTheEpochWhereTheStepStartsAgain() {
        List<String> points = new ArrayList<>();
        MetricCurve curve = curve(
                (series, step, reading, inherited) ->
                        points.add(step + ":" + reading.value().number()),
                reading(1, 10, 0.9),
                reading(1, 20, 0.8),
                reading(2, 10, 0.7),
                reading(2, 20, 0.6));
        assertThat(points).endsWith("1.0:0.8", "2.0:0.7", "2.0:0.6");
        assertThat(curve.passes()).isOne();
    }

    @Test
    void theBestOfACurveIsTheBestOfItsStepsLastValues() {
        MetricCurve curve = curve(
                (series, step, reading, inherited) -> {},
                reading(1, 10, 0.9),
                reading(1, 20, 0.5),
                reading(2, 10, 0.01),
                reading(2, 20, 0.6));
        assertThat(new Reduction(Transcript.rules(null, null, true), false).of(List.of(curve)))
                .get(InstanceOfAssertFactories.type(Reduction.Single.class))
                .returns(0.5, single -> single.value().point().number());
    }

    private static List<MetricReading> parse(String text) {
        List<MetricReading> readings = new ArrayList<>();
        new LineParser("loss", ReadingRules.DEFAULT, new EpochHeadings(), new LineParser.ReadingListener() {
                    @Override
                    public void read(MetricReading reading) {
                        readings.add(reading);
                    }

                    @Override
                    public void epochAdvanced() {}
                })
                .accept(line(text));
        return readings;
    }

    private static MetricCurve curve(MetricCurve.PointListener listener, MetricReading... readings) {
        MetricCurve curve = new MetricCurve(
                readings[0], new WantedMetrics("loss", false, ReadingRules.DEFAULT, List.of()), () -> false, listener);
        Stream.of(readings).forEach(curve::add);
        return curve;
    }

    private static MetricReading reading(double epoch, double step, double value) {
        return new MetricReading(
                "loss",
                new ValueSource(ValueSource.Form.PAIR, Split.UNSTATED, false),
                new ParsedValue(ParsedValue.Kind.NUMBER, value, "" + value),
                new StepCounters(step, epoch),
                null,
                -1,
                0,
                line(""),
                Map::of);
    }

    private static OutputLine line(String text) {
        return new OutputLine(text, 0, text.length(), false, OutputLine.Ending.NEWLINE, 1);
    }
}
