package org.blocktune.examples.byzantine;

/**
 * The learning rate over a run.
 *
 * @param endFraction how much of the first rate is left at the end, if it decays
 * @param power of the polynomial
 */
record LearningRateSchedule(double firstRate, Decay decay, double endFraction, double power) {
    enum Decay {
        FIXED,
        EXPONENTIAL,
        POLYNOMIAL
    }

    LearningRateSchedule {
        if (!(firstRate > 0 && endFraction > 0 && power > 0)) {
            throw new IllegalArgumentException("lr, end_fraction and power must be above 0, not " + firstRate + ", "
                    + endFraction + " and " + power);
        }
    }

    /** The rate once {@code progress} of the run, from 0 to 1, is done. */
    double rate(double progress) {
        return switch (decay) {
            case FIXED -> firstRate;
            case EXPONENTIAL -> firstRate * Math.pow(endFraction, progress);
            case POLYNOMIAL -> firstRate * (endFraction + (1 - endFraction) * Math.pow(1 - progress, power));
        };
    }
}
