package org.blocktune.benchmarks.real;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.math3.stat.StatUtils;
import org.blocktune.optimizer.space.ChoiceParameter;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** Gives a point the losses of the table's row that is nearest in the unit cube. On a full grid, that is its own. */
final class NearestRow implements Function<Point, double[]> {
    /** A parameter, each row's coordinate along it, and how much a gap there counts. */
    record Column(Parameter parameter, double[] units, double weight) {}

    /** More than any squared distance, so a row comes again only after all others. */
    private static final double USED = 100;

    private final List<Column> columns;
    private final List<double[]> losses;
    private final boolean usesUp;
    private final double[] penalties;

    NearestRow(List<Column> columns, List<double[]> losses, boolean usesUp) {
        this.columns = columns;
        this.losses = losses;
        this.usesUp = usesUp;
        penalties = new double[losses.size()];
    }

    /** A task whose rows have a loss for each training seed. */
    static Task ofSeeds(String name, List<Column> columns, List<double[]> losses) {
        List<double[]> known = losses.stream()
                .map(row -> Arrays.stream(row).filter(Double::isFinite).toArray())
                .toList();
        return task(
                name,
                columns,
                known,
                known.stream().mapToDouble(StatUtils::mean).toArray(),
                false);
    }

    /** A task whose rows are curves. A sweep gets no row twice, since it would then know the rest of a curve. */
    static Task ofCurves(String name, List<Column> columns, List<double[]> curves) {
        return task(
                name,
                columns,
                curves,
                curves.stream().mapToDouble(row -> row[row.length - 1]).toArray(),
                true);
    }

    private static Task task(
            String name, List<Column> columns, List<double[]> losses, double[] results, boolean usesUp) {
        double[] sorted = Arrays.stream(results)
                .map(result -> Double.isFinite(result) ? result : Double.MAX_VALUE)
                .sorted()
                .toArray();
        return new Task(
                name,
                Space.of(columns.stream().map(Column::parameter).toList()),
                () -> new NearestRow(columns, losses, usesUp),
                sorted[0],
                StatUtils.percentile(sorted, 50),
                losses.stream().mapToInt(row -> row.length).average().orElseThrow());
    }

    @Override
    public double[] apply(Point point) {
        double[] distances = penalties.clone();
        for (Column column : columns) {
            double at = column.parameter().toUnit(point.get(column.parameter().name()));
            boolean unordered = column.parameter() instanceof ChoiceParameter;
            double[] units = column.units();
            for (int row = 0; row < distances.length; row++) {
                double gap = (units[row] - at) * column.weight();
                distances[row] += unordered && gap != 0 ? 2 : gap * gap;
            }
        }
        int nearest = 0;
        for (int row = 1; row < distances.length; row++) {
            nearest = distances[row] < distances[nearest] ? row : nearest;
        }
        penalties[nearest] += usesUp ? USED : 0;
        return losses.get(nearest);
    }
}
