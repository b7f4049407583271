package org.blocktune.model.sweep;

import org.apache.commons.math3.stat.StatUtils;

/**
 * A point's mean over several runs.
 *
 * @param stderr the standard error of that mean
 * @param confirmed whether the runs are those of {@code confirm}, which had no part in choosing the finalists
 */
public record Estimate(double mean, double stderr, int runs, boolean confirmed) {
    /** From at least two values. */
    static Estimate ofRepeats(double[] values) {
        return new Estimate(
                PointResults.mean(values), Math.sqrt(StatUtils.variance(values) / values.length), values.length, false);
    }
}
