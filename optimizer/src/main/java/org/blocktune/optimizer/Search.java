package org.blocktune.optimizer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.blocktune.optimizer.search.Cube;
import org.blocktune.optimizer.search.Observation.Kind;
import org.blocktune.optimizer.search.Observations;
import org.blocktune.optimizer.search.Strategy;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** Every optimizer: a ledger of trials, and a strategy that chooses from it. */
final class Search implements Optimizer {
    private static final String SPACE = "space";

    private final String type;
    private final Goal goal;
    private final Observations ledger;
    private final Strategy strategy;

    /** Tells a state that was fitted to other ranges. */
    private final List<Double> fingerprint;

    Search(String type, Space space, Goal goal, long seed, Function<Observations, Strategy> strategy) {
        this.type = type;
        this.goal = goal;
        this.ledger = new Observations(new Cube(space), seed);
        this.strategy = strategy.apply(ledger);
        this.fingerprint = List.of((double) space.toString().hashCode());
    }

    @Override
    public List<Point> ask(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("cannot ask for " + count + " points");
        }
        List<Point> points = new ArrayList<>();
        while (points.size() < count) {
            Optional<Point> next = strategy.next(ledger.random(ledger.taken()));
            if (next.isEmpty()) {
                break;
            }
            ledger.start(next.get());
            points.add(next.get());
        }
        return points;
    }

    @Override
    public void start(Point point) {
        ledger.start(point);
    }

    @Override
    public void withdraw(Point point) {
        ledger.withdraw(point);
    }

    @Override
    public void tell(Point point, double value) {
        ledger.add(point, kindOf(value), goal.loss(value), 0, false);
    }

    @Override
    public void tellPruned(Point point, double step, double value) {
        // A value that is not finite ranks last, however far the trial came.
        boolean ranked = Double.isFinite(step) && Double.isFinite(value);
        ledger.add(point, Kind.PRUNED, goal.loss(value), ranked ? step : -Double.MAX_VALUE, false);
    }

    @Override
    public void observe(Point point, double value) {
        ledger.add(point, kindOf(value), goal.loss(value), 0, true);
    }

    private static Kind kindOf(double value) {
        return Double.isFinite(value) ? Kind.COMPLETE : Kind.FAILED;
    }

    @Override
    public OptimizerState state() {
        Map<String, List<Double>> numbers = new HashMap<>(strategy.state());
        if (!numbers.isEmpty()) {
            numbers.put(SPACE, fingerprint);
        }
        return new OptimizerState(type, numbers);
    }

    @Override
    public void restore(OptimizerState state) {
        if (state.type().equals(type) && fingerprint.equals(state.numbers().get(SPACE))) {
            strategy.restore(state.numbers());
        }
    }
}
