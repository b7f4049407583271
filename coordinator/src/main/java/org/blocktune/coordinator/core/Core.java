package org.blocktune.coordinator.core;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.blocktune.coordinator.Listener;
import org.blocktune.coordinator.history.StopReason;
import org.blocktune.coordinator.history.TrialRecord;
import org.blocktune.coordinator.history.TrialState;
import org.blocktune.coordinator.ledger.Event;
import org.blocktune.coordinator.ledger.Ledger;
import org.blocktune.optimizer.space.Point;
import org.blocktune.transport.message.Message;
import org.jspecify.annotations.Nullable;

/** One launch of a sweep. Call {@link #step} with whatever has happened, and at least every 100 ms, until it ends. */
public final class Core {
    private static final long SAVE_STEPS_EVERY = 2000;
    private static final long CLOCK_EVERY = 30_000;

    private final Settings settings;
    private final Ledger ledger;
    private final Books books;
    private final Roster roster;
    private final Backlog backlog;
    private final Supply supply;
    private final Blame blame;
    private final Pace pace;
    private final Comparability comparability;
    private final Runs runs;

    private boolean draining;
    private @Nullable StopReason halt;
    private double unclockedSeconds;
    private long stepsSaved;
    private long clocked;

    /** Goes on from {@code ledger}, which it changes from now on. The first step returns the launch's own decisions too. */
    public Core(Settings settings, Ledger ledger, long now) {
        this.settings = settings;
        this.ledger = ledger;
        stepsSaved = now;
        clocked = now;
        books = new Books(ledger);
        books.open(now);
        books.journal(new Event.Launched(
                now, settings.definition(), settings.blocks().size(), settings.loaded(), settings.evidence()));
        roster = new Roster(settings.blocks(), settings.heartbeatTimeout(), now);
        backlog = new Backlog(books);
        supply = new Supply(books, settings);
        blame = new Blame(books, roster.blocks(), backlog);
        pace = new Pace(books, settings);
        comparability = new Comparability(ledger);
        runs = new Runs(books, settings, backlog, blame, pace, comparability);
        Hindsight hindsight = new Hindsight(ledger);
        hindsight.repeatedCrashes().forEach(books::warn);
        blame.reopen(hindsight.unexplainedFailures());
        ledger.trials().stream()
                .filter(trial -> trial.state() == TrialState.INTERRUPTED)
                .forEach(trial -> backlog.addAfterLooking(trial.id()));
        rebuildOptimizer();
    }

    public List<Decision> step(List<Input> inputs, long now) {
        books.open(now);
        inputs.forEach(this::accept);
        if (runs.hasAmbiguousOutput()) {
            halt = StopReason.AMBIGUOUS_OUTPUT;
        } else if (halt == null && now >= settings.deadline()) {
            halt = StopReason.TIME_LIMIT;
        }
        if (halt != null) {
            String why = halt == StopReason.TIME_LIMIT ? "the time limit came" : TrialRecord.JOB_STOPPED;
            roster.blocks().forEach(block -> runs.takeBack(block, Event.Cause.STOPPED, why));
        } else {
            roster.check(now, this::healthChanged);
            keepTime();
        }
        if (blame.review()) {
            rebuildOptimizer();
        }
        if (halt == null) {
            dispatch();
        }
        if (runs.running() == 0 && !backlog.isLooking()) {
            reasonToStop().ifPresent(this::end);
        }
        return books.close();
    }

    public Listener.Progress progress() {
        return new Listener.Progress(
                ledger.finished(),
                settings.budget(),
                runs.running(),
                roster.blocks().size(),
                ledger.best());
    }

    private void accept(Input input) {
        if (input instanceof Input.Received received) {
            BlockState block = roster.hear(received.from(), books.now());
            if (received.message() instanceof Message.Leaving) {
                roster.leave(received.from(), books.now());
            } else if (block != null) {
                runs.receive(block, received.message());
            }
        } else if (input instanceof Input.Suggested suggested) {
            unclockedSeconds += suggested.seconds();
            supply.receive(suggested);
        } else if (input instanceof Input.Found found) {
            runs.found(found);
            dropIfOutsideSpace(ledger.trial(found.trial()));

        } else if (input instanceof Input.Drain && !draining) {
            draining = true;
            books.warn("got SIGUSR1, so no new trial starts; waiting for the " + runs.running() + " running.");
        } else if (input instanceof Input.Halt && halt == null) {
            halt = StopReason.INTERRUPTED;
        }
    }

    private void dropIfOutsideSpace(TrialRecord trial) {
        if (!settings.fits().test(new Point(trial.params())) && backlog.remove(trial.id())) {
            books.decide(new Decision.Withdraw(List.of(new Point(trial.params()))));
            books.warn("interrupted trial " + trial.id()
                    + " lies outside the space as it is now, so it does not run again.");
        }
    }

