package org.blocktune.worker.output;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.blocktune.worker.runner.StepValue;
import org.jspecify.annotations.Nullable;

/** The third stage for reports: passes on the points of the highest curve that has steps. */
final class CurveReporter implements MetricCurve.PointListener {
    private record Held(int series, double step, MetricReading reading, boolean replaced) {}

    private final MetricReader.Listener listener;
    private final Supplier<Map<String, Double>> recorded;
    private final double[] latestSteps = new double[2 * ValueSource.RANKS];
    private int series = -1;
    private boolean hasAdvanced;
    private boolean underHeading;
    /**
     * The first point of a higher curve, until training is seen to go on. If the output ends first, it was one final
     * evaluation, which must not take the place of the curve.
     */
    private @Nullable Held held;

    CurveReporter(MetricReader.Listener listener, Supplier<Map<String, Double>> recorded) {
        this.recorded = recorded;
        this.listener = listener;
        Arrays.fill(latestSteps, Double.NaN);
    }

    @Override
    public void point(int of, double step, MetricReading reading, boolean inherited) {
        if (step > latestSteps[of]) {
            hasAdvanced = true;
            release();
        }
        latestSteps[of] = step;
        MetricReading.Heading heading = reading.heading();
        boolean late = hasAdvanced || (inherited && heading != null && !heading.first());
        if (of == series || (of > series && !late)) {
            pass(of, step, reading, false);
        } else if (of > series && (held == null || of >= held.series())) {
            held = new Held(of, step, reading, held != null && of == held.series());
        }
    }

    void epochAdvanced() {
        release();
        if (underHeading) {
            listener.stepEnded();
        }
    }

    /** Whether the curve's points are reported. Otherwise a step that it has from a heading was never confirmed. */
    boolean reports(ValueSource source) {
        return series >= 0 && series / 2 == source.rank();
    }

    private void release() {
        if (held != null) {
            pass(held.series(), held.step(), held.reading(), held.replaced());
            held = null;
        }
    }

    private void pass(int of, double step, MetricReading reading, boolean replaced) {
        series = of;
        underHeading = reading.counters().isEmpty();
        Map<String, Double> sofar = recorded.get();
        Supplier<Map<String, Double>> metrics = sofar.isEmpty()
                ? reading.others()
                : () -> {
                    Map<String, Double> all =
                            new LinkedHashMap<>(reading.others().get());
                    all.putAll(sofar);
                    return all;
                };
        listener.valueRead(
                new StepValue(of, step, reading.value().number(), () -> replaced || reading.isPartial(), metrics),
                reading.line());
        if (underHeading && StepCounters.showsFinishedEpoch(reading.line())) {
            listener.stepEnded();
        }
    }
}
