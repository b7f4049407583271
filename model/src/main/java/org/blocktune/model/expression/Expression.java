package org.blocktune.model.expression;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.jexl3.JexlBuilder;
import org.apache.commons.jexl3.JexlContext;
import org.apache.commons.jexl3.JexlEngine;
import org.apache.commons.jexl3.JexlException;
import org.apache.commons.jexl3.JexlExpression;
import org.apache.commons.jexl3.JexlFeatures;
import org.apache.commons.jexl3.introspection.JexlPermissions;
import org.apache.commons.jexl3.introspection.JexlSandbox;
import org.apache.commons.logging.impl.NoOpLog;
import org.jspecify.annotations.Nullable;

/** One expression of a sweep file, run by JEXL with no access to any class. Thread-safe. */
final class Expression {
    /** JEXL's parser takes exponential time on some deep nestings. */
    static final int MAX_DEPTH = 12;

    private static final JexlEngine ENGINE = new JexlBuilder()
            .permissions(JexlPermissions.NONE)
            .sandbox(new JexlSandbox(false))
            .features(JexlFeatures.createNone()
                    .structuredLiteral(true)
                    .methodCall(true)
                    .namespaceIdentifier(true))
            .arithmetic(new Operators())
            .logger(new NoOpLog())
            .strict(true)
            .safe(false)
            .antish(false)
            .debug(false)
            .create();

    /** Unwinds an evaluation that has come to an inactive parameter. */
    private static final class InactiveName extends RuntimeException {
        private static final long serialVersionUID = 1L;

        InactiveName() {
            super(null, null, false, false);
        }
    }

    private final Map<String, Object> variables;
    private final List<String> tokens;
    private final JexlExpression parsed;

    /** Found when it is first needed. */
    private volatile @Nullable Comparison comparison;

    /** @param sign 1 where the left side must be the smaller one, and otherwise -1 */
    private record Comparison(List<Expression> sides, int sign) {}

    private Expression(Map<String, Object> variables, List<String> tokens) {
        this.variables = variables;
        this.tokens = tokens;
        try {
            parsed = ENGINE.createExpression(String.join(" ", tokens));
        } catch (JexlException e) {
            throw new ExpressionException(
                    "it is not a whole expression. Look for a missing operator, value or bracket. Write a < b < c as a < b and b < c, and put quotes around an expression that has a comma.");
        }
    }

    /** {@code names} are those that it may use. */
    static Expression of(String text, Collection<String> names) {
        Translation translation = new Translation(text, names, false);
        if (translation.tokens.isEmpty()) {
            throw new ExpressionException("it is empty. Write an expression, or remove it.");
        }
        int[] depths = depths(translation.tokens);
        if (Arrays.stream(depths).anyMatch(depth -> depth > MAX_DEPTH)) {
            throw new ExpressionException(
                    "it has brackets over " + MAX_DEPTH + " deep. Move parts of it to `derived`.");
        }
        Expression expression = new Expression(translation.variables, translation.tokens);
        expression.checkCalls(depths);
        return expression;
    }

    /** The sweep's names that it uses, in order. */
    Set<String> names() {
        Set<String> names = new LinkedHashSet<>();
        tokens.forEach(token -> {
            if (variables.get(token) instanceof Translation.Name name) {
                names.add(name.name());
            }
        });
        return names;
    }

    /** By name, the literals that it is compared with, as in {@code solver == 'adam'} and {@code solver in ['a', 'b']}. */
    Map<String, List<String>> comparedTexts() {
        Map<String, List<String>> texts = new LinkedHashMap<>();
        for (int i = 0; i + 2 < tokens.size(); i++) {
            if (variables.get(tokens.get(i)) instanceof Translation.Name name
                    && (i == 0 || !tokens.get(i - 1).equals("+"))) {
                boolean inList =
                        tokens.get(i + 1).endsWith("~") && tokens.get(i + 2).equals("[");
                boolean equality = List.of("==", "!=").contains(tokens.get(i + 1))
                        && (i + 3 == tokens.size() || !tokens.get(i + 3).equals("+"));
                tokens.stream()
                        .skip(i + 2)
                        .limit(inList ? tokens.size() : equality ? 1 : 0)
                        .takeWhile(token -> !token.equals("]") && !token.equals("+"))
                        .map(variables::get)
                        .filter(String.class::isInstance)
                        .forEach(text -> texts.computeIfAbsent(name.name(), unused -> new ArrayList<>())
                                .add(text.toString()));
            }
        }
        return texts;
    }

    /** The parts of {@code a and b and c}; the expression itself if it has another form. */
    List<Expression> conjuncts() {
        return hasOutside("||", "?") ? List.of(this) : splitAt("&&");
    }

