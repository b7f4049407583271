package org.blocktune.model.expression;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The values inside an expression. They are those of parameters, but a real is a {@link BigDecimal} with the digits that
 * the user sees, so that {@code 0.1 + 0.2 <= 0.3} holds. Its last digits are rounded off when it is compared or given out, so
 * that {@code 1 / 3 * 3 == 1} holds too.
 */
final class Values {
    static final MathContext DIGITS = MathContext.DECIMAL128;
    /** A double's digits, and one more. */
    private static final MathContext COMPARED_DIGITS = new MathContext(18);
    /** The most items of a list, and characters of a text, that an expression may make. */
    static final int MAX_LENGTH = 10_000;

    private Values() {}

    static Object fromParameter(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Values::fromParameter).toList();
        }
        return value instanceof Double real ? real(real) : value;
    }

    static Object toParameter(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Values::toParameter).toList();
        }
        return value instanceof BigDecimal real ? (Object) finite(real.doubleValue() + 0.0) : value;
    }

    static BigDecimal real(double value) {
        return new BigDecimal(NumberOutput.toString(finite(value), true));
    }

    /** {@code operation} is the operator or function that needs a number, for the error. */
    static BigDecimal number(Object value, String operation) {
        if (value instanceof Long whole) {
            return BigDecimal.valueOf(whole);
        } else if (value instanceof BigDecimal real) {
            return real;
        }
        throw wrongType(operation, "numbers", value);
    }

    static long whole(BigDecimal number) {
        try {
            return number.longValueExact();
        } catch (ArithmeticException e) {
            throw new ExpressionException("a whole number has over 18 digits. Write a factor as a real, such as 2.0.");
        }
    }

    /** Negative, zero or positive, for two numbers or two texts. */
    static int compare(Object left, Object right, String operation) {
        if (left instanceof Long a && right instanceof Long b) {
            return Long.compare(a, b);
        } else if (left instanceof String a && right instanceof String b) {
            return a.compareTo(b);
        }
        BigDecimal a = number(left, operation);
        BigDecimal b = number(right, operation);
        return a.round(COMPARED_DIGITS).compareTo(b.round(COMPARED_DIGITS));
    }

    /** Values of different types are unequal, but for whole and real numbers. */
    static boolean equal(Object left, Object right) {
        if (left instanceof List<?> a && right instanceof List<?> b) {
            return a.size() == b.size() && IntStream.range(0, a.size()).allMatch(i -> equal(a.get(i), b.get(i)));
        }
        boolean numbers = left instanceof Number && right instanceof Number;
        return numbers ? compare(left, right, "==") == 0 : left.equals(right);
    }

    /** The items of a list at every depth, the characters of a text, or 1. */
    static long length(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().mapToLong(item -> Math.max(1, length(item))).sum();
        }
        return value instanceof String text ? text.length() : 1;
    }

    static void checkLength(long length) {
        if (length > MAX_LENGTH) {
            throw new ExpressionException(
                    "it makes a list or a text of over " + MAX_LENGTH + " items. Make it shorter.");
        }
    }

    static ExpressionException wrongType(String operation, String wanted, Object found) {
        return new ExpressionException("'" + operation + "' needs " + wanted + ", and got " + shown(found) + ".");
    }

    static String shown(Object value) {
        return value instanceof String
                ? "the text '" + value + "'"
                : toParameter(value).toString();
    }

    private static double finite(double value) {
        if (!Double.isFinite(value)) {
            throw new ExpressionException("the result is not a finite number.");
        }
        return value;
    }
}
