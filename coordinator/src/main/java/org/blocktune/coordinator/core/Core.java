package org.blocktune.coordinator.core;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.space.Point;
import org.blocktune.transport.message.Message;
import org.jspecify.annotations.Nullable;

/** One launch of a sweep. Call {@link #step} with whatever has happened, and at least every 100 ms, until it ends. */
public final class Core {
    private static final long SAVE_STEPS_EVERY = 2000;
    private static final long CLOCK_EVERY = 30_000;

    private final CoreSettings settings;
    private final SweepState sweepState;
    private final StepContext context;
    private final BlockRegistry registry;
    private final RetryQueue retries;
    private final SuggestionQueue suggestions;
    private final FailureAttribution attribution;
    private final DeadlineEstimator estimator;
    private final Comparability comparability;
    private final Attempts attempts;

    private boolean draining;
    private @Nullable StopReason halt;
    private double unclockedSeconds;
    private long stepsSaved;
    private long clocked;

    /** Goes on from {@code sweepState}, which it changes from now on. The first step returns the launch's own decisions too. */
    public Core(CoreSettings settings, SweepState sweepState, long now) {
        this.settings = settings;
        this.sweepState = sweepState;
        stepsSaved = now;
        clocked = now;
        context = new StepContext(sweepState);
        context.open(now);
        context.journal(new Event.Launched(
                now, settings.definition(), settings.blocks().size(), settings.loaded(), settings.evidence()));
        registry = new BlockRegistry(settings.blocks(), settings.heartbeatTimeout(), now);
        retries = new RetryQueue(context);
        suggestions = new SuggestionQueue(context, settings);
        attribution = new FailureAttribution(context, registry.blocks(), retries);
        estimator = new DeadlineEstimator(context, settings);
        comparability = new Comparability(sweepState);
        attempts = new Attempts(context, settings, retries, attribution, estimator, comparability);
        CrashRecovery recovery = new CrashRecovery(sweepState);
        recovery.repeatedCrashes().forEach(context::warn);
        attribution.reopen(recovery.unexplainedFailures());
        sweepState.trials().stream()
                .filter(trial -> trial.state() == TrialState.INTERRUPTED)
                .forEach(trial -> retries.addAfterLooking(trial.id()));
        rebuildOptimizer();
    }

    public List<Decision> step(List<Input> inputs, long now) {
        context.open(now);
        inputs.forEach(this::accept);
        if (attempts.hasAmbiguousOutput()) {
            halt = StopReason.AMBIGUOUS_OUTPUT;
        } else if (halt == null && now >= settings.deadline()) {
            halt = StopReason.TIME_LIMIT;
        }
        if (halt != null) {
            String why = halt == StopReason.TIME_LIMIT ? "the time limit came" : TrialRecord.JOB_STOPPED;
            registry.blocks().forEach(block -> attempts.takeBack(block, Event.Cause.STOPPED, why));
        } else {
            registry.check(now, this::healthChanged);
            keepTime();
        }
        if (attribution.review()) {
            rebuildOptimizer();
        }
        if (halt == null) {
            dispatch();
        }
        if (attempts.running() == 0 && !retries.isLooking()) {
            reasonToStop().ifPresent(this::end);
        }
        return context.close();
    }

    public int running() {
        return attempts.running();
    }

    private void accept(Input input) {
        if (input instanceof Input.Received received) {
            BlockState block = registry.hear(received.from(), context.now());
            if (received.message() instanceof Message.Leaving) {
                registry.leave(received.from(), context.now());
            } else if (block != null) {
                attempts.receive(block, received.message());
            }
        } else if (input instanceof Input.Suggested suggested) {
            unclockedSeconds += suggested.seconds();
            suggestions.receive(suggested);
        } else if (input instanceof Input.Found found) {
            attempts.found(found);
            dropIfOutsideSpace(sweepState.trial(found.trial()));

        } else if (input instanceof Input.Drain && !draining) {
            draining = true;
            context.warn("got SIGUSR1, so no new trial starts; waiting for the " + attempts.running() + " running.");
        } else if (input instanceof Input.Halt && halt == null) {
            halt = StopReason.INTERRUPTED;
        }
    }

    private void dropIfOutsideSpace(TrialRecord trial) {
        if (!settings.fits().test(new Point(trial.params())) && retries.remove(trial.id())) {
            context.decide(new Decision.Withdraw(List.of(new Point(trial.params()))));
            context.warn("interrupted trial " + trial.id()
                    + " lies outside the space as it is now, so it does not run again.");
        }
    }

    private void healthChanged(BlockState block, BlockState.Health before, int rank) {
        boolean wasLost = before.compareTo(BlockState.Health.LOST) >= 0;
        boolean isLost = block.health.compareTo(BlockState.Health.LOST) >= 0;
        if (isLost && !wasLost) {
            boolean left = registry.hasLeft(rank);
            String why = "rank " + rank + " of " + block.name()
                    + (left
                            ? " was told to exit"
                            : " sent no heartbeat for " + settings.heartbeatTimeout() / 1e3 + " s");
            context.warn(why + ", so the block is retired"
                    + (block.run != null && block.run.attached
                            ? ", and trial " + block.run.trial + " is taken back."
                            : "."));
            attempts.takeBack(block, left ? Event.Cause.STOPPED : Event.Cause.RANK_LOST, why);
        } else if (wasLost && !isLost) {
            block.expectBack(context.now());
            if (block.run != null) {
                block.run.awaited = true;
            }
            context.warn(block.name() + " is heard again, and comes back into use.");
        }
    }

