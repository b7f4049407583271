package org.blocktune.model.attempt;

import org.jspecify.annotations.Nullable;

/**
 * An intermediate report.
 *
 * @param value null where the trial reported NaN or an infinity
 */
public record Step(double step, @Nullable Double value) {
    public static Step of(double step, double value) {
        return new Step(step, Double.isFinite(value) ? value : null);
    }

    public double valueOrNan() {
        return value == null ? Double.NaN : value;
    }
}
