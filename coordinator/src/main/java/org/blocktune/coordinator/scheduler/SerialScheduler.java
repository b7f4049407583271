package org.blocktune.coordinator.scheduler;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.Optimizer;

/** The scheduler of a sweep, for a caller that runs the trials itself. The optimizer works on the caller's thread, and nothing is stored. */
public final class SerialScheduler {
    private static final Scheduler.Place NOWHERE = new Scheduler.Place(0, List.of(), List.of(), List.of());

    private final StepContext context = new StepContext(new SweepState(), 0);
    private final Map<Integer, ScheduledTrial> running = new HashMap<>();
    private final Scheduler scheduler;
    private final OptimizerDriver driver;

    public SerialScheduler(SweepSettings settings, Supplier<Optimizer> optimizer, List<WarmStartResult> warmStart) {
        context.journal(new Event.Launched(0, settings, null, warmStart));
        scheduler = new Scheduler(context, Prefetch.OFF, null);
        driver = new OptimizerDriver(optimizer, warmStart, () -> 0);
        endStep();
    }

    /** Starts the next trial; empty once the budget or the space has run out. Ids count from 0. */
    public Optional<Attempt> ask() {
        while (scheduler.hasWork()) {
            ScheduledTrial trial = scheduler.start(NOWHERE, id -> true);
            if (trial != null) {
                running.put(trial.id(), trial);
                endStep();
                return Optional.of(trial.attempt());
            }
            scheduler.order(1, 1);
            endStep();
        }
        return Optional.empty();
    }

    /** How many trials have been started. */
    public int asked() {
        return context.state().trials().size();
    }

    /** Gives a trial's result, which is a failure if it is not finite. Says whether that trial was running. */
    public boolean tell(int id, double value) {
        ScheduledTrial trial = running.remove(id);
        if (trial != null) {
            scheduler.finish(trial, Outcome.of(value, Map.of(), null), 0);
            endStep();
        }
        return trial != null;
    }

    private void endStep() {
        scheduler.updateOptimizer();
        context.takeCommands().forEach(command -> driver.execute(command).ifPresent(scheduler::receive));
        context.takeEvents();
        context.takeNotices();
        context.beginStep(0);
    }
}