    private void healthChanged(BlockState block, BlockState.Health before, int rank) {
        boolean wasLost = before.compareTo(BlockState.Health.LOST) >= 0;
        boolean isLost = block.health.compareTo(BlockState.Health.LOST) >= 0;
        if (isLost && !wasLost) {
            boolean left = roster.hasLeft(rank);
            String why = "rank " + rank + " of " + block.name()
                    + (left
                            ? " was told to exit"
                            : " sent no heartbeat for " + settings.heartbeatTimeout() / 1e3 + " s");
            books.warn(why + ", so the block is retired"
                    + (block.run != null && block.run.attached
                            ? ", and trial " + block.run.trial + " is taken back."
                            : "."));
            runs.takeBack(block, left ? Event.Cause.STOPPED : Event.Cause.RANK_LOST, why);
        } else if (wasLost && !isLost) {
            block.expectBack(books.now());
            if (block.run != null) {
                block.run.awaited = true;
            }
            books.warn(block.name() + " is heard again, and comes back into use.");
        }
    }

    private void keepTime() {
        boolean save = books.now() - stepsSaved >= SAVE_STEPS_EVERY;
        stepsSaved = save ? books.now() : stepsSaved;
        roster.blocks().forEach(block -> runs.keepTime(block, save));
        if (books.now() - clocked >= CLOCK_EVERY) {
            clock();
        }
    }

    private void clock() {
        books.journal(new Event.Clocked(books.now(), unclockedSeconds));
        unclockedSeconds = 0;
        clocked = books.now();
    }

    private void dispatch() {
        int waiting = 0;
        if (!draining
                && !backlog.isLooking()
                && !targetMet()
                && !blame.isHopeless(false)
                && !comparability.areIdentical()) {
            for (BlockState block : roster.blocks()) {
                if (block.available(books.now())
                        && pace.hasTimeFor(block)
                        && !blame.awaitsVerdict(block)
                        && !give(block)
                        && waiting < room()) {
                    waiting++;
                }
            }
            supply.order(waiting, room());
        }
        pace.watch(supply.isExhausted() ? 0 : waiting, runs.running());
    }

    /** Starts a waiting trial or a new one on the block, if there is one. */
    private boolean give(BlockState block) {
        if (ledger.finished() + runs.running() >= settings.budget()) {
            return false;
        }
        Backlog.Entry again = backlog.take(entry -> blame.mayRun(entry, block) && !isAwaited(entry.trial()));
        if (again != null) {
            runs.start(block, again.trial(), ledger.trial(again.trial()).params(), null, again.suspect());
            return true;
        }
        Supply.Ready next = room() > 0 ? supply.take() : null;
        if (next != null) {
            runs.start(block, ledger.trials().size(), next.point().values(), next.state(), null);
        }
        return next != null;
    }

    private boolean isAwaited(int trial) {
        return roster.blocks().stream()
                .anyMatch(block -> block.run != null && block.run.awaited && block.run.trial == trial);
    }

    /** How many new trials the budget allows. */
    private int room() {
        return settings.budget() - ledger.finished() - runs.running() - backlog.size();
    }

    private boolean targetMet() {
        TrialRecord best = ledger.best();
        return settings.target() != null
                && best != null
                && best.value() != null
                && !settings.definition().goal().prefers(settings.target(), best.value());
    }

    private Optional<StopReason> reasonToStop() {
        boolean spent = ledger.finished() >= settings.budget();
        boolean exhausted = supply.isExhausted() && backlog.size() == 0;
        if (halt == StopReason.AMBIGUOUS_OUTPUT) {
            return Optional.of(halt);
        } else if (blame.isHopeless(spent || exhausted)) {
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
        List<BlockState> left = roster.blocks().stream()
                .filter(block -> block.worthWaitingFor(books.now()))
                .toList();
        if (left.isEmpty()) {
            return Optional.of(roster.anyLeftLately(books.now()) ? StopReason.INTERRUPTED : StopReason.NO_BLOCKS);
        }
        return left.stream().anyMatch(pace::hasTimeFor) ? Optional.empty() : Optional.of(StopReason.TIME_LIMIT);
    }

    private void end(StopReason reason) {
        if (reason == StopReason.FAILURES) {
            blame.refund();
        }
        clock();
        books.journal(new Event.Stopped(books.now(), reason));
        boolean orderly =
                roster.blocks().stream().allMatch(block -> block.health.compareTo(BlockState.Health.LOST) < 0);
        books.decide(new Decision.End(reason, orderly));
    }

    private void rebuildOptimizer() {
        Stream<Point> unfinished = Stream.concat(
                        backlog.trials().map(ledger::trial),
                        ledger.trials().stream().filter(trial -> trial.state() == TrialState.RUNNING))
                .map(trial -> new Point(trial.params()));
        books.decide(new Decision.Rebuild(
                ledger.told(), Stream.concat(unfinished, supply.reserved()).toList(), ledger.optimizer()));
    }
}
