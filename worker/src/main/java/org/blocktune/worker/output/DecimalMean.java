package org.blocktune.worker.output;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** Averages in decimal, to 16 digits, so that the mean of 0.1 and 0.2 is 0.15. */
public final class DecimalMean {
    private DecimalMean() {}

    /** The values are finite, and at least one. */
    public static double of(List<Double> values) {
        if (values.size() == 1) {
            return values.get(0);
        }
        return values.stream()
                .map(BigDecimal::valueOf)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .divide(BigDecimal.valueOf(values.size()), MathContext.DECIMAL64)
                .doubleValue();
    }

    /** Where a result of {@code mean_of_last} is from, given where its last value is from. */
    public static String describe(int count, String last) {
        return count == 1 ? last : "the mean of " + count + " values, of which the last is from: " + last;
    }
}