    /**
     * By how much a condition is false, and 0 or less where it is true. For a comparison of numbers that
     * is the difference of its sides, which a search can follow. A condition with no such measure gives 1 or -1.
     */
    double violation(Function<String, @Nullable Object> valueOf, boolean holdsWithNoValue) {
        Object value = evaluate(valueOf);
        if (value != null && !(value instanceof Boolean)) {
            throw notACondition("", value);
        }
        boolean holds = value == null ? holdsWithNoValue : value.equals(true);
        double distance = value == null ? Double.NaN : distance(valueOf);
        if (Double.isNaN(distance)) {
            return holds ? -1 : 1;
        }
        // On the boundary, and within rounding of it, the comparison itself decides.
        return holds ? Math.min(distance, 0) : Math.max(distance, Double.MIN_NORMAL);
    }

    static ExpressionException notACondition(String key, Object value) {
        return new ExpressionException(
                key, "it gives " + value + ", and not true or false. Write a comparison, such as a % b == 0.");
    }

    /** NaN unless it is one comparison of numbers. */
    private double distance(Function<String, @Nullable Object> valueOf) {
        Comparison found = comparison;
        if (found == null) {
            found = findComparison();
            comparison = found;
        }
        return found.sides().size() == 2
                        && found.sides().get(0).evaluate(valueOf) instanceof Number left
                        && found.sides().get(1).evaluate(valueOf) instanceof Number right
                ? found.sign() * (left.doubleValue() - right.doubleValue())
                : Double.NaN;
    }

    private Comparison findComparison() {
        int[] depths = depths(tokens);
        if (tokens.get(0).equals("(")
                && Arrays.stream(depths).limit(depths.length - 1L).allMatch(depth -> depth > 0)) {
            return new Expression(variables, tokens.subList(1, tokens.size() - 1)).findComparison();
        }
        for (String operator : List.of("<", "<=", ">", ">=")) {
            if (hasOutside(operator) && !hasOutside("&&", "||", "?", "==", "!=", "=~", "!~")) {
                return new Comparison(splitAt(operator), operator.startsWith("<") ? 1 : -1);
            }
        }
        return new Comparison(List.of(), 0);
    }

    /** Whether one of these operators stands outside all brackets. */
    private boolean hasOutside(String... operators) {
        int[] depths = depths(tokens);
        return IntStream.range(0, depths.length)
                .anyMatch(i -> depths[i] == 0 && List.of(operators).contains(tokens.get(i)));
    }

    private List<Expression> splitAt(String operator) {
        int[] depths = depths(tokens);
        List<Expression> parts = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= tokens.size(); i++) {
            if (i == tokens.size() || (depths[i] == 0 && tokens.get(i).equals(operator))) {
                parts.add(new Expression(variables, tokens.subList(start, i)));
                start = i + 1;
            }
        }
        return parts;
    }

    /**
     * The value, as a parameter would have it; null if it needs a name that has none.
     *
     * @param valueOf gives null for an inactive parameter
     */
    @Nullable
    Object evaluate(Function<String, @Nullable Object> valueOf) {
        try {
            return Values.toParameter(parsed.evaluate(new Variables(variables, valueOf)));
        } catch (InactiveName e) {
            return null;
        } catch (JexlException e) {
            if (e.getCause() instanceof InactiveName) {
                return null;
            }
            throw e.getCause() instanceof ExpressionException own
                    ? own
                    : new ExpressionException(
                            "it calls what is no function. Look for a missing operator before a bracket.");
        }
    }

    private record Variables(Map<String, Object> meanings, Function<String, @Nullable Object> valueOf)
            implements JexlContext {
        @Override
        public @Nullable Object get(String variable) {
            Object meaning = meanings.get(variable);
            if (!(meaning instanceof Translation.Name name)) {
                return meaning;
            }
            Object value = valueOf.apply(name.name());
            if (value == null) {
                throw new InactiveName();
            }
            return Values.fromParameter(value);
        }

        @Override
        public boolean has(String variable) {
            return meanings.containsKey(variable);
        }

        @Override
        public void set(String variable, Object value) {
            throw new UnsupportedOperationException("expressions assign nothing");
        }
    }

    private void checkCalls(int[] depths) {
        for (int i = 0; i < tokens.size(); i++) {
            if (variables.get(tokens.get(i)) instanceof Functions.Definition function) {
                int count = tokens.get(i + 2).equals(")") ? 0 : 1;
                for (int j = i + 2; depths[j] > depths[i]; j++) {
                    count += depths[j] == depths[i] + 1 && tokens.get(j).equals(",") ? 1 : 0;
                }
                function.checkArguments(count);
            }
        }
    }

    /** How many brackets are open after each token. */
    private static int[] depths(List<String> tokens) {
        int[] depths = new int[tokens.size()];
        int depth = 0;
        for (int i = 0; i < depths.length; i++) {
            depth += "([".contains(tokens.get(i)) ? 1 : ")]".contains(tokens.get(i)) ? -1 : 0;
            depths[i] = depth;
        }
        return depths;
    }
}
