package org.blocktune.benchmarks.objectives;

import static org.blocktune.optimizer.space.Parameter.real;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.math3.stat.StatUtils;
import org.blocktune.benchmarks.search.ClassicProblems;
import org.blocktune.benchmarks.search.FrontProblem;
import org.blocktune.benchmarks.search.Problem;
import org.blocktune.optimizer.Evaluation;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** Published problems with one loss, and constraints on results. A regret of 1 is the median feasible point's. */
final class ConstrainedProblems {
    private static final int TRIALS = 60;
    private static final int SAMPLE = 1 << 15;

    private ConstrainedProblems() {}

    static List<FrontProblem> all() {
        Problem hartmann = ClassicProblems.hartmann("hartmann6", 6, TRIALS);
        return List.of(
                problem("gramacy", FrontFormulas.unitBox(2), 0.599788, ConstrainedProblems::gramacy),
                problem(
                        "gardner",
                        Space.of(real("x", 0, 6), real("y", 0, 6)),
                        Math.asin(0.95) - 1,
                        ConstrainedProblems::gardner),
                // Letham et al. 2019: inside the unit ball.
                problem(
                        "hartmann6-ball",
                        hartmann.space(),
                        hartmann.optimum(),
                        point -> Evaluation.of(hartmann.loss().applyAsDouble(point))
                                .withConstraints(Math.sqrt(StatUtils.sumSq(FrontFormulas.vector(point))) - 1)),
                problem(
                        "spring",
                        Space.of(real("wire", 0.05, 2), real("coil", 0.25, 1.3), real("turns", 2, 15)),
                        0.0126652,
                        ConstrainedProblems::spring));
    }

    private static FrontProblem problem(
            String name, Space space, double optimum, Function<Point, Evaluation> evaluate) {
        List<Evaluation> sample =
                Optimizers.sobol(space, 0).ask(SAMPLE).stream().map(evaluate).toList();
        double[] feasible = sample.stream()
                .filter(Evaluation::isFeasible)
                .mapToDouble(result -> result.values()[0])
                .toArray();
        Arrays.sort(feasible);
        double median = feasible[feasible.length / 2];
        System.out.printf("%s: %.1f%% of the space is feasible%n", name, 100.0 * feasible.length / SAMPLE);
        int constraints = sample.get(0).constraints().length;
        return new FrontProblem(name, space, constraints, evaluate, new double[] {median}, median - optimum, TRIALS);
    }

    /** The toy problem of Gramacy et al. 2016, which has two local optima besides its best. */
    private static Evaluation gramacy(Point point) {
        double x = point.real("x0");
        double y = point.real("x1");
        return Evaluation.of(x + y)
                .withConstraints(1.5 - x - 2 * y - 0.5 * Math.sin(2 * Math.PI * (x * x - 2 * y)), x * x + y * y - 1.5);
    }

    /** The second simulation of Gardner et al. 2014, where two small islands are feasible. */
    private static Evaluation gardner(Point point) {
        double x = point.real("x");
        double y = point.real("y");
        return Evaluation.of(Math.sin(x) + y).withConstraints(Math.sin(x) * Math.sin(y) + 0.95);
    }

    /** The weight of a spring, under limits on deflection, stress, surge frequency and diameter (Arora 1989; Coello 2000). */
    private static Evaluation spring(Point point) {
        double wire = point.real("wire");
        double coil = point.real("coil");
        double turns = point.real("turns");
        return Evaluation.of((turns + 2) * coil * wire * wire)
                .withConstraints(
                        1 - Math.pow(coil, 3) * turns / (71_785 * Math.pow(wire, 4)),
                        (4 * coil * coil - wire * coil) / (12_566 * (coil - wire) * Math.pow(wire, 3))
                                + 1 / (5108 * wire * wire)
                                - 1,
                        1 - 140.45 * wire / (coil * coil * turns),
                        (wire + coil) / 1.5 - 1);
    }
}
