package org.blocktune.worker.runner;

import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * An intermediate value, which may be NaN. The last two components are computed only for the values that are sent.
 *
 * @param series see {@code StepReport}
 * @param partial whether the trial shows that its steps have several values
 * @param metrics the other finite values that came with it
 */
public record StepValue(
        int series, double step, double value, BooleanSupplier partial, Supplier<Map<String, Double>> metrics) {}
