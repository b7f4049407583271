package org.blocktune.optimizer.space;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;

/**
 * A range of reals. Build one with {@link Parameter#real}.
 *
 * @param step the gap between values, counted from {@code low}; 0 for none
 */
public record RealParameter(
        String name, double low, double high, boolean log, double step, Map<String, List<Object>> conditions)
        implements Parameter {
    /** How far from a step, in steps, a number may be and still mean it. */
    private static final double TOLERANCE = 1e-6;

    private static final double MAX_STEPS = 1e12;

    public RealParameter {
        conditions = Conditions.checked(name, conditions);
        if (!Double.isFinite(low)) {
            throw new SpaceException(name, "low", "low is " + low + ". Give a finite number.");
        }
        if (!Double.isFinite(high - low)) {
            throw new SpaceException(name, "high", "high is " + high + ". Give a range whose width is finite.");
        }
        Scale.check(name, low, high, log);
        if (step < 0 || !Double.isFinite(step)) {
            throw badStep(name, step);
        }
        if (step > 0 && low < high && (high - low) / step + TOLERANCE < 1) {
            throw Scale.wideStep(name, step);
        }
        if (step > 0 && Math.max(Math.abs(low), Math.abs(high)) / step > MAX_STEPS) {
            throw new SpaceException(name, "step", "step (" + step + ") is too fine for this range. Remove it.");
        }
        low += 0.0;
        high += 0.0;
    }

    private static SpaceException badStep(String name, double step) {
        return new SpaceException(name, "step", "step is " + step + ". Give a number above 0, or remove it.");
    }

    /** This range on a log scale, where each factor of ten is equally likely. */
    public RealParameter logScale() {
        return new RealParameter(name, low, high, true, step, conditions);
    }

    /** This range with only the values low, low + step, low + 2 step, and so on up to high. */
    public RealParameter withStep(double step) {
        if (step == 0) {
            throw badStep(name, step);
        }
        return new RealParameter(name, low, high, log, step, conditions);
    }

    @Override
    public RealParameter when(String parent, List<?> values) {
        return new RealParameter(name, low, high, log, step, Conditions.with(conditions, parent, values));
    }

    @Override
    public long size() {
        if (step == 0) {
            return low == high ? 1 : CONTINUOUS;
        }
        return (long) ((high - low) / step + TOLERANCE) + 1;
    }

    /** Counts in decimal, so that three steps of 0.1 are 0.3. */
    @Override
    public Double valueAt(long index) {
        BigDecimal offset = BigDecimal.valueOf(step).multiply(BigDecimal.valueOf(index));
        return Math.min(high, BigDecimal.valueOf(low).add(offset).doubleValue());
    }

    @Override
    public Double normalize(Object value) {
        BigDecimal number = Scale.number(value);
        double x = number == null ? Double.NaN : number.doubleValue();
        if (step > 0) {
            double index = Math.rint((x - low) / step);
            // Among billions of steps, rounding alone exceeds the tolerance, so the value itself is compared too.
            if (index >= 0
                    && index < size()
                    && (Math.abs((x - low) / step - index) <= TOLERANCE || valueAt((long) index) == x)) {
                return valueAt((long) index);
            }
        } else if (x >= low && x <= high) {
            return x;
        }
        String steps = step > 0 ? " in steps of " + step : "";
        throw new SpaceException(
                name, "", "it cannot be " + value + ". Give a number from " + low + " to " + high + steps + ".");
    }

    @Override
    public double toUnit(Object value) {
        return scale().toUnit(value);
    }

    @Override
    public Double fromUnit(double unit) {
        return step == 0 ? rounded(scale().fromUnit(unit)) : valueAt(scale().nearest(unit, step, size()));
    }

    @Override
    public Double quantile(double probability) {
        return step == 0 ? fromUnit(probability) : valueAt(scale().draw(probability, step, size()));
    }

    /** Drops digits that are under a billionth of the range, which nobody wants to read on a command line. */
    private double rounded(double x) {
        if (x == low || x == high) {
            return x;
        }
        double span = log ? Math.min(x, high - low) : high - low;
        int decimals = 9 - (int) Math.floor(Math.log10(span));
        double shorter =
                new BigDecimal(x).setScale(decimals, RoundingMode.HALF_EVEN).doubleValue();
        return Math.max(low, Math.min(high, shorter));
    }

    private Scale scale() {
        return new Scale(low, step == 0 ? high : valueAt(size() - 1), log);
    }
}
