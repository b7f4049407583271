package org.example;

import java.util.Comparator;
import org.blocktune.optimizer.Evaluation;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Objectives;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.ParetoFront;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** Trades a made-up network's error against its size, with a time of at most 20. */
public final class TradeOff {
    private TradeOff() {}

    private record Result(Point point, double error, double size) {}

    public static void main(String[] args) {
        Space space = Space.of(Parameter.integer("width", 8, 512).logScale(), Parameter.integer("layers", 1, 8));
        Objectives objectives = Objectives.of(Goal.MINIMIZE, Goal.MINIMIZE).withConstraints(1);
        Optimizer optimizer = Optimizers.bayesian(space, objectives, 42);
        ParetoFront<Result> front = new ParetoFront<>();
        for (int trial = 0; trial < 30; trial++) {
            Point point = optimizer.ask().orElseThrow();
            double width = point.real("width");
            double layers = point.real("layers");
            double error = 1 / Math.sqrt(width) + 0.2 / layers;
            double size = layers * width * width;
            double time = layers * (2 + width / 50);
            Evaluation result = Evaluation.of(error, size).withConstraints(time - 20);
            optimizer.tell(point, result);
            if (result.isFeasible()) {
                front.add(new Result(point, error, size), result.values());
            }
        }
        front.items().stream()
                .sorted(Comparator.comparingDouble(Result::size))
                .forEach(best -> System.out.printf(
                        "error %.3f, size %.0f at %s%n", best.error(), best.size(), best.point().values()));
    }
}
