package org.blocktune.optimizer.space;

import java.util.List;
import java.util.Map;

/**
 * One thing to tune. Parameters are immutable, and one that is not valid throws {@link SpaceException} as it is built.
 */
public sealed interface Parameter permits RealParameter, IntParameter, ChoiceParameter {
    /** The {@link #size} of a range of reals with no step. */
    long CONTINUOUS = Long.MAX_VALUE;

    /** A {@code Double} from {@code low} to {@code high}, both included. */
    static RealParameter real(String name, double low, double high) {
        return new RealParameter(name, low, high, false, 0, Map.of());
    }

    /** A {@code Long} from {@code low} to {@code high}, both included. */
    static IntParameter integer(String name, long low, long high) {
        return new IntParameter(name, low, high, false, 1, Map.of());
    }

    /** One of some values, which have no order unless {@link ChoiceParameter#inOrder} gives them one. */
    static ChoiceParameter choice(String name, Object... values) {
        return choice(name, List.of(values));
    }

    /** One of some values, which have no order unless {@link ChoiceParameter#inOrder} gives them one. */
    static ChoiceParameter choice(String name, List<?> values) {
        return new ChoiceParameter(name, List.copyOf(values), false, Map.of());
    }

    String name();

    /** The parameter is active only where each parameter named here is active and has one of its listed values. */
    Map<String, List<Object>> conditions();

    /** This parameter with one more condition: that {@code parent} has one of {@code values}. */
    Parameter when(String parent, List<?> values);

    /** This parameter with one more condition: that {@code parent} has one of {@code values}. */
    default Parameter when(String parent, Object... values) {
        return when(parent, List.of(values));
    }

    /** The number of values, or {@link #CONTINUOUS}. */
    long size();

    /** The value at an index from 0 to below {@link #size}, for a parameter that is not {@link #CONTINUOUS}. */
    Object valueAt(long index);

    /**
     * The parameter's own form of a value: 1 and "1" become 1.0 for a real.
     *
     * @throws SpaceException if the parameter cannot take the value
     */
    Object normalize(Object value);

    /**
     * The position of a value on the parameter's scale, linear or log: 0 for the first value, 1 for the last, and 0.5
     * where there is only one. A number outside the range lies outside [0, 1]. A value that is not on the scale gives
     * NaN.
     */
    double toUnit(Object value);

    /** The value nearest to a position on the scale; the inverse of {@link #toUnit}. */
    Object fromUnit(double unit);

    /** The value that a uniform draw from [0, 1] selects. On a linear scale all values are equally likely. */
    Object quantile(double probability);
}
