package org.blocktune.worker.output;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.worker.output.ParsedValue.Kind;
import org.jspecify.annotations.Nullable;

/** Reads the value that starts at a place in a line. The usual case takes no regular expression, for speed. */
final class ValueParser {
    private static final int MOST_SPACES = 40;
    private static final int MOST_DIGITS = 400;
    private static final ParsedValue TEXT = ParsedValue.of(Kind.TEXT);
    private static final ParsedValue MALFORMED = ParsedValue.of(Kind.MALFORMED);

    /** What PyTorch, TensorFlow, NumPy and JAX print around a number. */
    private static final Pattern WRAPPER =
            Pattern.compile("(?:tensor|(?:tf\\.)?Tensor|[Aa]rray|np\\.(?:float|int)\\d\\d)\\(\\[?");

    private static final Pattern NOT_FINITE = Pattern.compile("(?i)(?:(nan)|infinity|inf|∞)(?!\\w)");
    /** Fortran prints stars for a number that does not fit. */
    private static final Pattern MISSING = Pattern.compile(
            "(?i)(?:none|null|nil|n/?a|undefined|diverged|overflow)(?![\\w.-]?\\w)|[*?-]++(?![^\\s,;|])");

    private static final Pattern GROUPED =
            Pattern.compile("[1-9]\\d{0,2}(,\\d{3}){1,20}+(\\.\\d{1,400}+)?+(?!\\w|[.,]\\d)");
    /** A decimal comma, or thousands set apart in a way that is not English. */
    private static final Pattern FOREIGN = Pattern.compile(
            "\\d++,\\d|\\d{1,3}(?:\\.\\d{3}){1,20},\\d++(?!\\.\\d)|\\d{1,3}['\u00a0\u202f]\\d{3}|\\d{1,3} \\d{3}[.,]\\d");

    private static final Pattern DECIMAL_POINT = Pattern.compile("\\d\\.\\d");
    private static final Pattern OUT_OF =
            Pattern.compile(" ?/ ?(\\d{1,15}+)(?!\\w|\\.\\d)(?:[ (\\[=,]{1,9}(\\d{1,3}(?:\\.\\d{1,20})?) ?%)?");
    /** Group 1 or 2 is what stands before the second number. */
    private static final Pattern SECOND_NUMBER =
            Pattern.compile("((?:%|(?![^%]{0,40}%[)\\]])) {0,9}[(\\[] {0,9}(?:(?:avg|mean|average)[:= ]{1,3})?)"
                    + "[-+]?\\d++\\.\\d++(?:[eE][-+]?\\d++)?%?[)\\]]"
                    + "|(%? ?(?:[/, →]|-{1,2}>) ?)[-+]?\\d++\\.\\d++(?:[eE][-+]?\\d++)?(?![^\\s,;|)\\]])");

    private boolean sawDecimalPoint;

    ParsedValue at(String line, int position) {
        int at = skipSpaces(line, position);
        if (isLetter(charAt(line, at))) {
            Matcher wrapper = matchAt(WRAPPER, line, at);
            at = wrapper == null ? at : wrapper.end();
        }
        at += charAt(line, at) == '"' || charAt(line, at) == '\'' ? 1 : 0;
        char sign = charAt(line, at);
        boolean negative = sign == '-' || sign == '\u2212';
        int start = negative || sign == '+' ? at + 1 : at;
        int end = endOfNumber(line, start);
        if (end == start) {
            return word(line, at, start, negative);
        }
        ParsedValue value = number(line, start, end, negative);
        sawDecimalPoint =
                sawDecimalPoint || (value.isNumber() && value.printed().indexOf('.') >= 0);
        return value;
    }

    /** The end of the unsigned number that starts here, or {@code start}. D is Fortran's exponent. */
    static int endOfNumber(String line, int start) {
        int end = endOfDigits(line, start);
        if (charAt(line, end) == '.' && (end > start || isDigit(charAt(line, end + 1)))) {
            end = endOfDigits(line, end + 1);
        }
        int exponent = charAt(line, end) | 0x20;
        if (end > start && (exponent == 'e' || exponent == 'd')) {
            int digits = charAt(line, end + 1) == '-' || charAt(line, end + 1) == '+' ? end + 2 : end + 1;
            int last = endOfDigits(line, digits);
            end = last > digits && last - digits <= 4 ? last : end;
        }
        return end;
    }

    static double parse(String number) {
        return NumberInput.parseDouble(number.replace('d', 'e').replace('D', 'e'), true);
    }

