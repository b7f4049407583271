package org.blocktune.optimizer.space;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Listed values: texts, numbers, booleans, lists or null, mixed or not. Build one with {@link Parameter#choice}.
 *
 * @param ordered whether neighbouring values give similar results. Numbers are ordered by size, and others as listed.
 */
public record ChoiceParameter(String name, List<Object> values, boolean ordered, Map<String, List<Object>> conditions)
        implements Parameter {
    /** The most values that an error message lists. */
    private static final int MAX_LISTED = 100;

    public ChoiceParameter {
        conditions = Conditions.checked(name, conditions);
        if (values.isEmpty()) {
            throw new SpaceException(name, "values", "it has no values. List at least one.");
        }
        values = Conditions.canonical(name, "values", values);
        Set<Object> seen = new HashSet<>();
        for (Object value : values) {
            if (value instanceof Double number && !Double.isFinite(number)) {
                throw new SpaceException(name, "values", value + " is not a finite number. Write it as a text.");
            }
            if (!seen.add(identity(value))) {
                throw new SpaceException(name, "values", value + " is listed twice. Remove one.");
            }
        }
    }

    /** Makes 1 and 1.0 the same value. */
    private static Object identity(Object value) {
        BigDecimal number = value instanceof Number ? Scale.number(value) : null;
        return number == null ? value : number.stripTrailingZeros();
    }

    /** This choice, with its values taken as ordered. */
    public ChoiceParameter inOrder() {
        return new ChoiceParameter(name, values, true, conditions);
    }

    @Override
    public ChoiceParameter when(String parent, List<?> values) {
        return new ChoiceParameter(name, this.values, ordered, Conditions.with(conditions, parent, values));
    }

    @Override
    public long size() {
        return values.size();
    }

    @Override
    public Object valueAt(long index) {
        return values.get((int) index);
    }

    @Override
    public Object normalize(Object value) {
        int index = indexOf(value);
        if (index < 0) {
            String listed = values.size() <= MAX_LISTED
                    ? values.toString()
                    : "its " + values.size() + " values, such as " + values.subList(0, 3);
            throw new SpaceException(name, "", "it cannot be " + value + ". Give one of " + listed + ".");
        }
        return values.get(index);
    }

    /** The index of the value itself, or else of one with the same text or number; -1 if there is none. */
    private int indexOf(Object value) {
        int exact = values.indexOf(value);
        if (exact >= 0) {
            return exact;
        }
        String text = value.toString();
        BigDecimal number = Scale.number(value);
        List<Object> forms = new ArrayList<>(List.of(text));
        if (text.equals("true") || text.equals("false")) {
            forms.add(Boolean.valueOf(text));
        }
        if (text.equals("null")) {
            forms.add(NullValue.NULL);
        }
        if (number != null) {
            forms.addAll(Scale.exactForms(number));
        }
        OptionalInt first = forms.stream()
                .mapToInt(values::indexOf)
                .filter(index -> index >= 0)
                .min();
        if (first.isPresent()) {
            return first.getAsInt();
        }
        // Tools that write every value as a number give booleans as 1 and 0.
        if (number != null && (number.signum() == 0 || number.compareTo(BigDecimal.ONE) == 0)) {
            return values.indexOf(number.signum() != 0);
        }
        return -1;
    }

    /** Ordered numbers are evenly spaced by rank, and a number that is not listed lies between or beyond them. */
    @Override
    public double toUnit(Object value) {
        int index = indexOf(value);
        if (index < 0) {
            return ordered && value instanceof Number number
                    ? ((ValueList) values).interpolatedRank(number.doubleValue()) / (values.size() - 1)
                    : Double.NaN;
        }
        return values.size() == 1
                ? 0.5
                : (ordered ? ((ValueList) values).rankOf(index) : index) / (values.size() - 1.0);
    }

    @Override
    public Object fromUnit(double unit) {
        return clamped(Math.round(unit * (values.size() - 1)));
    }

    @Override
    public Object quantile(double probability) {
        // An ordered choice draws just as a range of whole numbers does, down to how a tie is broken.
        return clamped(
                ordered
                        ? new Scale(0, values.size() - 1, false).draw(probability, 1, values.size())
                        : (long) (probability * values.size()));
    }

    private Object clamped(long position) {
        int inside = (int) Math.max(0, Math.min(values.size() - 1, position));
        return valueAt(ordered ? ((ValueList) values).indexAtRank(inside) : inside);
    }
}
