package org.blocktune.benchmarks.real;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.benchmarks.search.Regrets;

/** The runs of one suite, by searcher and task. A row is: suite, task, searcher, seed, and the regret at each quarter. */
public final class Results {
    /** Keeps a task that a searcher always solves from swamping a geometric mean. */
    private static final double FLOOR = 1e-4;

    private final String suite;
    private final ToDoubleFunction<double[]> score;
    private final Map<String, Map<String, List<Double>>> runs = new LinkedHashMap<>();

    /** A run counts by its regret at half the budget and at all of it. */
    public Results(String suite) {
        this(suite, regrets -> (regrets[1] + regrets[3]) / 2);
    }

    private Results(String suite, ToDoubleFunction<double[]> score) {
        this.suite = suite;
        this.score = score;
    }

    /** A run counts by its last regret. */
    public static Results atTheEnd(String suite) {
        return new Results(suite, regrets -> regrets[3]);
    }

    public void read(Path rows) throws IOException {
        for (String row : Files.readAllLines(rows)) {
            String[] cells = row.split("\t", -1);
            if (cells[0].equals(suite)) {
                keep(
                        cells[2],
                        cells[1],
                        Stream.of(cells)
                                .skip(4)
                                .mapToDouble(Double::parseDouble)
                                .toArray());
            }
        }
    }

    /** Drops a searcher's recorded runs, so that new ones take their place. */
    public void forget(String searcher) {
        runs.remove(searcher);
    }

    /** Keeps a run, and gives its row. */
    public String add(String searcher, String task, int seed, double[] regrets) {
        keep(searcher, task, regrets);
        return String.join("\t", suite, task, searcher, Integer.toString(seed))
                + Arrays.stream(regrets)
                        .mapToObj(regret -> "\t" + Regrets.figure(regret, 4))
                        .collect(Collectors.joining());
    }

    private void keep(String searcher, String task, double[] regrets) {
        runs.computeIfAbsent(searcher, any -> new LinkedHashMap<>())
                .computeIfAbsent(task, any -> new ArrayList<>())
                .add(score.applyAsDouble(regrets));
    }

    /** The cells of each searcher on these tasks, and how {@code ours} compares with it on those that it has run. */
    public String table(List<String> tasks, String ours) {
        StringBuilder table = new StringBuilder("| " + suite + " | " + String.join(" | ", tasks) + " | seeds | " + ours
                + " over it |\n" + "|---".repeat(tasks.size() + 3) + "|\n");
        runs.forEach((searcher, byTask) -> {
            List<String> run = tasks.stream().filter(byTask::containsKey).toList();
            if (!run.isEmpty()) {
                double ratio = Regrets.geometricMean(
                        run.stream().mapToDouble(task -> cell(ours, task) / cell(searcher, task)));
                table.append("| ").append(searcher).append(" | ");
                tasks.forEach(task -> table.append(run.contains(task) ? Regrets.figure(cell(searcher, task), 2) : "")
                        .append(" | "));
                table.append(of(searcher, run.get(0)).size() + " | " + Regrets.figure(ratio, 2) + " |\n");
            }
        });
        return table.toString();
    }

    private List<Double> of(String searcher, String task) {
        return runs.getOrDefault(searcher, Map.of()).getOrDefault(task, List.of());
    }

    private double cell(String searcher, String task) {
        return Math.max(
                FLOOR,
                of(searcher, task).stream()
                        .mapToDouble(Double::doubleValue)
                        .average()
                        .orElseThrow());
    }
}
