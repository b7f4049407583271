package org.blocktune.worker.output;

import org.jspecify.annotations.Nullable;

/** A reading at its place on a curve. {@code step} is null for one that belongs to no step. */
record CurvePoint(@Nullable Double step, MetricReading reading) {
    double number() {
        return reading.value().number();
    }

    /** The better of two points, and the earlier of equals. A finite value beats one that is not. */
    static CurvePoint better(@Nullable CurvePoint earlier, CurvePoint later, boolean maximize) {
        if (earlier == null || !Double.isFinite(earlier.number())) {
            return later;
        }
        boolean beats = maximize ? later.number() > earlier.number() : later.number() < earlier.number();
        return beats && Double.isFinite(later.number()) ? later : earlier;
    }
}