    private void keepTime() {
        boolean save = context.now() - stepsSaved >= SAVE_STEPS_EVERY;
        stepsSaved = save ? context.now() : stepsSaved;
        registry.blocks().forEach(block -> attempts.keepTime(block, save));
        if (context.now() - clocked >= CLOCK_EVERY) {
            clock();
        }
    }

    private void clock() {
        context.journal(new Event.Clocked(context.now(), unclockedSeconds));
        unclockedSeconds = 0;
        clocked = context.now();
    }

    private void dispatch() {
        int waiting = 0;
        if (!draining
                && !retries.isLooking()
                && !targetMet()
                && !attribution.isHopeless(false)
                && !comparability.areIdentical()) {
            for (BlockState block : registry.blocks()) {
                if (block.available(context.now())
                        && estimator.hasTimeFor(block)
                        && !attribution.awaitsVerdict(block)
                        && !give(block)
                        && waiting < room()) {
                    waiting++;
                }
            }
            suggestions.order(waiting, room());
        }
        estimator.watch(suggestions.isExhausted() ? 0 : waiting, attempts.running());
    }

    /** Starts a waiting trial or a new one on the block, if there is one. */
    private boolean give(BlockState block) {
        if (sweepState.finished() + attempts.running() >= settings.budget()) {
            return false;
        }
        RetryQueue.Entry again = retries.take(entry -> attribution.mayRun(entry, block) && !isAwaited(entry.trial()));
        if (again != null) {
            attempts.start(block, again.trial(), sweepState.trial(again.trial()).params(), null, again.suspect());
            return true;
        }
        SuggestionQueue.Ready next = room() > 0 ? suggestions.take() : null;
        if (next != null) {
            attempts.start(block, sweepState.trials().size(), next.point().values(), next.state(), null);
        }
        return next != null;
    }

    private boolean isAwaited(int trial) {
        return registry.blocks().stream()
                .anyMatch(block -> block.run != null && block.run.awaited && block.run.trial == trial);
    }

    /** How many new trials the budget allows. */
    private int room() {
        return settings.budget() - sweepState.finished() - attempts.running() - retries.size();
    }

    private boolean targetMet() {
        TrialRecord best = sweepState.best();
        return settings.target() != null
                && best != null
                && best.value() != null
                && !settings.definition().goal().prefers(settings.target(), best.value());
    }

    private Optional<StopReason> reasonToStop() {
        boolean spent = sweepState.finished() >= settings.budget();
        boolean exhausted = suggestions.isExhausted() && retries.size() == 0;
        if (halt == StopReason.AMBIGUOUS_OUTPUT) {
            return Optional.of(halt);
        } else if (attribution.isHopeless(spent || exhausted)) {
            return Optional.of(StopReason.FAILURES);
        } else if (targetMet()) {
            return Optional.of(StopReason.TARGET);
        } else if (comparability.areIdentical()) {
            return Optional.of(StopReason.IDENTICAL_RESULTS);
        } else if (spent) {
            return Optional.of(StopReason.BUDGET);
        } else if (exhausted) {
            return Optional.of(StopReason.EXHAUSTED);
        } else if (halt != null || draining) {
            return Optional.of(halt == null ? StopReason.INTERRUPTED : halt);
        }
        List<BlockState> left = registry.blocks().stream()
                .filter(block -> block.worthWaitingFor(context.now()))
                .toList();
        if (left.isEmpty()) {
            return Optional.of(registry.anyLeftLately(context.now()) ? StopReason.INTERRUPTED : StopReason.NO_BLOCKS);
        }
        return left.stream().anyMatch(estimator::hasTimeFor) ? Optional.empty() : Optional.of(StopReason.TIME_LIMIT);
    }

    private void end(StopReason reason) {
        if (reason == StopReason.FAILURES) {
            attribution.refund();
        }
        clock();
        context.journal(new Event.Stopped(context.now(), reason));
        boolean orderly =
                registry.blocks().stream().allMatch(block -> block.health.compareTo(BlockState.Health.LOST) < 0);
        context.decide(new Decision.End(reason, orderly));
    }

    private void rebuildOptimizer() {
        Stream<Point> unfinished = Stream.concat(
                        retries.trials().map(sweepState::trial),
                        sweepState.trials().stream().filter(trial -> trial.state() == TrialState.RUNNING))
                .map(trial -> new Point(trial.params()));
        context.decide(new Decision.Rebuild(
                sweepState.told(),
                Stream.concat(unfinished, suggestions.reserved()).toList(),
                sweepState.optimizer()));
    }
}
