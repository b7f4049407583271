package org.blocktune.worker.output;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A point of a curve, without its line's text. A counter that it lacks is NaN.
 *
 * @param index its line's place in the output. Lines that a carriage return ends share a {@code line}, but not this.
 * @param pass from 0
 * @param label as in {@link MetricReading}
 * @param bare whether its own line states neither a step nor an epoch
 * @param epoch from its own line, or from the heading that it belongs to
 * @param counted its step on its curve
 * @param notFinite the point, only where an error may have to quote it
 */
record PrintedValue(
        long index,
        long line,
        int pass,
        int fold,
        int label,
        boolean bare,
        double epoch,
        double step,
        double counted,
        double number,
        @Nullable CurvePoint notFinite) {
    static PrintedValue of(CurvePoint point, long index, int pass) {
        MetricReading reading = point.reading();
        return new PrintedValue(
                index,
                reading.line().number(),
                pass,
                reading.fold(),
                reading.label(),
                reading.counters().isEmpty(),
                epochOf(point),
                Objects.requireNonNullElse(reading.counters().step(), Double.NaN),
                Objects.requireNonNullElse(point.step(), Double.NaN),
                point.number(),
                Double.isFinite(point.number()) ? null : point);
    }

    static double epochOf(CurvePoint point) {
        StepCounters own = point.reading().counters();
        MetricReading.Heading heading = point.reading().heading();
        if (own.epoch() != null) {
            return own.epoch();
        }
        return heading != null && (own.step() != null || point.step() != null) ? heading.epoch() : Double.NaN;
    }
}
