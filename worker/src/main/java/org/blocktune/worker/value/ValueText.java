package org.blocktune.worker.value;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A value as an argument, as JSON, and as YAML. */
public final class ValueText {
    private static final Pattern NOT_ASCII = Pattern.compile("[^ -~]");

    private ValueText() {}

    /**
     * A real has the fewest digits that read back exactly, and no exponent unless it is extreme: argparse takes -1e-05
     * for an option, and YAML 1.1 takes 1e-05 for a string. A list is JSON.
     */
    public static String plain(Object value) {
        if (value instanceof List<?>) {
            return json(value);
        }
        if (!(value instanceof Double real) || !Double.isFinite(real)) {
            return value.toString();
        }
        String shortest = NumberOutput.toString(real, true);
        double size = Math.abs(real);
        if (size != 0 && (size < 1e-30 || size > 1e30)) {
            return shortest.replace("E-", "e-").replace("E", "e+");
        }
        String plain = new BigDecimal(shortest).stripTrailingZeros().toPlainString();
        return plain.contains(".") ? plain : plain + ".0";
    }

    /** In ASCII, which reads the same in any locale, and with no spaces between items. */
    public static String json(Object value) {
        return write(value, ",", text -> quoted(text, false));
    }

    /** In ASCII, on one line, and with the same meaning in YAML 1.1 and 1.2. TOML has the same texts, numbers and lists. */
    public static String yaml(Object value) {
        return write(value, ", ", text -> quoted(text, true));
    }

    /** The value itself or, of a list, what it holds at any depth. */
    public static Stream<Object> scalars(Object value) {
        return value instanceof List<?> list ? list.stream().flatMap(ValueText::scalars) : Stream.of(value);
    }

    static String write(Object value, String comma, UnaryOperator<String> quote) {
        if (value instanceof List<?> list) {
            return list.stream().map(item -> write(item, comma, quote)).collect(Collectors.joining(comma, "[", "]"));
        }
        return value instanceof String text ? quote.apply(text) : plain(value);
    }

    /** JSON writes a character beyond U+FFFF as two halves, which PyYAML would not join. */
    private static String quoted(String text, boolean wholeCharacters) {
        String escaped = new String(JsonStringEncoder.getInstance().quoteAsString(text));
        String ascii = NOT_ASCII.matcher(escaped).replaceAll(found -> {
            String character = found.group();
            return Matcher.quoteReplacement(
                    wholeCharacters && character.length() > 1
                            ? "\\U%08X".formatted(character.codePointAt(0))
                            : character.chars().mapToObj("\\u%04X"::formatted).collect(Collectors.joining()));
        });
        return '"' + ascii + '"';
    }
}
