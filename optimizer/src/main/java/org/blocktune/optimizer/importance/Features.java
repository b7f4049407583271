package org.blocktune.optimizer.importance;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.ranking.NaturalRanking;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.jspecify.annotations.Nullable;
import smile.data.DataFrame;
import smile.data.measure.NominalScale;
import smile.data.type.DataTypes;
import smile.data.type.StructField;
import smile.data.vector.BaseVector;
import smile.data.vector.DoubleVector;
import smile.data.vector.IntVector;

/**
 * Points and results as the columns that a forest takes.
 *
 * @param columns an ordered value's rank, or else its index. Smile's trees take numbers within 1e-7 for equal, which would
 *     hide a parameter such as Adam's epsilon; ranks do not have that trouble.
 * @param ranks of the results
 */
record Features(List<Feature> columns, double[] ranks) {
    static final String RESULT = "y";

    /** A parameter at each point. */
    record Feature(StructField field, double[] values) {}

    static Features of(
            List<String> names, List<Parameter> parameters, List<Point> points, double[] values, Random random) {
        Map<String, ChoiceParameter> choices = new HashMap<>();
        for (Parameter parameter : parameters) {
            if (parameter instanceof ChoiceParameter choice) {
                choices.put(choice.name(), choice);
            }
        }
        List<Feature> columns = new ArrayList<>();
        for (String name : names) {
            columns.add(column("x" + columns.size(), choices.get(name), filled(name, points, random)));
        }
        return new Features(columns, new NaturalRanking().rank(values));
    }

    DataFrame frame(int[] rows) {
        List<BaseVector<?, ?, ?>> vectors = new ArrayList<>();
        for (Feature column : columns) {
            double[] values = pick(column.values(), rows);
            vectors.add(
                    column.field().measure instanceof NominalScale
                            ? IntVector.of(
                                    column.field(),
                                    Arrays.stream(values).mapToInt(v -> (int) v).toArray())
                            : DoubleVector.of(column.field(), values));
        }
        vectors.add(DoubleVector.of(RESULT, pick(ranks, rows)));
        return DataFrame.of(vectors.toArray(BaseVector<?, ?, ?>[]::new));
    }

    private static double[] pick(double[] values, int[] rows) {
        return Arrays.stream(rows).mapToDouble(i -> values[i]).toArray();
    }

    /**
     * Where a condition turns the parameter off, it takes another point's value at random. A marker for "off" would
     * give it the credit that is due to the parameter in its condition.
     */
    private static List<Object> filled(String name, List<Point> points, Random random) {
        List<Object> active = points.stream()
                .map(point -> point.values().get(name))
                .filter(Objects::nonNull)
                .toList();
        List<Object> filled = new ArrayList<>();
        for (Point point : points) {
            if (point.has(name)) {
                filled.add(point.get(name));
            } else {
                filled.add(active.isEmpty() ? 0.0 : active.get(random.nextInt(active.size())));
            }
        }
        return filled;
    }

    private static Feature column(String name, @Nullable ChoiceParameter choice, List<Object> values) {
        if (choice == null || choice.ordered()) {
            double[] positions = values.stream()
                    .mapToDouble(value -> position(choice, value))
                    .toArray();
            if (Arrays.stream(positions).noneMatch(Double::isNaN)) {
                return new Feature(new StructField(name, DataTypes.DoubleType), new NaturalRanking().rank(positions));
            }
        }
        Map<Object, Integer> indices = new HashMap<>();
        double[] codes = values.stream()
                .mapToDouble(v -> indices.computeIfAbsent(v, unused -> indices.size()))
                .toArray();
        String[] levels =
                IntStream.range(0, indices.size()).mapToObj(Integer::toString).toArray(String[]::new);
        return new Feature(new StructField(name, DataTypes.IntegerType, new NominalScale(levels)), codes);
    }

    /** NaN for a value that has no place in an order, such as one that the choice no longer lists. */
    private static double position(@Nullable ChoiceParameter choice, Object value) {
        if (choice != null) {
            return choice.toUnit(value);
        }
        return value instanceof Number number ? number.doubleValue() : Double.NaN;
    }
}
