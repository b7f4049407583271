package org.blocktune.cli.init;

import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.blocktune.cli.writing.ParameterLine;

/** Guesses a parameter's range from its name and today's value. The range always holds that value, as its default. */
final class Ranges {
    private static final Pattern RATE = SettingName.anyOf("\\w?lr\\d?|learning_?rate|eta");
    private static final Pattern PENALTY =
            SettingName.anyOf("wd|weight_?decay|l1|l2|reg|regularization|penalty|eps|epsilon|coef|coeff");
    private static final Pattern DROPOUT = SettingName.anyOf("\\w*dropout|p?drop|smoothing");
    private static final Pattern MOMENTUM = SettingName.anyOf("momentum|betas?\\d?");
    private static final Pattern FRACTION =
            SettingName.anyOf("p|prob|probability|frac|fraction|subsample|colsample|gamma|discount|decay|tau");
    private static final Pattern BATCH = SettingName.anyOf("(?:mini)?batch(?:size)?|bs|bsz|^b$");
    private static final Pattern WIDTH = SettingName.anyOf("widths?|n?hidden|nhid|dims?|units|channels|filters"
            + "|embd|embed|embedding|emsize|d_model|d_ff|intermediate|n?heads?|lora_r|rank");
    private static final Pattern DEPTH = SettingName.anyOf("n?layers?|depth|blocks");
    private static final Pattern YES_OR_NO = SettingName.anyOf("^(?:use|is|has|with|no|enable|disable)|enabled$");
    private static final Pattern KERNEL = SettingName.anyOf("kernel");

    private static final BigDecimal HALF = new BigDecimal("0.5");
    private static final BigDecimal TWO = new BigDecimal(2);
    private static final BigDecimal DROPOUT_MARGIN = new BigDecimal("0.2");

    private Ranges() {}

    /** Whether most training scripts have a parameter of this name. */
    static boolean isWellKnown(String name) {
        SettingName words = SettingName.of(name);
        return Stream.of(RATE, PENALTY, DROPOUT, MOMENTUM, BATCH, WIDTH, DEPTH).anyMatch(words::lastHas);
    }

    /** Whether a value that is typed as a whole number, as in {@code --dropout 0}, is a real all the same. */
    static boolean isReal(SettingName name, long value) {
        return (value == 0 && Stream.of(PENALTY, DROPOUT, MOMENTUM).anyMatch(name::lastHas))
                || name.last().matches("(\\w+_)?(lr|learning_rate|wd|weight_decay)");
    }

    /** For a placeholder, which has no value to start from: the range that people usually try. */
    static ParameterLine usual(String name) {
        SettingName words = SettingName.of(name);
        if (words.lastHas(RATE) || words.lastHas(PENALTY)) {
            return ParameterLine.real(name, words.lastHas(RATE) ? 1e-5 : 1e-6, 0.1)
                    .with("log", true);
        }
        if (words.lastHas(DROPOUT) || words.lastHas(MOMENTUM)) {
            return words.lastHas(DROPOUT) ? ParameterLine.real(name, 0, 0.5) : ParameterLine.real(name, 0.5, 0.99);
        }
        if (words.lastHas(DEPTH) && !words.last().matches(".*(size|dim|width|units)")) {
            return ParameterLine.integer(name, 1, 12);
        }
        if (words.lastHas(BATCH) || words.lastHas(WIDTH)) {
            return ParameterLine.integer(name, 16, words.lastHas(BATCH) ? 256 : 1024)
                    .with("log", true);
        }
        return ParameterLine.real(name, 0, 1);
    }

    static ParameterLine aroundWhole(String name, SettingName words, long value) {
        return whole(name, words, value).with("default", value);
    }

    static ParameterLine aroundReal(String name, SettingName words, BigDecimal value) {
        return real(name, words, value).with("default", value.doubleValue());
    }

