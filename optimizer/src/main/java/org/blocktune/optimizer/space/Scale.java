package org.blocktune.optimizer.space;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arithmetic that real and integer ranges share. {@code last} is the last value, which a step may put below high. */
record Scale(double low, double last, boolean log) {
    static void check(String name, Number low, Number high, boolean log) {
        if (low.doubleValue() > high.doubleValue()) {
            throw new SpaceException(name, "low", "low (" + low + ") is above high (" + high + "). Swap them.");
        }
        if (log && low.doubleValue() <= 0) {
            throw new SpaceException(
                    name, "log", "a log scale needs low above 0, and low is " + low + ". Raise low, or remove log.");
        }
    }

    static SpaceException wideStep(String name, Number step) {
        return new SpaceException(
                name, "step", "step (" + step + ") is wider than the range from low to high. Use a smaller step.");
    }

    /** A finite number, or a text that holds one. */
    static @Nullable BigDecimal number(Object value) {
        if (!(value instanceof Number || value instanceof String)) {
            return null;
        }
        try {
            return new BigDecimal(value.toString().strip());
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** The {@code Double} and the {@code Long} that are written as this number, where there are such. */
    static List<Object> exactForms(BigDecimal number) {
        double real = number.doubleValue() + 0.0;
        List<Object> forms = new ArrayList<>();
        if (Double.isFinite(real) && BigDecimal.valueOf(real).compareTo(number) == 0) {
            forms.add(real);
        }
        // The range is tested first, as converting a number such as 1e-999999999 takes minutes.
        long whole = Math.abs(real) >= 1 && Math.abs(real) <= 0x1p63 ? number.longValue() : 0;
        if (BigDecimal.valueOf(whole).compareTo(number) == 0) {
            forms.add(whole);
        }
        return forms;
    }

    double toUnit(Object value) {
        if (!(value instanceof Number number)) {
            return Double.NaN;
        }
        double x = number.doubleValue();
        double width = forward(last) - forward(low);
        if (width == 0) {
            return x == low ? 0.5 : Double.NaN;
        }
        double unit = (forward(x) - forward(low)) / width;
        return Double.isFinite(unit) ? unit : Double.NaN;
    }

    /** Returns the bounds themselves at 0 and 1, since exp(log(x)) may differ from x. */
    double fromUnit(double unit) {
        if (unit <= 0 || unit >= 1) {
            return unit <= 0 ? low : last;
        }
        double x = forward(low) + unit * (forward(last) - forward(low));
        return Math.max(low, Math.min(last, log ? Math.exp(x) : x));
    }

    /** The index of the step that is nearest, on this scale, to a position. */
    long nearest(double unit, double step, long size) {
        double x = fromUnit(unit);
        long below = Math.min(size - 1, (long) ((x - low) / step));
        double middle = (forward(low + below * step) + forward(low + (below + 1) * step)) / 2;
        return Math.min(size - 1, forward(x) > middle ? below + 1 : below);
    }

    /** The index that a uniform draw selects. The first and last values get a whole cell each, like the others. */
    long draw(double probability, double step, long size) {
        if (size == 1) {
            return 0;
        }
        double start = -toUnit(low + step) / 2;
        double end = 1 + (1 - toUnit(Math.max(low, last - step))) / 2;
        return nearest(start + probability * (end - start), step, size);
    }

    private double forward(double x) {
        return log ? Math.log(x) : x;
    }
}
