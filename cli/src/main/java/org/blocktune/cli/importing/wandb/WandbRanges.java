package org.blocktune.cli.importing.wandb;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import org.blocktune.cli.importing.draft.ImportDraft;
import org.blocktune.cli.sweepfile.YamlValue;
import org.blocktune.cli.writing.ParameterLine;
import org.blocktune.cli.writing.YamlText;
import org.jspecify.annotations.Nullable;

/** Translates one of W&amp;B's distributions of numbers. One that starts with q_ is round(x / q) * q of the one without. */
final class WandbRanges {
    static final List<String> NAMES = List.of(
            "int_uniform",
            "uniform",
            "q_uniform",
            "log_uniform",
            "log_uniform_values",
            "q_log_uniform",
            "q_log_uniform_values",
            "inv_log_uniform",
            "inv_log_uniform_values",
            "normal",
            "q_normal",
            "log_normal",
            "q_log_normal",
            "beta",
            "q_beta");

    /** A normal distribution has 99.7% of its draws within this many standard deviations of its mean. */
    private static final int DEVIATIONS = 3;
    /** For bounds that are computed, where more digits would only be hard to read. */
    private static final MathContext DIGITS = new MathContext(7);

    private static final double LARGEST_WHOLE = 0x1p53;

    /** @param peak the likeliest value, where the distribution is not flat on the range's scale */
    private record Range(
            double low, double high, boolean log, @Nullable Double peak) {}

    private final String name;
    private final WandbKeys keys;
    private final ImportDraft draft;
    private final boolean grid;

    WandbRanges(String name, WandbKeys keys, ImportDraft draft, boolean grid) {
        this.name = name;
        this.keys = keys;
        this.draft = draft;
        this.grid = grid;
    }

    /** With no distribution, two integers as bounds mean int_uniform, and any others uniform. */
    ParameterLine line(@Nullable String distribution) {
        if (distribution == null || distribution.equals("int_uniform")) {
            YamlValue min = bound("min");
            YamlValue max = bound("max");
            Range range = between(min, max, false);
            boolean whole = WandbValues.of(min) instanceof Long && WandbValues.of(max) instanceof Long;
            return whole || distribution != null ? ParameterLine.integer(name, whole(min), whole(max)) : real(range);
        }
        Range range = switch (distribution.replaceFirst("^q_", "")) {
            case "uniform" -> between(bound("min"), bound("max"), false);
            // The logarithm of 1 / x is uniform exactly where that of x is.
            case "log_uniform_values", "inv_log_uniform_values" -> between(bound("min"), bound("max"), true);
            case "log_uniform" -> betweenPowers(distribution, 1);
            case "inv_log_uniform" -> betweenPowers(distribution, -1);
            case "normal" -> normal(distribution, false);
            case "log_normal" -> normal(distribution, true);
            default -> beta(distribution);
        };
        return distribution.startsWith("q_") ? quantized(range) : real(range);
    }

    private YamlValue bound(String key) {
        return keys.require(key, key + ". A range needs both min and max.");
    }

    private static Range between(YamlValue min, YamlValue max, boolean log) {
        double low = number(min);
        double high = number(max);
        if (low > high) {
            throw max.problem("it is below min (" + min.text() + "). Swap them.");
        }
        if (log && low <= 0) {
            throw min.expected("a number above 0: this distribution takes the values themselves, not their logarithms");
        }
        return new Range(low, high, log, null);
    }

    private Range betweenPowers(String distribution, int sign) {
        Range powers = between(bound("min"), bound("max"), false);
        double first = exp(sign * powers.low(), distribution);
        double second = exp(sign * powers.high(), distribution);
        Range range = new Range(Math.min(first, second), Math.max(first, second), true, null);
        if (powers.low() > 0 && powers.high() <= 1) {
            draft.differs(name + ": " + distribution + " takes min and max as powers of e, so W&B drew from "
                    + shown(range) + ", as this sweep will. If you meant " + shown(powers) + ", change low and high.");
        }
        return range;
    }

