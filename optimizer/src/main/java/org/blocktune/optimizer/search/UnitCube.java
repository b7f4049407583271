package org.blocktune.optimizer.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** Maps a space to the unit cube. Coordinate j is parameter j's {@link Parameter#toUnit}, or NaN if it is inactive. */
public final class UnitCube {
    /** Choices, and ranges of up to this many values, get a table of coordinates, which is much faster to snap to. */
    private static final int MAX_TABLE = 4096;

    private record UnitCondition(int parent, double[] sortedUnits) {}

    private final Space space;
    private final Parameter[] parameters;
    private final Map<String, Integer> indexOf = new HashMap<>();
    private final double[][] tables;
    private final UnitCondition[][] conditions;
    private final int[] parentsFirst;

    public UnitCube(Space space) {
        this.space = space;
        parameters = space.parameters().toArray(Parameter[]::new);
        tables = new double[parameters.length][];
        conditions = new UnitCondition[parameters.length][];
        for (int j = 0; j < parameters.length; j++) {
            Parameter parameter = parameters[j];
            indexOf.put(parameter.name(), j);
            boolean hasTable = parameter instanceof ChoiceParameter || parameter.size() <= MAX_TABLE;
            tables[j] = LongStream.range(0, hasTable ? parameter.size() : 0)
                    .mapToDouble(index -> parameter.toUnit(parameter.valueAt(index)))
                    .sorted()
                    .toArray();
        }
        Set<Integer> order = new LinkedHashSet<>();
        for (int j = 0; j < parameters.length; j++) {
            addAfterParents(j, order);
        }
        parentsFirst = order.stream().mapToInt(Integer::intValue).toArray();
    }

    private void addAfterParents(int j, Set<Integer> order) {
        if (order.contains(j)) {
            return;
        }
        List<UnitCondition> own = new ArrayList<>();
        parameters[j].conditions().forEach((name, values) -> {
            int parent = index(name);
            addAfterParents(parent, order);
            own.add(new UnitCondition(
                    parent,
                    values.stream()
                            .mapToDouble(parameters[parent]::toUnit)
                            .sorted()
                            .toArray()));
        });
        conditions[j] = own.toArray(UnitCondition[]::new);
        order.add(j);
    }

    /** The coordinate of the parameter with this name, or -1. */
    int index(String name) {
        return indexOf.getOrDefault(name, -1);
    }

    public Space space() {
        return space;
    }

    public int dimensions() {
        return parameters.length;
    }

    /** The number of values of a coordinate, or {@link Parameter#CONTINUOUS}. */
    public long size(int j) {
        return parameters[j].size();
    }

    /** Whether a coordinate is a choice with no order. An ordered choice is searched like a range of whole numbers. */
    public boolean isUnordered(int j) {
        return parameters[j] instanceof ChoiceParameter choice && !choice.ordered();
    }

    /** {@link #isUnordered} for each coordinate. */
    public boolean[] unordered() {
        boolean[] unordered = new boolean[parameters.length];
        for (int j = 0; j < unordered.length; j++) {
            unordered[j] = isUnordered(j);
        }
        return unordered;
    }

    /** A point's coordinates. For a point from another space, some may be NaN or outside [0, 1]. */
    public double[] encode(Point point) {
        double[] x = new double[parameters.length];
        for (int j = 0; j < x.length; j++) {
            Object value = point.values().get(parameters[j].name());
            x[j] = value == null ? Double.NaN : parameters[j].toUnit(value);
        }
        return x;
    }

    /** The point at coordinates that have been {@link #snap snapped}. */
    public Point decode(double[] x) {
        return space.point(parameter -> parameter.fromUnit(x[index(parameter.name())]));
    }

    /** Whether the constraints allow the point at coordinates that have been {@link #snap snapped}. */
    public boolean allows(double[] x) {
        return !space.isConstrained() || space.allows(decode(x));
    }

    /** The point that a uniform number for each coordinate selects. */
    public Point select(IntToDoubleFunction uniform) {
        return space.point(parameter -> parameter.quantile(uniform.applyAsDouble(index(parameter.name()))));
    }

    /** A random value of one coordinate, to be snapped. */
    public double draw(int j, RandomGenerator random) {
        double uniform = random.nextDouble();
        boolean few = tables[j].length > 0 && (isUnordered(j) || tables[j].length <= 8);
        return few ? tables[j][(int) (uniform * tables[j].length)] : uniform;
    }

    /** Random coordinates of a valid point. */
    public double[] draw(RandomGenerator random) {
        double[] x = new double[parameters.length];
        Arrays.fill(x, Double.NaN);
        return snap(x, random);
    }

    /** The next value up or down from a snapped coordinate; the same one at an end, or where there are no steps. */
    public double adjacent(int j, double unit, boolean up) {
        int next = Arrays.binarySearch(tables[j], unit) + (up ? 1 : -1);
        return next >= 0 && next < tables[j].length ? tables[j][next] : unit;
    }

    /** Like {@link #adjacent}, but also in a range that has too many steps for a table. */
    double neighbour(int j, double unit, boolean up) {
        Parameter parameter = parameters[j];
        if (tables[j].length > 0 || parameter.size() == Parameter.CONTINUOUS) {
            return adjacent(j, unit, up);
        }
        double first = ((Number) parameter.valueAt(0)).doubleValue();
        double step = ((Number) parameter.valueAt(1)).doubleValue() - first;
        long next = Math.round((((Number) parameter.fromUnit(unit)).doubleValue() - first) / step) + (up ? 1 : -1);
        return next >= 0 && next < parameter.size() ? parameter.toUnit(parameter.valueAt(next)) : unit;
    }

    /** Moves {@code x}, in place, to the nearest valid point. An active coordinate that is NaN is drawn at random. */
    public double[] snap(double[] x, RandomGenerator random) {
        for (int j : parentsFirst) {
            x[j] = isActive(j, x) ? nearest(j, Double.isNaN(x[j]) ? draw(j, random) : x[j]) : Double.NaN;
        }
        return x;
    }

    /** Whether these are the coordinates of a valid point. */
    boolean contains(double[] x) {
        for (int j = 0; j < x.length; j++) {
            if (isActive(j, x) ? Double.isNaN(x[j]) || nearest(j, x[j]) != x[j] : !Double.isNaN(x[j])) {
                return false;
            }
        }
        return true;
    }

    private boolean isActive(int j, double[] x) {
        for (UnitCondition condition : conditions[j]) {
            if (Arrays.binarySearch(condition.sortedUnits(), x[condition.parent()]) < 0) {
                return false;
            }
        }
        return true;
    }

    private double nearest(int j, double unit) {
        double[] table = tables[j];
        if (table.length == 0) {
            Parameter parameter = parameters[j];
            return parameter.size() == Parameter.CONTINUOUS
                    ? Math.max(0, Math.min(1, unit))
                    : parameter.toUnit(parameter.fromUnit(unit));
        }
        int found = Arrays.binarySearch(table, unit);
        if (found >= 0) {
            return unit;
        }
        double below = table[Math.max(0, -found - 2)];
        double above = table[Math.min(table.length - 1, -found - 1)];
        return unit - below <= above - unit ? below : above;
    }
}
