package org.blocktune.coordinator.core;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.Optimizer;
import org.blocktune.optimizer.space.Point;
import org.jspecify.annotations.Nullable;

/** Carries out the core's decisions for the optimizer. Used on one thread, which need not be the core's. */
public final class OptimizerDriver {
    private final Supplier<Optimizer> factory;
    private final LongSupplier nanos;
    private @Nullable Optimizer optimizer;
    private long spent;

    /** {@code factory} makes an optimizer that knows only its warm start; {@code nanos} is the clock that times its work. */
    public OptimizerDriver(Supplier<Optimizer> factory, LongSupplier nanos) {
        this.factory = factory;
        this.nanos = nanos;
    }

    /** Gives the answer, if the lesson is an {@link Decision.Ask}. */
    public Optional<Input.Suggested> execute(Decision.OptimizerCommand command) {
        long start = nanos.getAsLong();
        if (command instanceof Decision.Rebuild rebuild) {
            optimizer = rebuilt(rebuild);
        }
        Optimizer current = Objects.requireNonNull(optimizer, "the first lesson must be a Rebuild");
        if (command instanceof Decision.Running running) {
            current.start(running.point());
        } else if (command instanceof Decision.Tell tell) {
            tell(current, tell.trial());
        } else if (command instanceof Decision.Withdraw withdraw) {
            withdraw.points().forEach(current::withdraw);
        } else if (command instanceof Decision.Ask ask) {
            List<Point> points = current.ask(ask.count());
            double seconds = (spent + nanos.getAsLong() - start) / 1e9;
            spent = 0;
            return Optional.of(new Input.Suggested(points, current.state(), seconds));
        }
        spent += nanos.getAsLong() - start;
        return Optional.empty();
    }

    private Optimizer rebuilt(Decision.Rebuild rebuild) {
        Optimizer current = factory.get();
        rebuild.told().forEach(trial -> tell(current, trial));
        rebuild.running().forEach(current::start);
        if (rebuild.state() != null) {
            current.restore(rebuild.state());
        }
        return current;
    }

    private static void tell(Optimizer current, TrialRecord trial) {
        Point point = new Point(trial.params());
        double value = Objects.requireNonNullElse(trial.value(), Double.NaN);
        if (trial.state() == TrialState.PRUNED) {
            current.tellPruned(
                    point, trial.steps().get(trial.steps().size() - 1).step(), value);
        } else {
            current.tell(point, value);
        }
    }
}
