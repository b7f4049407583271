package org.blocktune.storage.history;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.blocktune.optimizer.space.NullValue;
import org.jspecify.annotations.Nullable;

/** The {@code Hash} of mpi_opt's files: the MD5 of a point, printed as Python 3 prints a list. */
final class PointHash {
    private PointHash() {}

    static String of(List<@Nullable Object> point) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("MD5")
                            .digest(python(point).getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has MD5", e);
        }
    }

    static String python(List<?> point) {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (Object value : point) {
            if (value instanceof Double real) {
                text.add(real(real));
            } else if (value instanceof String string) {
                text.add(quoted(string));
            } else if (value instanceof Boolean flag) {
                text.add(flag ? "True" : "False");
            } else if (value instanceof List<?> list) {
                text.add(python(list));
            } else {
                text.add(value == null || value instanceof NullValue ? "None" : value.toString());
            }
        }
        return text.toString();
    }

    /** The shortest digits that read back exactly, with an exponent below 1e-4 and from 1e16. */
    private static String real(double value) {
        BigDecimal decimal = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
        int exponent = decimal.precision() - decimal.scale() - 1;
        if (exponent >= -4 && exponent < 16) {
            return decimal.toPlainString() + (decimal.scale() > 0 ? "" : ".0");
        }
        return decimal.movePointLeft(exponent).stripTrailingZeros().toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    private static String quoted(String string) {
        char quote = string.contains("'") && !string.contains("\"") ? '"' : '\'';
        StringBuilder text = new StringBuilder().append(quote);
        string.codePoints().forEach(c -> {
            int named = "\t\n\r".indexOf(c);
            if (c == quote || c == '\\') {
                text.append('\\').appendCodePoint(c);
            } else if (named >= 0) {
                text.append('\\').append("tnr".charAt(named));
            } else if (isPrintable(c)) {
                text.appendCodePoint(c);
            } else {
                text.append(
                        c < 0x100
                                ? String.format("\\x%02x", c)
                                : c < 0x10000 ? String.format("\\u%04x", c) : String.format("\\U%08x", c));
            }
        });
        return text.append(quote).toString();
    }

    private static boolean isPrintable(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.PRIVATE_USE,
                    Character.UNASSIGNED,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            case Character.SPACE_SEPARATOR -> c == ' ';
            default -> true;
        };
    }
}
