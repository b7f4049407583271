package org.blocktune.benchmarks.real;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;
import org.blocktune.benchmarks.real.NearestRow.Column;
import org.blocktune.benchmarks.search.FrontProblem;
import org.blocktune.optimizer.Evaluation;
import org.blocktune.optimizer.Hypervolume;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** Recorded training runs with two losses: an error, and a size or a time. The reference point is each loss's median. */
public final class FrontTasks {
    private static final int TRIALS = 60;
    private static final int PARAMETERS = 6;

    /** A network has no rows, so its medians are those of 4,000 random points, and its volume what long hill climbs found. */
    record DataSet(String name, String id, double medianError, double medianTime, double volume) {}

    private static final List<DataSet> LCBENCH = List.of(
            new DataSet("fashion", "189908", 18.305824, 762.438782, 4972.087191),
            new DataSet("vehicle", "167168", 51.352350, 74.598045, 1690.329681));

    private FrontTasks() {}

    /** The tasks whose data the folder has. */
    public static List<FrontProblem> in(Path folder) {
        return Stream.of(
                        TableTasks.each(
                                folder.resolve("nasbench201"),
                                "nas",
                                (name, table) -> ofTable(name, table, "test_acc", right -> 100 - right, "params_mb")),
                        TableTasks.each(
                                folder.resolve("nmt"),
                                "nmt",
                                (name, table) -> ofTable(name, table, "dev_bleu", bleu -> -bleu, "dev_gpu_time")),
                        NetworkTasks.network(folder, "lcbench")
                                .flatMap(network -> LCBENCH.stream().map(data -> lcbench(network, data))))
                .flatMap(tasks -> tasks)
                .toList();
    }

    private static FrontProblem ofTable(
            String name, Table table, String quality, DoubleUnaryOperator toLoss, String cost) {
        List<double[]> errors = table.numbers(quality, toLoss);
        List<double[]> costs = table.numbers(cost, DoubleUnaryOperator.identity());
        List<double[]> losses = IntStream.range(0, errors.size())
                .mapToObj(row -> new double[] {errors.get(row)[0], costs.get(row)[0]})
                .toList();
        double[] reference = {median(errors), median(costs)};
        List<Column> columns = table.grid(0, PARAMETERS);
        return new FrontProblem(
                name,
                Space.of(columns.stream().map(Column::parameter).toList()),
                0,
                new NearestRow(columns, losses, false).andThen(Evaluation::of),
                reference,
                Hypervolume.of(losses, reference),
                TRIALS);
    }

    private static double median(List<double[]> column) {
        return StatUtils.percentile(column.stream().mapToDouble(row -> row[0]).toArray(), 50);
    }

    static FrontProblem lcbench(Network network, DataSet data) {
        List<Map<String, Object>> atTheEnd =
                List.of(Map.of("OpenML_task_id", data.id(), "epoch", NetworkTasks.LAST_EPOCH));
        Function<Point, Evaluation> evaluate = point -> {
            List<Map<String, Object>> row = NetworkTasks.rows(point, atTheEnd);
            return Evaluation.of(100 - network.predict(row, "val_accuracy")[0], network.predict(row, "time")[0]);
        };
        double[] reference = {data.medianError(), data.medianTime()};
        return new FrontProblem(
                "lcbench-" + data.name(), NetworkTasks.LCBENCH, 0, evaluate, reference, data.volume(), TRIALS);
    }
}