    /** The list halved, as it is, and doubled. Its length and the order of its items stay. */
    static List<List<Long>> scaled(List<Long> items) {
        return Stream.of(
                        items.stream()
                                .map(item -> item / 2 == 0 ? item : item / 2)
                                .toList(),
                        items,
                        items.stream().map(item -> item * 2).toList())
                .distinct()
                .toList();
    }

    private static ParameterLine whole(String name, SettingName words, long value) {
        if (value < 0) {
            return ParameterLine.integer(name, 2 * value, value / 2);
        }
        if (value == 0 || (value == 1 && words.lastHas(YES_OR_NO))) {
            return ParameterLine.integer(name, 0, 1);
        }
        boolean countsLayers = words.last().matches("(\\w+_)?(n?layers?|depth|blocks)");
        if (!countsLayers && (words.lastHas(BATCH) || words.lastHas(WIDTH))) {
            // Not above twice the value: memory runs out first.
            return ParameterLine.choice(
                    name,
                    LongStream.of(value / 4, value / 2, value, value * 2)
                            .filter(size -> size > 0)
                            .boxed()
                            .toList());
        }
        if (words.lastHas(KERNEL) && value % 2 == 1) {
            return ParameterLine.integer(name, Math.max(1, value - 2), value + 2)
                    .with("step", 2);
        }
        ParameterLine range = ParameterLine.integer(name, Math.max(1, value / 2), 2 * value);
        return value >= 16 ? range.with("log", true) : range;
    }

    private static ParameterLine real(String name, SettingName words, BigDecimal value) {
        double size = value.doubleValue();
        boolean isRate = (words.lastHas(RATE) || words.lastHas(PENALTY)) && !isFactor(words);
        if (size < 0) {
            return between(name, value.multiply(TWO), value.multiply(HALF));
        }
        if (words.lastHas(DROPOUT) && size < 1) {
            return between(
                    name,
                    value.subtract(DROPOUT_MARGIN).max(BigDecimal.ZERO),
                    value.add(DROPOUT_MARGIN).min(halfwayToOne(value)));
        }
        if (size == 0) {
            // A log range cannot hold 0.
            return isRate
                    ? ParameterLine.choice(name, List.of(0.0, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1))
                    : ParameterLine.real(name, 0.0, words.lastHas(MOMENTUM) ? 0.95 : 0.5);
        }
        if (isRate || size <= 0.01) {
            BigDecimal high = size < 1 ? value.movePointRight(1).min(BigDecimal.ONE) : value.movePointRight(1);
            return between(name, value.movePointLeft(1), high).with("log", true);
        }
        // What lies between 0 and 1 may be a probability, so it stays there.
        if (size < 0.8) {
            return between(name, value.multiply(HALF), value.multiply(TWO).min(halfwayToOne(value)));
        }
        if (size < 1) {
            // For a momentum or a discount, it is the distance from 1 that counts.
            BigDecimal gap = BigDecimal.ONE.subtract(value);
            return between(
                    name,
                    BigDecimal.ONE.subtract(gap.multiply(new BigDecimal(5))).max(HALF),
                    BigDecimal.ONE.subtract(gap.movePointLeft(1)));
        }
        if (size == 1 && Stream.of(FRACTION, DROPOUT, MOMENTUM).anyMatch(words::lastHas)) {
            return between(name, HALF, value);
        }
        return between(name, value.multiply(HALF), value.multiply(TWO)).with("log", true);
    }

    /** {@code lr_decay} and {@code lr_gamma} multiply a rate, and are none. */
    private static boolean isFactor(SettingName words) {
        return words.lastHas(FRACTION) && !words.last().matches(".*weight_?decay.*");
    }

    private static BigDecimal halfwayToOne(BigDecimal value) {
        return value.add(BigDecimal.ONE).multiply(HALF);
    }

    private static ParameterLine between(String name, BigDecimal low, BigDecimal high) {
        return ParameterLine.real(name, low.doubleValue(), high.doubleValue());
    }
}
