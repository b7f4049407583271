package org.blocktune.benchmarks.search;

import static org.blocktune.benchmarks.search.Problem.box;
import static org.blocktune.benchmarks.search.Problem.square;
import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.util.Arrays;
import java.util.List;
import org.blocktune.optimizer.space.Point;

/** Textbook test functions, and two that are shaped like a network's loss. The most peers have been run on these. */
public final class ClassicProblems {
    private static final double HARTMANN_MINIMUM = -3.32237;
    private static final double[] HARTMANN_ALPHA = {1, 1.2, 3, 3.2};
    private static final double[][] HARTMANN_A = {
        {10, 3, 17, 3.5, 1.7, 8}, {0.05, 10, 17, 0.1, 8, 14}, {3, 3.5, 1.7, 10, 17, 8}, {17, 8, 0.05, 10, 0.1, 14}
    };
    private static final double[][] HARTMANN_P = {
        {0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886},
        {0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991},
        {0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650},
        {0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381}
    };

    public static final Problem ACKLEY = Problem.ofVector("ackley8", 100, 0, ClassicProblems::ackley, box(8, -5, 10));

    static final Problem ROSENBROCK =
            Problem.ofVector("rosenbrock6", 100, 0, ClassicProblems::rosenbrock, box(6, -5, 10));

    static final Problem MIXED = Problem.of(
            "mixed",
            60,
            0,
            ClassicProblems::mixed,
            choice("solver", "adam", "rmsprop", "sgd"),
            choice("activation", "relu", "tanh", "gelu", "sigmoid"),
            real("rate", 1e-6, 1).logScale(),
            integer("batch", 8, 1024).logScale(),
            integer("layers", 1, 8),
            real("dropout", 0, 0.8));

    static final List<Problem> ALL = List.of(
            Problem.ofVector("branin", 40, 0.397887, ClassicProblems::branin, real("x0", -5, 10), real("x1", 0, 15)),
            hartmann("hartmann6", 6, 80),
            hartmann("hartmann6-noisy", 6, 80).withNoise(random -> 0.1 * random.nextGaussian()),
            hartmann("hartmann6-in-20", 20, 100),
            ACKLEY,
            ROSENBROCK,
            MIXED,
            Problem.of(
                    "cliff",
                    40,
                    0,
                    ClassicProblems::cliff,
                    real("rate", 1e-5, 10).logScale(),
                    real("momentum", 0, 0.99),
                    real("decay", 1e-7, 1e-1).logScale()));

    private ClassicProblems() {}

    /** Hartmann's function of the first six parameters. Any others have no effect. */
    public static Problem hartmann(String name, int dimensions, int trials) {
        return Problem.ofVector(name, trials, HARTMANN_MINIMUM, ClassicProblems::hartmann, box(dimensions, 0, 1));
    }

    private static double hartmann(double[] x) {
        double loss = 0;
        for (int i = 0; i < HARTMANN_ALPHA.length; i++) {
            double exponent = 0;
            for (int j = 0; j < 6; j++) {
                exponent += HARTMANN_A[i][j] * square(x[j] - HARTMANN_P[i][j]);
            }
            loss -= HARTMANN_ALPHA[i] * Math.exp(-exponent);
        }
        return loss;
    }

    private static double branin(double[] x) {
        double t = x[0] / Math.PI;
        return square(x[1] - 1.275 * t * t + 5 * t - 6) + (10 - 1.25 / Math.PI) * Math.cos(x[0]) + 10;
    }

    /** Its minimum is 0, at the origin, in any number of dimensions. */
    public static double ackley(double[] x) {
        double rootMeanSquare = Math.sqrt(Arrays.stream(x).map(Problem::square).sum() / x.length);
        double meanCosine = Arrays.stream(x).map(v -> Math.cos(2 * Math.PI * v)).sum() / x.length;
        return 20 * (1 - Math.exp(-rootMeanSquare / 5)) + Math.E - Math.exp(meanCosine);
    }

    private static double rosenbrock(double[] x) {
        double loss = 0;
        for (int i = 1; i < x.length; i++) {
            loss += 100 * square(x[i] - square(x[i - 1])) + square(1 - x[i - 1]);
        }
        return loss;
    }

    /** The solver with the lowest floor needs a rate far from the others'. */
    private static double mixed(Point point) {
        double doublings = Math.log(point.real("batch") / 48) / Math.log(2);
        double rate = Math.log10(point.real("rate")) - 0.15 * doublings;
        double solver = switch (point.text("solver")) {
            case "sgd" -> 0.4 * square(rate + 1.3);
            case "adam" -> 0.4 * square(rate + 3) + 0.08;
            default -> 0.4 * square(rate + 3.5) + 0.2;
        };
        double activation = switch (point.text("activation")) {
            case "gelu" -> 0;
            case "relu" -> 0.05;
            case "tanh" -> 0.3;
            default -> 0.9;
        };
        double layers = point.real("layers");
        return solver
                + activation
                + 0.03 * square(doublings)
                + Math.abs(layers - 6) / 20
                + 2 * square(point.real("dropout") - layers / 40);
    }

    /** Trials fail from 0.2 decades above the best effective rate. */
    private static double cliff(Point point) {
        double momentum = point.real("momentum");
        double excess = Math.log10(point.real("rate") / (1 - momentum)) + 1;
        return excess > 0.2
                ? Double.NaN
                : square(excess) + 3 * square(momentum - 0.85) + square(Math.log10(point.real("decay")) + 5) / 10;
    }
}