    static int skipSpaces(String line, int from) {
        int at = from;
        while (at - from < MOST_SPACES && (charAt(line, at) == ' ' || charAt(line, at) == '\t')) {
            at++;
        }
        return at;
    }

    /** A line feed, which no line holds, outside the text. */
    static char charAt(String line, int at) {
        return at >= 0 && at < line.length() ? line.charAt(at) : '\n';
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    static boolean isLetter(char c) {
        return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    }

    static @Nullable Matcher matchAt(Pattern pattern, String line, int at) {
        Matcher matcher = pattern.matcher(line).region(Math.min(at, line.length()), line.length());
        return matcher.lookingAt() ? matcher : null;
    }

    private static int endOfDigits(String line, int from) {
        int at = from;
        while (at - from < MOST_DIGITS && isDigit(charAt(line, at))) {
            at++;
        }
        return at;
    }

    private static ParsedValue word(String line, int signAt, int start, boolean negative) {
        Matcher notFinite = matchAt(NOT_FINITE, line, start);
        if (notFinite != null) {
            double infinity = negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            return new ParsedValue(Kind.NUMBER, notFinite.group(1) != null ? Double.NaN : infinity, notFinite.group());
        }
        return matchAt(MISSING, line, signAt) != null ? ParsedValue.of(Kind.MISSING) : TEXT;
    }

    private ParsedValue number(String line, int start, int end, boolean negative) {
        char next = charAt(line, end);
        char after = charAt(line, end + 1);
        if (isLetter(next) || isDigit(next) || next == '_' || ((next == '.' || next == ':') && isDigit(after))) {
            return TEXT;
        }
        if (next == '#') {
            return MALFORMED; // Microsoft's 1.#INF
        }
        if (isDigit(after) && next != '/') {
            Matcher grouped = next == ',' ? matchAt(GROUPED, line, start) : null;
            if (grouped != null) {
                // 1,234 is 1.234 in much of the world, so it takes a decimal point elsewhere, or a second comma.
                boolean english = sawDecimalPoint
                        || grouped.start(1) > end
                        || DECIMAL_POINT.matcher(line).find();
                return english ? signed(grouped.group().replace(",", ""), negative) : MALFORMED;
            }
            if (matchAt(FOREIGN, line, start) != null) {
                return MALFORMED;
            }
        }
        ParsedValue first = signed(line.substring(start, end), negative);
        int following = skipSpaces(line, next == '%' || next == ',' ? end + 1 : end);
        char c = charAt(line, following);
        if (c == '/' && next != '%') {
            Matcher outOf = matchAt(OUT_OF, line, end);
            if (outOf != null) {
                return fraction(first, outOf);
            }
        }
        boolean dash = c == '-' && charAt(line, following + 1) != ' ';
        Matcher second = isDigit(c) || dash || "([/→".indexOf(c) >= 0 ? matchAt(SECOND_NUMBER, line, end) : null;
        return second == null
                ? first
                : new ParsedValue(Kind.TWO_NUMBERS, Double.NaN, second.group(second.start(1) >= 0 ? 1 : 2));
    }

    /** {@code 487/500 (97.40%)} is the percentage, and {@code 487/500} alone the fraction. */
    private static ParsedValue fraction(ParsedValue count, Matcher outOf) {
        double total = parse(outOf.group(1));
        if (count.number() != Math.rint(count.number()) || count.number() < 0 || count.number() > total || total == 0) {
            return count;
        }
        String ratio = count.printed() + "/" + outOf.group(1);
        String percent = outOf.group(2);
        if (percent == null) {
            return count.printed().contains(".") ? count : new ParsedValue(Kind.NUMBER, count.number() / total, ratio);
        }
        double exact = 100 * count.number() / total;
        BigDecimal shown = new BigDecimal(percent);
        if (Math.abs(shown.doubleValue() - exact) > shown.ulp().doubleValue()) {
            return new ParsedValue(
                    Kind.TWO_NUMBERS, Double.NaN, outOf.group().substring(0, outOf.start(2) - outOf.start()));
        }
        // Whole percents, as in PyTorch's MNIST example, would make the best trials tie.
        return shown.scale() > 0 ? signed(percent, false) : new ParsedValue(Kind.NUMBER, exact, ratio);
    }

    private static ParsedValue signed(String digits, boolean negative) {
        double size = parse(digits);
        return new ParsedValue(Kind.NUMBER, negative ? -size : size, negative ? "-" + digits : digits);
    }
}
