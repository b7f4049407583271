package org.blocktune.benchmarks.search;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.blocktune.coordinator.scheduler.SerialScheduler;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.expression.SpaceRules;
import org.blocktune.model.sweep.FavouredTrial;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.Optimizers;
import org.blocktune.optimizer.Pruner;
import org.blocktune.optimizer.Pruners;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/** One search, ours or a peer's. A peer may suggest a point twice, so results are told by id. */
public interface Searcher {
    List<String> OURS = List.of("bayesian", "genetic", "sobol", "random");

    record NumberedPoint(long id, Point point) {}

    NumberedPoint ask();

    void tell(NumberedPoint suggestion, double value);

    /** The same, at the trial's last step. */
    default void tell(NumberedPoint suggestion, int step, double value) {
        tell(suggestion, value);
    }

    /** Gives a value on the way, and says whether that prunes the trial, which is then not told. */
    boolean report(NumberedPoint suggestion, int step, double value);

    /** The tried point that it recommends; empty for a searcher that goes by the best value. */
    default Optional<Point> best() {
        return Optional.empty();
    }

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

    /**
     * The same optimizer, behind the scheduler that a sweep and {@code ask-tell} use. Its name may end in {@code +auto},
     * {@code +asha}, {@code +scouts} for that with 20 scouts, or {@code +median}.
     */
    static Searcher ours(String name, Space space, long seed) {
        return ours(name, space, seed, List.of());
    }

    /** The same, with points that run before any suggestion. */
    static Searcher ours(String name, Space space, long seed, List<Point> first) {
        String search = name.replaceFirst("\\+.*", "");
        Supplier<Pruner> pruner = switch (name.substring(search.length())) {
            case "" -> null;
            case "+auto" -> () -> Pruners.auto(Goal.MINIMIZE, space, Integer.MAX_VALUE, 0);
            case "+asha" -> () -> Pruners.asha(Goal.MINIMIZE, 1, 3);
            case "+scouts" -> () -> Pruners.asha(Goal.MINIMIZE, 1, 3, trial -> trial < 20);
            case "+median" -> () -> Pruners.median(Goal.MINIMIZE, 1, Pruners.DEFAULT_MIN_TRIALS);
            default -> throw new IllegalArgumentException(name + " should end in +auto, +asha, +scouts or +median");
        };
        SerialScheduler scheduler = new SerialScheduler(
                SweepSettings.of(search, "loss", Goal.MINIMIZE, space, seed, null)
                        .with(SpaceRules.NONE, first),
                () -> optimizer(search, space, seed),
                pruner,
                List.of());
        return new Searcher() {
            @Override
            public NumberedPoint ask() {
                Attempt trial = scheduler.ask().orElseThrow();
                return new NumberedPoint(trial.trial(), new Point(trial.params()));
            }

            @Override
            public Optional<Point> best() {
                return FavouredTrial.orBest(scheduler.state().snapshot().history())
                        .map(TrialRecord::point);
            }

            @Override
            public boolean report(NumberedPoint suggestion, int step, double value) {
                return scheduler.report((int) suggestion.id(), step, value);
            }

            @Override
            public void tell(NumberedPoint suggestion, double value) {
                scheduler.tell((int) suggestion.id(), value);
            }

            @Override
            public void tell(NumberedPoint suggestion, int step, double value) {
                scheduler.tell((int) suggestion.id(), value, (double) step, Map.of());
            }
        };
    }
}
