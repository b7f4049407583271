package org.blocktune.benchmarks.objectives;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.blocktune.benchmarks.search.FrontProblem;
import org.blocktune.optimizer.Evaluation;
import org.blocktune.optimizer.Hypervolume;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** The problems of Zitzler, Deb and Thiele (2000), and of Deb, Thiele, Laumanns and Zitzler (2002), at their published sizes. */
final class FrontFormulas {
    private static final int TRIALS = 2000;
    private static final int ZDT_PARAMETERS = 30;
    private static final int FRONT_POINTS = 20_000;

    /** The reference point lies at this multiple of the front's extent. */
    private static final double REFERENCE = 1.1;

    /** In ZDT's second loss it is about a random point's instead, so that a search that is far from the front still has a volume. */
    private static final double ZDT_REFERENCE = 4;

    private FrontFormulas() {}

    static List<FrontProblem> all() {
        return List.of(
                zdt("zdt1", (f, g) -> g * (1 - Math.sqrt(f / g))),
                zdt("zdt3", (f, g) -> g * (1 - Math.sqrt(f / g)) - f * Math.sin(10 * Math.PI * f)),
                dtlz2(3, 12),
                dtlz2(4, 13));
    }

    /** The second loss is a function of the first and of g, which is 1 on the front. */
    private static FrontProblem zdt(String name, DoubleBinaryOperator second) {
        double[] reference = {REFERENCE, ZDT_REFERENCE};
        List<double[]> front = IntStream.rangeClosed(0, FRONT_POINTS)
                .mapToDouble(i -> (double) i / FRONT_POINTS)
                .mapToObj(f -> new double[] {f, second.applyAsDouble(f, 1)})
                .toList();
        return new FrontProblem(
                name,
                unitBox(ZDT_PARAMETERS),
                0,
                point -> {
                    double[] x = vector(point);
                    double g = 1 + 9 * Arrays.stream(x).skip(1).average().orElseThrow();
                    return Evaluation.of(x[0], second.applyAsDouble(x[0], g));
                },
                reference,
                Hypervolume.of(front, reference),
                TRIALS);
    }

    /** The front is the unit sphere. */
    static FrontProblem dtlz2(int objectives, int parameters) {
        double[] reference = new double[objectives];
        Arrays.fill(reference, REFERENCE);
        double[] ballOrthants = {1, Math.PI / 4, Math.PI / 6, Math.PI * Math.PI / 32};
        return new FrontProblem(
                "dtlz2-" + objectives,
                unitBox(parameters),
                0,
                point -> Evaluation.of(sphere(vector(point), objectives)),
                reference,
                Math.pow(REFERENCE, objectives) - ballOrthants[objectives - 1],
                TRIALS);
    }

    private static double[] sphere(double[] x, int objectives) {
        double radius = 1
                + Arrays.stream(x)
                        .skip(objectives - 1)
                        .map(unit -> (unit - 0.5) * (unit - 0.5))
                        .sum();
        double[] losses = new double[objectives];
        for (int j = 0; j < objectives - 1; j++) {
            losses[objectives - 1 - j] = radius * Math.sin(x[j] * Math.PI / 2);
            radius *= Math.cos(x[j] * Math.PI / 2);
        }
        losses[0] = radius;
        return losses;
    }

    static Space unitBox(int parameters) {
        return Space.of(IntStream.range(0, parameters)
                .mapToObj(i -> Parameter.real("x" + i, 0, 1))
                .toList());
    }

    static double[] vector(Point point) {
        return IntStream.range(0, point.values().size())
                .mapToDouble(i -> point.real("x" + i))
                .toArray();
    }
}
