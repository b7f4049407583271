package org.blocktune.model.expression;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.apache.commons.jexl3.JexlArithmetic;

/**
 * Gives JEXL's operators the meaning that they have in Python. JEXL's own would divide whole numbers without a
 * remainder, read a text as a number, and take any value for true or false.
 */
final class Operators extends JexlArithmetic {
    /** JEXL reads {@code //} as a comment and takes no new operators, so {@code a // b} becomes {@code a / FLOOR / b}. */
    static final Object FLOOR = new Object();

    private record FloorDividend(Object value) {}

    Operators() {
        super(true);
    }

    @Override
    public Object add(Object left, Object right) {
        if (left instanceof String a && right instanceof String b) {
            Values.checkLength((long) a.length() + b.length());
            return a + b;
        } else if (left instanceof List<?> a && right instanceof List<?> b) {
            Values.checkLength(Values.length(a) + Values.length(b));
            return Stream.concat(a.stream(), b.stream()).toList();
        }
        return sum(left, right);
    }

    static Object sum(Object left, Object right) {
        return apply(left, "+", right, (a, b) -> a.add(b, Values.DIGITS));
    }

    @Override
    public Object subtract(Object left, Object right) {
        return apply(left, "-", right, (a, b) -> a.subtract(b, Values.DIGITS));
    }

    @Override
    public Object multiply(Object left, Object right) {
        if (left instanceof List<?> list && right instanceof Long times) {
            Values.checkLength(Math.max(1, Values.length(list)) * Math.max(0, Math.min(times, Integer.MAX_VALUE)));
            return Collections.nCopies((int) Math.max(0, times), list).stream()
                    .flatMap(List::stream)
                    .toList();
        } else if (left instanceof Long && right instanceof List) {
            return multiply(right, left);
        }
        return apply(left, "*", right, (a, b) -> a.multiply(b, Values.DIGITS));
    }

    @Override
    public Object divide(Object left, Object right) {
        if (right == FLOOR) {
            return new FloorDividend(left);
        } else if (left instanceof FloorDividend dividend) {
            return apply(dividend.value(), "//", right, Operators::floorQuotient);
        }
        return quotient(Values.number(left, "/"), Values.number(right, "/"));
    }

    @Override
    public Object mod(Object left, Object right) {
        return apply(left, "%", right, (a, b) -> a.subtract(floorQuotient(a, b).multiply(b), Values.DIGITS));
    }

    @Override
    public Object negate(Object value) {
        return subtract(0L, value);
    }

    @Override
    public Object positivize(Object value) {
        return sum(0L, value);
    }

    @Override
    public boolean equals(Object left, Object right) {
        return Values.equal(left, right);
    }

    @Override
    public boolean lessThan(Object left, Object right) {
        return Values.compare(left, right, "<") < 0;
    }

    @Override
    public boolean lessThanOrEqual(Object left, Object right) {
        return Values.compare(left, right, "<=") <= 0;
    }

    @Override
    public boolean greaterThan(Object left, Object right) {
        return Values.compare(left, right, ">") > 0;
    }

    @Override
    public boolean greaterThanOrEqual(Object left, Object right) {
        return Values.compare(left, right, ">=") >= 0;
    }

    @Override
    public Boolean contains(Object container, Object value) {
        if (container instanceof List<?> list) {
            return list.stream().anyMatch(item -> Values.equal(item, value));
        } else if (container instanceof String text && value instanceof String part) {
            return text.contains(part);
        }
        throw Values.wrongType("in", "a list in brackets", container);
    }

    @Override
    public boolean toBoolean(Object value) {
        return toBoolean(true, value);
    }

    @Override
    public boolean testPredicate(Object value) {
        return toBoolean(true, value);
    }

    @Override
    protected boolean toBoolean(boolean strict, Object value) {
        if (value instanceof Boolean truth) {
            return truth;
        }
        throw new ExpressionException("it needs true or false, and got " + Values.shown(value)
                + ". Compare the value, and put what 'not' applies to in parentheses, as in not (a == 0).");
    }

    @Override
    public ArrayBuilder arrayBuilder(int size, boolean extended) {
        List<Object> items = new ArrayList<>();
        return new ArrayBuilder() {
            @Override
            public void add(Object item) {
                items.add(item);
            }

            @Override
            public Object create(boolean unused) {
                Values.checkLength(Values.length(items));
                return items;
            }
        };
    }

    /** The result is whole where both operands are. */
    private static Object apply(Object left, String operator, Object right, BinaryOperator<BigDecimal> operation) {
        BigDecimal result = operation.apply(Values.number(left, operator), Values.number(right, operator));
        return left instanceof Long && right instanceof Long ? (Object) Values.whole(result) : result;
    }

    private static BigDecimal floorQuotient(BigDecimal dividend, BigDecimal divisor) {
        return dividend.divide(nonZero(divisor), 0, RoundingMode.FLOOR);
    }

    private static BigDecimal quotient(BigDecimal dividend, BigDecimal divisor) {
        return dividend.divide(nonZero(divisor), Values.DIGITS);
    }

    private static BigDecimal nonZero(BigDecimal divisor) {
        if (divisor.signum() == 0) {
            throw new ExpressionException("it divides by zero.");
        }
        return divisor;
    }
}
