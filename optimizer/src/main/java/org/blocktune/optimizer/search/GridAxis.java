package org.blocktune.optimizer.search;

import java.util.stream.LongStream;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.RealParameter;

/**
 * The values that a grid takes of one parameter, by index. A real with no step takes {@code points} values, evenly
 * spread on its scale. In a range of only a few doubles some of those coincide, and only the first of each counts.
 */
record GridAxis(Parameter parameter, int points) {
    /** Values this many doubles apart stay different through the scale's arithmetic. */
    private static final int SAFE_ULPS = 16;

    /** The index after the last. */
    long end() {
        return isContinuous() ? points : parameter.size();
    }

    Object valueAt(long index) {
        return isContinuous() ? parameter.fromUnit((double) index / (points - 1)) : parameter.valueAt(index);
    }

    /** The index of the next value that differs from the one at {@code index}, or {@link #end}. */
    long next(long index) {
        return mayCoincide() ? firstAtLeast(Math.nextUp(unitAt(index)), index + 1) : index + 1;
    }

    /** The number of different values. */
    long size() {
        return mayCoincide()
                ? LongStream.iterate(0, index -> index < end(), this::next).count()
                : end();
    }

    boolean contains(Object value) {
        return valueAt(indexNear(parameter.toUnit(value))).equals(value);
    }

    /** The index of the value at a position on the scale or, if there is none, of a value next to it. */
    long indexNear(double unit) {
        if (parameter instanceof ChoiceParameter choice) {
            // A grid keeps the written order, which need not be that of the scale.
            return choice.values().indexOf(choice.fromUnit(unit));
        }
        return Math.min(end() - 1, firstAtLeast(unit, 0));
    }

    /** The first index, from {@code from} on, whose position on the scale is at least {@code unit}. */
    private long firstAtLeast(double unit, long from) {
        long low = from;
        long high = end();
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (unitAt(middle) >= unit) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private double unitAt(long index) {
        return parameter.toUnit(valueAt(index));
    }

    private boolean isContinuous() {
        return parameter.size() == Parameter.CONTINUOUS;
    }

    /** Rounding to a billionth of the range never joins two values, as {@link Grid#MAX_POINTS} is a tenth of that. */
    private boolean mayCoincide() {
        if (!isContinuous() || !(parameter instanceof RealParameter real)) {
            return false;
        }
        double low = real.log() ? Math.log(real.low()) : real.low();
        double high = real.log() ? Math.log(real.high()) : real.high();
        double ulp = Math.max(Math.ulp(low), Math.ulp(high));
        double resolution = real.log() ? Math.max(ulp, Math.ulp(real.low()) / real.low()) : ulp;
        return (high - low) / (points - 1) < SAFE_ULPS * resolution;
    }
}
