package org.blocktune.cli.importing.wandb;

import java.math.BigInteger;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.blocktune.cli.sweepfile.YamlValue;
import org.blocktune.optimizer.space.NullValue;

/**
 * Gives YAML's scalars the types that W&amp;B gives them. Its client reads YAML 1.1, with PyYAML, where {@code no} is
 * false and {@code 010} is 8; SnakeYAML Engine knows only YAML 1.2. {@code 1e-4} is text to PyYAML, but is a number in
 * W&amp;B's own examples, and so it is one here.
 */
final class WandbValues {
    private static final int MAX_DIGITS = 400;
    private static final Pattern TRUE = Pattern.compile("true|True|TRUE|yes|Yes|YES|on|On|ON");
    private static final Pattern FALSE = Pattern.compile("false|False|FALSE|no|No|NO|off|Off|OFF");
    private static final Pattern WHOLE = Pattern.compile(
            "[-+]?(0|[1-9][0-9_]*|0[0-7_]+|0b[01][01_]*|0x\\p{XDigit}[\\p{XDigit}_]*|[1-9][0-9]*(:[0-5]?[0-9])+)");
    private static final Pattern REAL =
            Pattern.compile("[-+]?(([0-9][0-9_]*\\.[0-9_]*|\\.[0-9][0-9_]*)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)");
    private static final Pattern NOT_FINITE = Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");

    private WandbValues() {}

    /** A parameter's value, or else a map, a {@code BigInteger} or a {@code Double} that is not finite. */
    static Object of(YamlValue node) {
        if (node.isList()) {
            return node.items().stream().map(WandbValues::of).toList();
        }
        if (node.isMap()) {
            Map<String, Object> map = new TreeMap<>();
            node.entries("").forEach((key, value) -> map.put(key, of(value)));
            return map;
        }
        String text = node.text();
        if (node.isQuoted() || text.length() > MAX_DIGITS) {
            return text;
        }
        if (node.isNull()) {
            return NullValue.NULL;
        }
        if (TRUE.matcher(text).matches() || FALSE.matcher(text).matches()) {
            return TRUE.matcher(text).matches();
        }
        if (WHOLE.matcher(text).matches()) {
            BigInteger size = magnitude(text.replaceAll("[-+_]", ""));
            BigInteger whole = text.startsWith("-") ? size.negate() : size;
            return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : whole;
        }
        if (NOT_FINITE.matcher(text).matches()) {
            return Double.valueOf(
                    text.toLowerCase(Locale.ROOT).replace(".inf", "Infinity").replace(".nan", "NaN"));
        }
        return REAL.matcher(text).matches() ? (Object) Double.valueOf(text.replace("_", "")) : text;
    }

    private static BigInteger magnitude(String digits) {
        if (digits.contains(":")) {
            int last = digits.lastIndexOf(':');
            return magnitude(digits.substring(0, last))
                    .multiply(BigInteger.valueOf(60))
                    .add(new BigInteger(digits.substring(last + 1)));
        }
        if (digits.startsWith("0x") || digits.startsWith("0b")) {
            return new BigInteger(digits.substring(2), digits.startsWith("0x") ? 16 : 2);
        }
        return new BigInteger(digits, digits.startsWith("0") ? 8 : 10);
    }
}
