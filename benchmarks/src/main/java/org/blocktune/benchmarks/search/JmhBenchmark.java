package org.blocktune.benchmarks.search;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.gp.HyperparameterFit;
import org.blocktune.optimizer.gp.Hyperparameters;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.search.UnitCube;
import org.blocktune.optimizer.space.Point;
import org.openjdk.jmh.Main;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The Bayesian search's three costs, with 200 results of ten parameters. Arguments go to JMH. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class JmhBenchmark {
    private final Problem problem = ClassicProblems.hartmann("hartmann6-in-10", 10, 200);
    private final UnitCube cube = new UnitCube(problem.space());
    private final List<Point> points = Optimizers.sobol(problem.space(), 0).ask(problem.trials());
    private final List<double[]> coordinates = points.stream().map(cube::encode).toList();
    private final Inputs inputs = new Inputs(cube.unordered(), coordinates);
    private final double[] values = points.stream().mapToDouble(problem.loss()).toArray();
    private final Hyperparameters initial = Hyperparameters.initial(cube.unordered());
    private final Optimizer optimizer = Optimizers.bayesian(problem.space(), Goal.MINIMIZE, 0);

    public JmhBenchmark() {
        points.forEach(point -> optimizer.tell(point, problem.loss().applyAsDouble(point)));
    }

    public static void main(String[] args) throws IOException {
        Main.main(Stream.concat(Stream.of("-foe", "true"), Stream.of(args)).toArray(String[]::new));
    }

    /** 200 × 200 covariances. */
    @Benchmark
    public double[] kernel() {
        return initial.kernel().cross(inputs, coordinates);
    }

    /** The hyperparameters, from their prior. */
    @Benchmark
    public Hyperparameters fit() {
        return new HyperparameterFit(inputs, values).from(initial);
    }

    /** One suggestion from a model that is already fitted. */
    @Benchmark
    public Point acquisition() {
        Point point = optimizer.ask().orElseThrow();
        optimizer.withdraw(point);
        return point;
    }
}
