package org.blocktune.benchmarks.search;

import java.util.List;
import org.blocktune.coordinator.scheduler.SerialScheduler;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.expression.SpaceRules;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** One search, ours or a peer's. A peer may suggest a point twice, so results are told by id. */
interface Searcher {
    List<String> OURS = List.of("bayesian", "genetic", "sobol", "random");

    record NumberedPoint(long id, Point point) {}

    NumberedPoint ask();

    void tell(NumberedPoint suggestion, double value);

    /** One of {@link #OURS}, at its defaults. */
    static Optimizer optimizer(String name, Space space, long seed) {
        return switch (name) {
            case "bayesian" -> Optimizers.bayesian(space, Goal.MINIMIZE, seed);
            case "genetic" -> Optimizers.genetic(space, Goal.MINIMIZE, seed, Optimizers.DEFAULT_POPULATION);
            case "sobol" -> Optimizers.sobol(space, seed);
            case "random" -> Optimizers.random(space, seed);
            default -> throw new IllegalArgumentException("no optimizer is called " + name + "; there are " + OURS);
        };
    }

    /** The same optimizer, behind the scheduler that a sweep and {@code ask-tell} use. */
    static Searcher ours(String name, Space space, long seed) {
        return ours(name, space, seed, List.of());
    }

    /** The same, with points that run before any suggestion. */
    static Searcher ours(String name, Space space, long seed, List<Point> first) {
        SerialScheduler scheduler = new SerialScheduler(
                SweepSettings.of(name, "loss", Goal.MINIMIZE, space, seed, null).with(SpaceRules.NONE, first),
                () -> optimizer(name, space, seed),
                List.of());
        return new Searcher() {
            @Override
            public NumberedPoint ask() {
                Attempt trial = scheduler.ask().orElseThrow();
                return new NumberedPoint(trial.trial(), new Point(trial.params()));
            }

            @Override
            public void tell(NumberedPoint suggestion, double value) {
                scheduler.tell((int) suggestion.id(), value);
            }
        };
    }
}