    private Range normal(String distribution, boolean log) {
        double mu = keys.take("mu").map(WandbRanges::number).orElse(0.0);
        double sigma = positive("sigma", true);
        // In decimal, 0.1 + 3 * 0.1 is 0.4.
        BigDecimal width = BigDecimal.valueOf(sigma).multiply(BigDecimal.valueOf(DEVIATIONS));
        double low = BigDecimal.valueOf(mu).subtract(width).doubleValue();
        double high = BigDecimal.valueOf(mu).add(width).doubleValue();
        if (!Double.isFinite(high - low)) {
            throw keys.whole().problem("mu and sigma give a range that is too wide for a number. Make them smaller.");
        }
        Range range = log
                ? new Range(exp(low, distribution), exp(high, distribution), true, exp(mu, distribution))
                : new Range(low, high, false, mu);
        draft.differs(name + ": " + distribution + " has no counterpart. The range reaches " + DEVIATIONS
                + " times sigma to each side of mu" + (grid ? "." : ", and its middle is the default."));
        return range;
    }

    private Range beta(String distribution) {
        double a = positive("a", false);
        double b = positive("b", false);
        if (a == 1 && b == 1) {
            return new Range(0, 1, false, null);
        }
        draft.differs(name + ": " + distribution + " has no counterpart. The range is 0 to 1"
                + (grid ? "." : ", and the distribution's mean is the default."));
        return new Range(0, 1, false, rounded(a / (a + b)));
    }

    private ParameterLine real(Range range) {
        if (grid && range.low() < range.high()) {
            draft.differs(name + " is continuous, which W&B's grid refuses. This grid takes 5 of its values.");
        }
        ParameterLine line = ParameterLine.real(name, range.low(), range.high());
        line = range.log() ? line.with("log", true) : line;
        return range.peak() == null || grid ? line : line.with("default", range.peak());
    }

    private ParameterLine quantized(Range range) {
        Optional<YamlValue> given = keys.take("q");
        BigDecimal q =
                BigDecimal.valueOf(given.map(node -> positive(node, false)).orElse(1.0));
        boolean whole = given.map(node -> WandbValues.of(node) instanceof Long).orElse(true);
        if (whole && Math.max(-range.low(), range.high()) > LARGEST_WHOLE) {
            throw keys.whole().problem("its range, " + shown(range) + ", is too wide for whole numbers. Narrow it.");
        }
        BigDecimal low = multiple(range.low(), q);
        BigDecimal high = multiple(range.high(), q);
        if (range.log() && low.signum() == 0 && high.signum() > 0) {
            draft.differs(
                    name + ": W&B rounds its smallest draws to 0, which a log scale cannot have. It starts at q.");
            low = q;
        }
        ParameterLine line = whole
                ? ParameterLine.integer(name, low.longValue(), high.longValue())
                : ParameterLine.real(name, low.doubleValue(), high.doubleValue());
        line = range.log() && low.signum() > 0 ? line.with("log", true) : line;
        line = whole && q.longValue() == 1 ? line : line.with("step", typed(q, whole));
        return range.peak() == null || grid
                ? line
                : line.with("default", typed(multiple(range.peak(), q).max(low), whole));
    }

    private static Object typed(BigDecimal number, boolean whole) {
        return whole ? (Object) number.longValue() : (Object) number.doubleValue();
    }

    /** NumPy rounds a half to the even number. */
    private static BigDecimal multiple(double value, BigDecimal q) {
        return BigDecimal.valueOf(value).divide(q, 0, RoundingMode.HALF_EVEN).multiply(q);
    }

    private double exp(double power, String distribution) {
        double value = Math.exp(power);
        if (value == 0 || Double.isInfinite(value)) {
            throw keys.whole()
                    .problem(distribution + " takes powers of e, and e to the " + YamlText.value(power)
                            + " is beyond what a number can be. For a range of the values themselves, write"
                            + " distribution: log_uniform_values.");
        }
        return rounded(value);
    }

    private static double rounded(double value) {
        return new BigDecimal(value, DIGITS).doubleValue();
    }

    /** W&amp;B's default for each of these keys is 1. */
    private double positive(String key, boolean orZero) {
        return keys.take(key).map(node -> positive(node, orZero)).orElse(1.0);
    }

    private static double positive(YamlValue node, boolean orZero) {
        double value = number(node);
        if (value < 0 || (value == 0 && !orZero)) {
            throw node.expected("a number above 0");
        }
        return value;
    }

    private static double number(YamlValue node) {
        return WandbValues.of(node) instanceof Long whole ? whole.doubleValue() : node.real();
    }

    private static long whole(YamlValue node) {
        double value = number(node);
        if (value != Math.rint(value) || Math.abs(value) > LARGEST_WHOLE) {
            throw node.expected("a whole number of at most 15 digits, or write distribution: uniform");
        }
        return (long) value;
    }

    private static String shown(Range range) {
        return YamlText.value(range.low()) + " to " + YamlText.value(range.high());
    }
}
