package org.blocktune.model.expression;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.model.Spelling;
import org.blocktune.optimizer.space.NullValue;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites an expression for JEXL. Every name, literal and function becomes a variable such as {@code v3}, and only
 * listed operators pass, so JEXL never sees the user's own text. That is also what lets a name be {@code optim.lr} or
 * {@code val/loss}.
 */
final class Translation {
    static final int MAX_LENGTH = 2000;

    private static final Pattern NUMBER =
            Pattern.compile("(?:\\d++(?:_\\d++)*+(\\.\\d*+)?|(\\.\\d++))([eE][-+]?\\d{1,3})?(?![\\w.])");
    private static final Pattern QUOTED = Pattern.compile("'[^']*+'|\"[^\"]*+\"|`[^`]*+`");
    private static final Pattern CALL = Pattern.compile("([\\w.]++)\\s*+\\(");
    private static final Pattern WORD = Pattern.compile("not\\s+in\\b|[\\p{L}\\w.]++");
    private static final Pattern OPERATOR = Pattern.compile("\\*\\*|//|&&|\\|\\||[<>=!]=|=[<>]|\\S");
    private static final Set<String> OPERATORS =
            Set.of("+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "&&", "||", "!", "?", ":", ",");
    private static final Map<String, String> KEYWORDS =
            Map.of("and", "&&", "or", "||", "not", "!", "in", "=~", "not in", "!~");
    private static final Map<String, Object> LITERALS = Map.of(
            "true", true, "True", true, "false", false, "False", false, "null", NullValue.NULL, "None", NullValue.NULL);
    private static final Map<String, String> FIXES = Map.of(
            "**", "Write a power as pow(a, b).",
            "^", "Write a power as pow(a, b).",
            "=", "Compare with ==.",
            "=<", "Write <=.",
            "=>", "Write >=, or 'a implies b' as !a || b.",
            "&", "Write && or 'and'.",
            "|", "Write || or 'or'.",
            "{", "Write a name without braces.",
            "$", "Write a name without $ and braces.",
            "if", "Write a choice as condition ? a : b.");

    /** A variable's meaning where it is one of the sweep's names. Any other is a literal or a function. */
    record Name(String name) {}

    /** @param operandStart the first token of the operand that the bracket is part of */
    private record OpenBracket(int operandStart, boolean isIndex) {}

    /** What each variable stands for. */
    final Map<String, Object> variables = new LinkedHashMap<>();

    /** JEXL's tokens. */
    final List<String> tokens = new ArrayList<>();

    /** The names that it took without knowing them. */
    final Set<String> unknownNames = new LinkedHashSet<>();

    private final String text;
    private final boolean takesAnyName;
    private final Collection<String> names;
    private final Deque<OpenBracket> openBrackets = new ArrayDeque<>();
    private int at;
    /** The first token of the latest whole operand. */
    private int operandStart;

    Translation(String text, Collection<String> names, boolean takesAnyName) {
        if (text.length() > MAX_LENGTH) {
            throw new ExpressionException("it has " + text.length() + " characters, and the limit is " + MAX_LENGTH
                    + ". Move parts of it to `derived`.");
        }
        this.takesAnyName = takesAnyName;
        this.text = text;
        this.names = names;
        while (at < text.length()) {
            if (Character.isWhitespace(text.charAt(at)) || Character.isSpaceChar(text.charAt(at))) {
                at++;
            } else {
                readToken();
            }
        }
    }

    private void readToken() {
        Matcher call = CALL.matcher(text).region(at, text.length());
        Optional<String> name = longestName();
        Matcher match;
        if (call.lookingAt() && !KEYWORDS.containsKey(call.group(1))) {
            at = call.end(1);
            bind(function(call.group(1)));
        } else if (name.isPresent()) {
            at += name.get().length();
            bind(new Name(name.get()));
        } else if ((match = take(NUMBER)) != null) {
            BigDecimal number = new BigDecimal(match.group().replace("_", ""));
            boolean whole = match.group(1) == null && match.group(2) == null && match.group(3) == null;
            bind(whole ? (Object) Values.whole(number) : Values.real(number.doubleValue()));
        } else if ((match = take(QUOTED)) != null) {
            String inner = match.group().substring(1, match.group().length() - 1);
            bind(match.group().startsWith("`") ? known(inner) : inner);
        } else if ((match = take(WORD)) != null) {
            readWord(match.group().replaceAll("\\s+", " "));
        } else {
            readOperator(Objects.requireNonNull(take(OPERATOR)).group());
        }
    }

    private void readWord(String word) {
        if (KEYWORDS.containsKey(word)) {
            tokens.add(KEYWORDS.get(word));
        } else if (FIXES.containsKey(word)) {
            throw unknownOperator(word);
        } else {
            bind(LITERALS.containsKey(word) ? LITERALS.get(word) : known(word));
        }
    }

    private void readOperator(String operator) {
        if (operator.equals("//")) {
            tokens.add("/");
            bind(Operators.FLOOR);
            tokens.add("/");
        } else if (operator.equals("[") || operator.equals("(")) {
            open(operator);
        } else if (operator.equals("]") || operator.equals(")")) {
            OpenBracket open = openBrackets.poll();
            tokens.add(open != null && open.isIndex() && operator.equals("]") ? ")" : operator);
            operandStart = open == null ? 0 : open.operandStart();
        } else if (OPERATORS.contains(operator)) {
            tokens.add(operator);
        } else {
            throw "'\"`".contains(operator)
                    ? new ExpressionException("the quote " + operator + " is never closed.")
                    : unknownOperator(operator);
        }
    }

    /** JEXL takes a list's item by reflection, so {@code units[0]} becomes a call with those two arguments. */
    private void open(String bracket) {
        String last = tokens.isEmpty() ? "" : tokens.get(tokens.size() - 1);
        boolean followsOperand = variables.containsKey(last) || last.equals(")") || last.equals("]");
        boolean isIndex = followsOperand && bracket.equals("[");
        openBrackets.push(new OpenBracket(followsOperand ? operandStart : tokens.size(), isIndex));
        if (isIndex) {
            tokens.addAll(operandStart, List.of(variable(Functions.ITEM), "("));
        }
        tokens.add(isIndex ? "," : bracket);
    }

    private static ExpressionException unknownOperator(String operator) {
        return new ExpressionException("expressions have no '" + operator + "'. "
                + FIXES.getOrDefault(
                        operator, "They have + - * / // %, comparisons, and, or, not, in, and c ? a : b."));
    }

    /** So {@code val/loss} is one name where the sweep has it, and a division where it does not. */
    private Optional<String> longestName() {
        return names.stream()
                .filter(name -> text.startsWith(name, at) && Character.isJavaIdentifierStart(name.charAt(0)))
                .filter(name -> !WORD.matcher(text)
                        .region(at + name.length(), text.length())
                        .lookingAt())
                .max(Comparator.comparingInt(String::length));
    }

    private @Nullable Matcher take(Pattern pattern) {
        Matcher match = pattern.matcher(text).region(at, text.length());
        if (!match.lookingAt()) {
            return null;
        }
        at = match.end();
        return match;
    }

    private void bind(Object meaning) {
        operandStart = tokens.size();
        tokens.add(variable(meaning));
    }

    private String variable(Object meaning) {
        String variable = "v" + variables.size();
        variables.put(variable, meaning);
        return variable;
    }

    private Name known(String name) {
        if (takesAnyName && !names.contains(name) && !name.isBlank() && !Character.isDigit(name.charAt(0))) {
            unknownNames.add(name);
        } else if (!names.contains(name)) {
            throw new ExpressionException(
                    "'" + name + "' is not a parameter, a constant or a derived value. " + advice(name, names));
        }
        return new Name(name);
    }

    static String advice(String unknown, Collection<String> names) {
        if (unknown.matches("\\d.*")) {
            return "Write a number with no unit.";
        }
        return Spelling.nearest(unknown, names)
                .map(near -> "Did you mean '" + near + "'?")
                .orElse("Put a text in quotes, or name one of " + String.join(", ", names) + ".");
    }

    private static Functions.Definition function(String name) {
        Functions.Definition function = Functions.BY_NAME.get(name);
        if (function == null) {
            throw new ExpressionException("there is no function '" + name + "'. The functions are "
                    + String.join(", ", new TreeSet<>(Functions.BY_NAME.keySet())) + ".");
        }
        return function;
    }
}
