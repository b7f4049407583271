package org.blocktune.benchmarks.search;

import static org.blocktune.benchmarks.search.Problem.box;
import static org.blocktune.benchmarks.search.Problem.square;
import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;

/** One problem for each difficulty that real searches meet. The optimizers' settings were chosen with these in view. */
final class TuningProblems {
    private static final List<String> LETTERS = List.of("a", "b", "c", "d", "e");

    static final List<Problem> ALL = List.of(
            Problem.of(
                    "conditional",
                    80,
                    0,
                    TuningProblems::conditional,
                    choice("model", "linear", "forest", "network"),
                    real("features", 0.05, 1),
                    real("penalty", 1e-6, 10).logScale().when("model", "linear"),
                    integer("depth", 2, 30).when("model", "forest"),
                    integer("leaf", 1, 100).logScale().when("model", "forest"),
                    integer("width", 16, 2048).logScale().when("model", "network"),
                    real("rate", 1e-5, 1).logScale().when("model", "network"),
                    choice("solver", "adam", "sgd").when("model", "network"),
                    real("momentum", 0, 0.99).when("solver", "sgd")),
            Problem.ofVector(
                    "integers",
                    60,
                    0,
                    TuningProblems::integers,
                    IntStream.range(0, 8).mapToObj(i -> integer("n" + i, 0, 24)).toArray(Parameter[]::new)),
            Problem.ofVector("wide50", 100, 0, TuningProblems::wide, box(50, 0, 1)),
            Problem.ofVector("heavy-tails", 80, 0, TuningProblems::funnel, box(5, 0, 1))
                    .withNoise(TuningProblems::student),
            Problem.ofVector("plateaus", 60, 0, TuningProblems::plateaus, box(5, 0, 1)),
            Problem.ofVector("styblinski5", 80, 5 * -39.166166, TuningProblems::styblinski, box(5, -5, 5)),
            Problem.ofVector("edge", 60, 0, TuningProblems::edge, box(7, 0, 1)),
            Problem.of(
                    "choices",
                    80,
                    0,
                    TuningProblems::choices,
                    Stream.concat(
                                    IntStream.range(0, 6).mapToObj(i -> choice("c" + i, LETTERS)),
                                    Arrays.stream(box(2, 0, 1)))
                            .toArray(Parameter[]::new)));

    private TuningProblems() {}

    /** The model with the lowest floor has the most to tune, and is the worst when untuned. */
    private static double conditional(Point point) {
        double features = 0.3 * square(point.real("features") - 0.7);
        return features
                + switch (point.text("model")) {
                    case "linear" -> 0.2 + 0.01 * square(Math.log10(point.real("penalty")) + 3);
                    case "forest" ->
                        0.09
                                + 0.05 * square(Math.log(point.real("depth") / 14))
                                + 0.02 * square(Math.log(point.real("leaf") / 3));
                    default -> {
                        double rate = Math.log10(point.real("rate"));
                        double solver = point.has("momentum")
                                ? 0.1 * square(rate - Math.log10(1 - point.real("momentum")) + 0.7)
                                        + 0.1 * square(point.real("momentum") - 0.9)
                                : 0.1 * square(rate + 3.2) + 0.02;
                        yield Math.tanh(solver + 0.02 * square(Math.log(point.real("width") / 400)));
                    }
                };
    }

    /** Each number is tied to the one before it. */
    private static double integers(double[] n) {
        double[] best = {4, 19, 7, 15, 22, 2, 10, 17};
        double loss = 0;
        for (int i = 0; i < n.length; i++) {
            double before = i == 0 ? 0 : n[i - 1] - best[i - 1];
            loss += Math.pow(Math.abs(n[i] - best[i] + 0.6 * before), 1.5) / (10 + 10 * i);
        }
        return loss;
    }

    /** A few parameters matter much, and the rest less and less. The important ones are scattered, and interact. */
    private static double wide(double[] x) {
        double loss = 0;
        double before = 0;
        for (int rank = 0; rank < x.length; rank++) {
            double miss = x[(17 * rank + 5) % x.length] - (0.1 + 0.8 * (0.618034 * (rank + 3) % 1));
            loss += 10 * Math.pow(0.7, rank) * square(miss + 0.5 * before);
            before = miss;
        }
        return loss;
    }

    private static double funnel(double[] x) {
        double[] miss = {x[0] - 0.2, x[1] - 0.75, x[2] - 0.4, x[3] - 0.85, x[4] - 0.3};
        return Math.log1p(12 * square(miss[0] + miss[1])
                + 6 * square(miss[0] - miss[1])
                + 8 * square(miss[2])
                + 4 * square(miss[3] - miss[2])
                + square(miss[4]));
    }

    /** Student's t with two degrees of freedom, whose variance is infinite. */
    private static double student(Random random) {
        double u = random.nextDouble();
        return 0.04 * (2 * u - 1) / Math.sqrt(2 * u * (1 - u));
    }

    /** An error rate in steps, which stays at chance over two thirds of the space. */
    private static double plateaus(double[] x) {
        double distance = Math.sqrt(3 * square(x[0] - 0.25)
                + 2 * square(x[1] - 0.7)
                + 2 * square(x[2] - x[0] - 0.1)
                + square(x[3] - 0.8)
                + 0.3 * square(x[4] - 0.15));
        return Math.min(0.9, Math.floor(25 * distance) / 25);
    }

    private static double styblinski(double[] x) {
        return Arrays.stream(x)
                        .map(v -> square(square(v)) - 16 * square(v) + 5 * v)
                        .sum()
                / 2;
    }

    /** Three parameters are best at a bound, as a model's size often is, and the rest lie in a slanted valley. */
    private static double edge(double[] x) {
        double a = x[3] - 0.15 - 0.5 * (1 - x[0]);
        double b = x[4] - 0.9;
        double c = x[5] - 0.35 + 0.4 * x[2];
        double d = x[6] - 0.7;
        return square(1.5 - x[0])
                - 0.25
                + 0.3 * (1 - x[1])
                + 0.5 * x[2]
                + 10 * square(a + b + c + d)
                + 4 * square(a - b + c - d)
                + square(a + b - c - d)
                + 0.5 * square(a - b - c + d);
    }

    /** Each choice has a cost alone and with the next one, and the first two move the best reals. */
    private static double choices(Point point) {
        int[] off = IntStream.range(0, 6)
                .map(i -> (LETTERS.indexOf(point.text("c" + i)) * 2 + i * i + 2) % 5)
                .toArray();
        double loss =
                2 * square(point.real("x0") - 0.2 - 0.15 * off[0]) + square(point.real("x1") - 0.8 + 0.1 * off[1]);
        for (int i = 0; i < off.length; i++) {
            loss += 0.15 * off[i] / (1 + 0.5 * i) + 0.03 * ((off[i] + 2 * off[(i + 1) % 6]) % 3);
        }
        return loss;
    }
}
