package org.blocktune.model.expression;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.jexl3.introspection.JexlMethod;

/** The functions of expressions. JEXL calls each through {@link JexlMethod}, so it needs no reflection. */
final class Functions {
    private static final int ANY_NUMBER = Integer.MAX_VALUE;

    record Definition(String name, int fewestArguments, int mostArguments, Function<List<Object>, Object> body)
            implements JexlMethod {
        void checkArguments(int count) {
            if (count < fewestArguments || count > mostArguments) {
                throw new ExpressionException("'" + name + "' takes " + fewestArguments
                        + (mostArguments == fewestArguments
                                ? ""
                                : mostArguments == ANY_NUMBER ? " or more" : " or " + mostArguments)
                        + (mostArguments == 1 ? " argument" : " arguments") + ", and has " + count + ".");
            }
        }

        @Override
        public Object invoke(Object target, Object... arguments) {
            return body.apply(List.of(arguments));
        }

        @Override
        public Object tryInvoke(String method, Object target, Object... arguments) {
            return invoke(target, arguments);
        }

        @Override
        public boolean tryFailed(Object result) {
            return false;
        }

        @Override
        public boolean isCacheable() {
            return false;
        }

        @Override
        public Class<?> getReturnType() {
            return Object.class;
        }
    }

    static final Map<String, Definition> BY_NAME = Stream.of(
                    new Definition("round", 1, 2, Functions::round),
                    toWhole("floor", RoundingMode.FLOOR),
                    toWhole("ceil", RoundingMode.CEILING),
                    toWhole("int", RoundingMode.DOWN),
                    ofOne("float", value -> Values.number(value, "float")),
                    ofOne(
                            "str",
                            value -> value instanceof BigDecimal
                                    ? rounded(value, "str").toPlainString()
                                    : Values.toParameter(value).toString()),
                    ofOne(
                            "abs",
                            value -> value instanceof Long
                                    ? (Object) Values.whole(
                                            Values.number(value, "abs").abs())
                                    : Values.number(value, "abs").abs()),
                    ofOne("len", value -> (long) list(value, "len").size()),
                    ofOne("sum", value -> list(value, "sum").stream().reduce(0L, Operators::sum)),
                    extreme("min", 1),
                    extreme("max", -1),
                    new Definition("pow", 2, 2, arguments -> power(arguments.get(0), arguments.get(1))),
                    ofReal("sqrt", StrictMath::sqrt),
                    ofReal("exp", StrictMath::exp),
                    ofReal("log", StrictMath::log),
                    ofReal("log2", Functions::log2),
                    ofReal("log10", StrictMath::log10))
            .collect(Collectors.toUnmodifiableMap(Definition::name, function -> function));

    /** What {@code list[index]} calls. A negative index counts from the end. */
    static final Definition ITEM = new Definition("[]", 2, 2, arguments -> {
        List<Object> list = list(arguments.get(0), "[]");
        if (arguments.get(1) instanceof Long index && index >= -list.size() && index < list.size()) {
            return list.get(Math.floorMod(index, list.size()));
        }
        throw new ExpressionException(
                "a list of " + list.size() + " items has none at " + Values.shown(arguments.get(1)) + ".");
    });

    private Functions() {}

    private static Definition ofOne(String name, Function<Object, Object> body) {
        return new Definition(name, 1, 1, arguments -> body.apply(arguments.get(0)));
    }

    private static Definition ofReal(String name, DoubleUnaryOperator function) {
        return ofOne(name, value -> {
            double result = function.applyAsDouble(Values.number(value, name).doubleValue());
            if (!Double.isFinite(result)) {
                throw new ExpressionException(name + "(" + Values.shown(value) + ") is not a finite number.");
            }
            return Values.real(result);
        });
    }

    private static Definition toWhole(String name, RoundingMode mode) {
        return ofOne(name, value -> Values.whole(rounded(value, name).setScale(0, mode)));
    }

    /** Of its arguments, or of the items of one list. */
    private static Definition extreme(String name, int sign) {
        return new Definition(
                name,
                1,
                ANY_NUMBER,
                arguments -> (arguments.size() == 1 ? list(arguments.get(0), name) : arguments)
                        .stream()
                                .min((a, b) -> sign * Integer.signum(Values.compare(a, b, name)))
                                .orElseThrow(() -> new ExpressionException("'" + name + "' got an empty list.")));
    }

    /** A half goes to the even neighbour, as in Python. */
    private static Object round(List<Object> arguments) {
        BigDecimal number = rounded(arguments.get(0), "round");
        if (arguments.size() == 1) {
            return Values.whole(number.setScale(0, RoundingMode.HALF_EVEN));
        } else if (arguments.get(1) instanceof Long digits && digits >= -18 && digits <= 300) {
            BigDecimal result = number.setScale(digits.intValue(), RoundingMode.HALF_EVEN);
            return arguments.get(0) instanceof Long ? (Object) Values.whole(result) : result;
        }
        throw Values.wrongType("round", "a number of digits from -18 to 300", arguments.get(1));
    }

    private static Object power(Object base, Object exponent) {
        BigDecimal number = Values.number(base, "pow");
        double estimate = StrictMath.pow(
                number.doubleValue(), Values.number(exponent, "pow").doubleValue());
        BigDecimal approximate = Values.real(estimate);
        if (!(exponent instanceof Long whole) || whole < -1000 || whole > 1000) {
            return approximate;
        }
        BigDecimal exact = number.pow(whole.intValue(), Values.DIGITS);
        return base instanceof Long && whole >= 0 ? (Object) Values.whole(exact) : exact;
    }

    /** Exact for powers of two, which a quotient of logarithms is not. */
    private static double log2(double value) {
        int exponent = Math.getExponent(value);
        return exponent + StrictMath.log(Math.scalb(value, -exponent)) / StrictMath.log(2);
    }

    /** A real as the nearest double shows it, so that {@code floor(1 / 3 * 3)} is 1. */
    private static BigDecimal rounded(Object value, String function) {
        BigDecimal number = Values.number(value, function);
        return value instanceof Long ? number : Values.real(number.doubleValue());
    }

    private static List<Object> list(Object value, String function) {
        if (value instanceof List<?> list) {
            return List.copyOf(list);
        }
        throw Values.wrongType(function, "a list", value);
    }
}
