package org.blocktune.benchmarks.real;

import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** The tasks whose losses come from a {@link Network}. */
final class NetworkTasks {
    /**
     * A data set that a network knows by its OpenML id. A network has no rows to take the references from, so they are
     * kept here: the best loss that long hill climbs found, and the median of 4,000 random points.
     */
    record DataSet(String name, String id, double best, double median) {}

    private static final DataSet FASHION = new DataSet("fashion", "189908", 7.539192, 18.305824);
    private static final DataSet DIONIS = new DataSet("dionis", "189873", 3.156227, 98.144574);
    private static final DataSet VEHICLE = new DataSet("vehicle", "167168", 11.269363, 51.352350);
    private static final List<DataSet> BOOSTED =
            List.of(new DataSet("12", "12", 0, 0.15382525), new DataSet("40984", "40984", 0.00373524, 0.19748065));

    private static final int FIRST_EPOCH = 2;
    static final int LAST_EPOCH = 52;

    static final Space LCBENCH = Space.of(
            integer("batch_size", 16, 512).logScale(),
            real("learning_rate", 1e-4, 0.1).logScale(),
            real("momentum", 0.1, 0.99),
            real("weight_decay", 1e-5, 0.1),
            integer("num_layers", 1, 4),
            integer("max_units", 64, 1024).logScale(),
            real("max_dropout", 0, 1));

    private static final List<String> TREES = List.of("gbtree", "dart");
    private static final Space BOOSTERS = Space.of(
            choice("booster", "gblinear", "gbtree", "dart"),
            choice("num.impute.selected.cpo", "impute.mean", "impute.median", "impute.hist"),
            integer("nrounds", 7, 2981).logScale(),
            real("alpha", 0.001, 1000).logScale(),
            real("lambda", 0.001, 1000).logScale(),
            real("subsample", 0.1, 1),
            real("eta", 0.001, 1).logScale().when("booster", TREES),
            real("gamma", 5e-5, 7.3).logScale().when("booster", TREES),
            integer("max_depth", 1, 15).when("booster", TREES),
            real("min_child_weight", 2.72, 148).logScale().when("booster", TREES),
            real("colsample_bytree", 0.01, 1).when("booster", TREES),
            real("colsample_bylevel", 0.01, 1).when("booster", TREES),
            real("rate_drop", 0, 1).when("booster", "dart"),
            real("skip_drop", 0, 1).when("booster", "dart"));

    private NetworkTasks() {}

    static Stream<Task> withFinalLosses(Path folder) {
        return Stream.concat(
                network(folder, "lcbench")
                        .flatMap(network -> Stream.of(FASHION, DIONIS).map(data -> lcbench(network, data, LAST_EPOCH))),
                network(folder, "rbv2_xgboost")
                        .flatMap(network -> BOOSTED.stream().map(data -> boosters(network, data))));
    }

    static Stream<Task> withCurves(Path folder) {
        return network(folder, "lcbench")
                .flatMap(network ->
                        Stream.of(FASHION, DIONIS, VEHICLE).map(data -> lcbench(network, data, FIRST_EPOCH)));
    }

    static Stream<Network> network(Path folder, String name) {
        return Stream.of(folder.resolve(name)).filter(Files::isDirectory).map(Network::new);
    }

    static Task lcbench(Network network, DataSet data, int firstEpoch) {
        List<Map<String, Object>> epochs = IntStream.rangeClosed(firstEpoch, LAST_EPOCH)
                .mapToObj(epoch -> Map.<String, Object>of("OpenML_task_id", data.id(), "epoch", epoch))
                .toList();
        Function<Point, double[]> losses = point -> errors(network.predict(rows(point, epochs), "val_accuracy"), 100);
        return new Task("lcbench-" + data.name(), LCBENCH, () -> losses, data.best(), data.median(), epochs.size());
    }

    static Task boosters(Network network, DataSet data) {
        List<Map<String, Object>> whole = List.of(Map.of("task_id", data.id(), "trainsize", 1, "repl", 10));
        Function<Point, double[]> losses = point -> errors(network.predict(rows(point, whole), "acc"), 1);
        return new Task("boosters-" + data.name(), BOOSTERS, () -> losses, data.best(), data.median(), 1);
    }

    static List<Map<String, Object>> rows(Point point, List<Map<String, Object>> others) {
        return others.stream()
                .map(other -> {
                    Map<String, Object> row = new HashMap<>(point.values());
                    row.putAll(other);
                    return row;
                })
                .toList();
    }

    private static double[] errors(double[] accuracies, double perfect) {
        return Arrays.stream(accuracies).map(accuracy -> perfect - accuracy).toArray();
    }
}
