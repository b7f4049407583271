package org.blocktune.benchmarks.real;

import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.blocktune.benchmarks.real.NearestRow.Column;

/** The tasks whose losses come from a {@link Table}. The folder that a table is in says what its columns mean. */
final class TableTasks {
    private static final String SUFFIX = ".csv.gz";
    private static final DoubleUnaryOperator SAME = DoubleUnaryOperator.identity();

    /** The names under which the peers' results are recorded, where the file's is longer. */
    private static final Map<String, String> SHORT_NAMES = Map.of(
            "naval_propulsion", "naval",
            "protein_structure", "protein",
            "imdb_patch32_GRU128_bs128", "gru",
            "imdb_patch128_LSTM128_avg_bs64", "lstm",
            "imdb_patch32_VRNN64_relu_avg_bs128", "vrnn",
            "scratch_material-so-en", "so-en");

    private TableTasks() {}

    static Stream<Task> withFinalLosses(Path folder) {
        return Stream.of(
                        each(folder.resolve("fcnet"), "fcnet", grid(9, "valid_mse_seed.*", SAME)),
                        each(folder.resolve("hpobench_mlp"), "mlp", grid(5, "val_bal_acc_seed.*", right -> 1 - right)),
                        each(folder.resolve("nasbench201"), "nas", grid(6, "val_acc_seed.*", right -> 100 - right)),
                        each(folder.resolve("xgboost"), "xgboost", TableTasks::xgboost))
                .flatMap(tasks -> tasks);
    }

    static Stream<Task> withCurves(Path folder) {
        return Stream.concat(
                each(folder.resolve("taskset"), "taskset", TableTasks::taskset),
                each(folder.resolve("nmt_curves"), "nmt", TableTasks::translation));
    }

    static <T> Stream<T> each(Path folder, String family, BiFunction<String, Table, T> toTask) {
        if (!Files.isDirectory(folder)) {
            return Stream.empty();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(SUFFIX)).sorted().toList().stream()
                    .map(file -> {
                        String name = file.getFileName().toString().replace(SUFFIX, "");
                        return toTask.apply(family + "-" + SHORT_NAMES.getOrDefault(name, name), Table.read(file));
                    });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static BiFunction<String, Table, Task> grid(int parameters, String seeds, DoubleUnaryOperator toLoss) {
        return (name, table) -> NearestRow.ofSeeds(name, table.grid(0, parameters), table.numbers(seeds, toLoss));
    }

    private static Task xgboost(String name, Table table) {
        List<Column> columns = Stream.of(
                        real("log2_min_child_weight", -8, 6),
                        real("subsample", 0.5, 1),
                        real("colsample_bytree", 0.3, 1),
                        real("log2_gamma", -20, 6),
                        real("log2_lambda", -10, 8),
                        real("eta", 0, 1),
                        integer("max_depth_index", 0, 12),
                        real("log2_alpha", -20, 8))
                .map(parameter -> table.column(parameter, SAME, 1))
                .toList();
        return NearestRow.ofSeeds(name, columns, table.numbers("error", SAME));
    }

    /** A thousand rows are few for eight parameters, so each counts by the root of its importance to a random forest. */
    private static Task taskset(String name, Table table) {
        DoubleUnaryOperator fromOne = beta -> Math.max(1e-6, 1 - beta);
        List<Column> columns = List.of(
                table.column(real("learning_rate", 1e-8, 10).logScale(), SAME, 1),
                table.column(real("beta1", 1e-4, 1).logScale(), fromOne, 0.4),
                table.column(real("beta2", 1e-6, 1).logScale(), fromOne, 0.4),
                table.column(real("epsilon", 1e-10, 1e3).logScale(), SAME, 0.7),
                table.column(real("l1", 1e-8, 10).logScale(), SAME, 0.85),
                table.column(real("l2", 1e-8, 10).logScale(), SAME, 0.75),
                table.column(real("linear_decay", 1e-7, 1e-4).logScale(), SAME, 0.4),
                table.column(real("exponential_decay", 1e-6, 1e-3).logScale(), SAME, 0.4));
        // The loss at 0 is that before any training.
        return NearestRow.ofCurves(
                name,
                columns,
                table.numbers("valid_loss_[1-9]\\d*", loss -> Double.isFinite(loss) ? loss : Double.NaN));
    }

    /** These runs stopped by themselves, and kept their best checkpoint. A loss is the log of its perplexity. */
    private static Task translation(String name, Table table) {
        List<double[]> curves = table.numbers("perplexity_\\d+", Math::log).stream()
                .map(row -> Arrays.stream(row).filter(Double::isFinite).toArray())
                .toList();
        curves.forEach(curve -> Arrays.parallelPrefix(curve, Math::min));
        return NearestRow.ofCurves(name, table.grid(1, 8), curves);
    }
}
