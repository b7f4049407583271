package org.blocktune.benchmarks.search;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Point;

/**
 * The CPU time of a Bayesian suggestion where the model is fullest, at about 200 results of ten parameters. It uses only
 * the optimizer's public API, so {@code benchmarks/run suggestion [LIB]} runs another build's {@code lib} folder in turn.
 */
public final class SuggestionBenchmark {
    private static final String MEASURE = "--measure";
    private static final int ROUNDS = 5;
    private static final int SEEDS = 4;
    private static final int FIRST = 180;
    private static final int TIMED = 60;

    private SuggestionBenchmark() {}

    public static void main(String[] args) throws IOException {
        if (List.of(args).contains(MEASURE)) {
            System.out.println(IntStream.range(0, SEEDS)
                    .mapToDouble(SuggestionBenchmark::millis)
                    .average()
                    .orElseThrow());
            return;
        }
        List<String> builds = Stream.concat(
                        Stream.of(System.getProperty("blocktune.root") + "/cli/target/lib"), Stream.of(args))
                .toList();
        double[][] millis = new double[builds.size()][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int build = 0; build < builds.size(); build++) {
                millis[build][round] = inNewJvm(builds.get(build));
            }
        }
        Arrays.stream(millis).forEach(Arrays::sort);
        System.out.println("| build | ms a suggestion | this build's time over its |\n|---|---|---|");
        for (int build = 0; build < builds.size(); build++) {
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.1f | %.2f |%n",
                    builds.get(build),
                    millis[build][ROUNDS / 2],
                    millis[0][ROUNDS / 2] / millis[build][ROUNDS / 2]);
        }
    }

    private static double inNewJvm(String lib) throws IOException {
        String classPath = lib + "/*:" + System.getProperty("blocktune.root") + "/benchmarks/target/classes";
        Process process = new ProcessBuilder(
                        "java", "-XX:+UseSerialGC", "-cp", classPath, SuggestionBenchmark.class.getName(), MEASURE)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        return Double.parseDouble(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
    }

    private static double millis(int seed) {
        Problem problem = ClassicProblems.hartmann("hartmann6-in-10", 10, 0);
        Optimizer optimizer = Optimizers.bayesian(problem.space(), Goal.MINIMIZE, seed);
        Consumer<Point> finish = point -> optimizer.tell(point, problem.loss().applyAsDouble(point));
        Stream.generate(optimizer::ask)
                .limit(FIRST)
                .map(Optional::orElseThrow)
                .toList()
                .forEach(finish);
        long began = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        for (int i = 0; i < TIMED; i++) {
            finish.accept(optimizer.ask().orElseThrow());
        }
        return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - began) / 1e6 / TIMED;
    }
}
