package org.blocktune.optimizer;

import static org.blocktune.optimizer.space.Parameter.choice;
import static org.blocktune.optimizer.space.Parameter.integer;
import static org.blocktune.optimizer.space.Parameter.real;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** Spaces, losses and a driver that the optimizers' tests share. */
final class SearchFixtures {
    /** Every kind of parameter, with a nested condition that is declared before its parents. */
    static final Space MIXED = Space.of(
            choice("nesterov", true, false).when("momentum", 0.5, 0.9),
            real("lr", 1e-4, 0.2).logScale(),
            real("dropout", 0, 0.5),
            integer("width", 1, 1000).logScale(),
            integer("layers", 2, 12).withStep(2),
            choice("solver", "adam", "sgd", 3L),
            real("momentum", 0.1, 0.9).withStep(0.2).when("solver", "sgd"));

    static final Objectives TRADE = Objectives.of(Goal.MINIMIZE, Goal.MAXIMIZE).withConstraints(1);

    private SearchFixtures() {}

    /** A result of {@link #TRADE} in {@link #MIXED}. */
    static Evaluation mixedTrade(Point point) {
        return Evaluation.of(mixedLoss(point), -point.real("width")).withConstraints(point.real("layers") - 8);
    }

    /** A result of {@link #TRADE} in a box. Its front is where x1 is 0.3, and x0 is at least 0.2. */
    static Evaluation boxTrade(Point point) {
        double x0 = point.real("x0");
        return Evaluation.of(x0, Math.sqrt(x0) - 4 * Math.pow(point.real("x1") - 0.3, 2))
                .withConstraints(0.2 - x0);
    }

    static double mixedLoss(Point point) {
        return Math.pow(Math.log10(point.real("lr")) + 2, 2)
                + point.real("dropout")
                + Math.abs(Math.log(point.real("width") / 50))
                + Math.abs(point.real("layers") - 6) / 10
                + (point.has("nesterov") ? 0 : 0.3);
    }

    static Space box(int dimensions) {
        return Space.of(IntStream.range(0, dimensions)
                .mapToObj(i -> real("x" + i, 0, 1))
                .toList());
    }

    /** A bowl whose bottom, 0, is at 0.3 in every parameter. */
    static double bowl(Point point) {
        return point.values().keySet().stream()
                .mapToDouble(name -> Math.pow(point.real(name) - 0.3, 2))
                .sum();
    }

    /** Runs trials, {@code blocks} at once, until the budget or the space is used up, and gives their points. */
    static List<Point> run(Optimizer optimizer, int blocks, int trials, ToDoubleFunction<Point> value) {
        return evaluate(optimizer, blocks, trials, point -> Evaluation.of(value.applyAsDouble(point)));
    }

    /** The same, for several objectives or constraints on results. */
    static List<Point> evaluate(Optimizer optimizer, int blocks, int trials, Function<Point, Evaluation> result) {
        List<Point> points = new ArrayList<>(optimizer.ask(Math.min(blocks, trials)));
        Deque<Point> running = new ArrayDeque<>(points);
        while (!running.isEmpty()) {
            Point done = running.remove();
            optimizer.tell(done, result.apply(done));
            List<Point> next = optimizer.ask(points.size() < trials ? 1 : 0);
            points.addAll(next);
            running.addAll(next);
        }
        return points;
    }

    static double best(List<Point> points, ToDoubleFunction<Point> loss) {
        return points.stream().mapToDouble(loss).filter(Double::isFinite).min().orElseThrow();
    }
}
