package org.blocktune.coordinator.core;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.CurveShape;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.SavedResult;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.model.state.Event;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.OptimizerState;
import org.blocktune.transport.message.Message;
import org.jspecify.annotations.Nullable;

/** The life of each attempt: its start, its reports, and every way in which it can end. */
final class Attempts {
    static final int MOST_RANKS_LOST = 3;

    private static final long HOLD = 5000;
    /** A member's goodbye may arrive after its leader's word that the trial was stopped. */
    private static final long GOODBYE_PATIENCE = 2000;

    private final StepContext context;
    private final CoreSettings settings;
    private final RetryQueue retries;
    private final FailureAttribution attribution;
    private final DeadlineEstimator estimator;
    private final Comparability comparability;
    private final Pruning pruning;
    private long serial;
    private int running;
    private boolean hasCompleted;
    private boolean ambiguous;

    Attempts(
            StepContext context,
            CoreSettings settings,
            RetryQueue retries,
            FailureAttribution attribution,
            DeadlineEstimator estimator,
            Comparability comparability) {
        this.context = context;
        this.settings = settings;
        this.retries = retries;
        this.attribution = attribution;
        this.estimator = estimator;
        this.comparability = comparability;
        pruning = new Pruning(settings.pruner(), context.state());
    }

    /** Whether a trial's output could be read in two ways, so that the sweep must stop. */
    boolean hasAmbiguousOutput() {
        return ambiguous;
    }

    int running() {
        return running;
    }

    void start(
            BlockState block,
            int trial,
            Map<String, Object> params,
            @Nullable OptimizerState state,
            @Nullable BlockState suspect) {
        OptimizerState changed = Objects.equals(state, context.state().optimizer()) ? null : state;
        context.journal(new Event.Started(
                context.now(), trial, params, block.plan.index(), block.ranks, block.hosts, block.gpus, changed));
        block.run = new ActiveAttempt(++serial, trial, context.now(), suspect);
        block.hasStarted = true;
        running++;
        TrialRecord started = context.state().trial(trial);
        block.run.shape = started.shape();
        Attempt attempt = new Attempt(trial, started.attempts(), Objects.requireNonNull(started.seed()), params);
        context.decide(new Decision.Send(block.plan.leader(), new Message.Start(serial, attempt, 0, false)));
    }

    /** Takes a leader's message. One about another run than the block's current one is late, and is dropped. */
    void receive(BlockState block, Message message) {
        ActiveAttempt run = block.run;
        if (run == null) {
            return;
        }
        if (message instanceof Message.Report report && report.run() == run.serial) {
            report(block, run, report);
        } else if (message instanceof Message.Result result
                && result.run() == run.serial
                && run.held == null
                && !block.stuck) {
            if (run.attached
                    && run.pruned == null
                    && result.outcome().kind() == Outcome.Kind.SIGNALLED
                    && !result.stuck()) {
                run.held = result;
                run.heldUntil = context.now() + HOLD;
            } else {
                conclude(block, run, result);
            }
        } else if (message instanceof Message.Free free && free.run() == run.serial && block.stuck) {
            block.run = null;
            block.stuck = false;
            context.warn(block.name() + " is free of trial " + run.trial + ", and back in use.");
        }
    }

    /** Ends a hold or a wait that has run out, and, if {@code save}, journals the reports so far. */
    void keepTime(BlockState block, boolean save) {
        ActiveAttempt run = block.run;
        if (run != null) {
            judge(block, run);
        }
        if (run != null && run.held != null && context.now() >= run.heldUntil) {
            conclude(block, run, run.held);
        } else if (run != null && run.awaited && (!block.usable() || context.now() >= block.expectedUntil)) {
            run.awaited = false;
            retries.look(run.trial); // Its leader may have saved a result, and got no further.
        } else if (run != null && save) {
            journalSteps(run);
        }
    }

    /** Takes a block's trial away without a result, and tells its ranks to stop. */
    void takeBack(BlockState block, Event.Cause cause, String why) {
        ActiveAttempt run = block.run;
        if (run == null || !run.attached) {
            return;
        }
        detach(run);
        if (run.held != null) {
            block.run = null;
        } else {
            block.ranks.forEach(rank -> context.decide(new Decision.Send(rank, new Message.Stop(run.serial))));
        }
        double seconds = (context.now() - run.started) / 1e3;
        if (run.pruned != null) {
            finishPruned(run, run.pruned, seconds);
        } else {
            context.journal(new Event.Interrupted(context.now(), run.trial, cause, why, seconds));
            retries.addAfterLooking(run.trial);
        }
    }

    /** Adopts the result that a waiting trial's leader saved, or else fails the trial if it keeps killing ranks. */
    void found(Input.Found found) {
        retries.looked(found.trial());
        TrialRecord trial = context.state().trial(found.trial());
        SavedResult saved = found.saved();
        if (saved != null && comparability.admits(saved.readout()) && retries.remove(trial.id())) {

            if (!saved.steps().isEmpty()) {
                context.journal(new Event.Reported(trial.id(), saved.steps(), true, saved.shape()));
            }
            Readout readout = Objects.requireNonNullElse(saved.readout(), Readout.UNKNOWN);
            complete(trial.id(), Outcome.of(saved.value(), saved.metrics(), null, readout), saved.seconds());
        } else if (context.state().ranksLost(trial.id()) >= MOST_RANKS_LOST && retries.remove(trial.id())) {
            context.finish(
                    trial.id(),
                    TrialState.FAILED,
                    Outcome.failed(
                            "it took down a rank " + MOST_RANKS_LOST + " times; the last time, " + trial.error()),
                    trial.seconds());
        }
    }

    private void report(BlockState block, ActiveAttempt run, Message.Report message) {
        if (!run.attached || run.pruned != null || message.index() <= run.reports) {
            return;
        }
        run.reports = message.index();
        run.undecided = record(run, message.report()) ? message.report() : null;
        judge(block, run);
        if (run.pruned == null && settings.pruner() != null) {
            context.decide(new Decision.Send(block.plan.leader(), new Message.Proceed(run.serial, message.index())));
        }
    }

    /** Adds a report to the trial's curve, and says whether it belongs there. */
    private boolean record(ActiveAttempt run, StepReport report) {
        pruning.observe(report);
        int series = run.shape == null ? report.series() : run.shape.series();
        if (report.series() < series || pruning.isEarlyValue(report)) {
            return false;
        }
        if (report.series() > series) {
            run.steps.clear();
        }
        if (!run.steps.isEmpty()
                && run.steps.get(run.steps.size() - 1).step() == report.step().step()) {
            run.steps.remove(run.steps.size() - 1);
        }
        run.steps.add(report.step());
        run.shape = CurveShape.after(run.shape, report);
        return true;
    }

    private void judge(BlockState block, ActiveAttempt run) {
        StepReport report = run.undecided;
        if (report != null && run.attached && run.held == null && pruning.isFinal(report)) {
            run.undecided = null;
            if (pruning.stops(run.trial, report)) {
                run.pruned = report;
                context.decide(new Decision.Send(block.plan.leader(), new Message.Stop(run.serial)));
            }
        }
    }

    private void conclude(BlockState block, ActiveAttempt run, Message.Result result) {
        run.held = null;
        block.stuck = result.stuck();
        block.run = block.stuck ? run : null;
        block.expectBack(context.now());
        if (block.stuck && run.attached) {
            context.warn(block.name() + " is set aside until trial " + run.trial
                    + (result.outcome().kind() == Outcome.Kind.COMPLETE
                            ? " has saved its result: the disk hangs there."
                            : " stops: it was told to, and has not."));
        }
        Outcome outcome = comparability.checked(result.outcome());
        if (!run.attached) {
            // Its block was given up for lost. The result still counts, unless the trial has started again.
            if (outcome.kind() == Outcome.Kind.COMPLETE && retries.remove(run.trial)) {
                complete(run.trial, outcome, result.seconds());
            }
            return;
        }
        StepReport last = result.last();
        if (run.pruned == null && last != null && record(run, last) && pruning.isFinal(last)) {
            pruning.stops(run.trial, last); // Too late to save anything, but later trials are compared with it.
        }
        detach(run);
        if (run.pruned != null) {
            // Even if a quick command ran to its end first: otherwise a seeded sweep would depend on a race.
            finishPruned(run, run.pruned, result.seconds());
            attribution.succeeded(block, run);
        } else if (outcome.kind() == Outcome.Kind.COMPLETE) {
            complete(run.trial, outcome, result.seconds());
            attribution.succeeded(block, run);
        } else if (outcome.kind() == Outcome.Kind.AMBIGUOUS) {
            ambiguous = true;
            String why = String.valueOf(outcome.error());
            context.journal(
                    new Event.Interrupted(context.now(), run.trial, Event.Cause.STOPPED, why, result.seconds()));
            retries.add(run.trial, null);
        } else if (outcome.kind() == Outcome.Kind.STOPPED) {
            context.journal(new Event.Interrupted(
                    context.now(),
                    run.trial,
                    Event.Cause.STOPPED,
                    "its block stopped it, on a signal or on losing touch with rank 0",
                    result.seconds()));
            retries.add(run.trial, null);
            block.pausedUntil = context.now() + GOODBYE_PATIENCE;
        } else {
            context.finish(run.trial, TrialState.FAILED, outcome, result.seconds());
            attribution.failed(block, run);
        }
    }

    private void complete(int trial, Outcome outcome, double seconds) {
        context.finish(trial, TrialState.COMPLETE, outcome, seconds);
        estimator.finished(context.state().trial(trial));
        pruning.completed(context.state().trial(trial));
        boolean first = !hasCompleted;
        hasCompleted = true;
        if (settings.pruner() != null
                && first
                && context.state().trials().stream().allMatch(any -> any.steps().isEmpty())) {
            context.warn("pruning is on, but trial " + trial + " reported no step, and such a trial cannot be pruned."
                    + " Print `step` or `epoch` (or the name in objective.step) on the metric's line, or call"
                    + " trial.report in Java.");
        }
    }

    private void finishPruned(ActiveAttempt run, StepReport last, double seconds) {
        Readout readout = new Readout(last.step().step(), null, null);
        context.finish(
                run.trial,
                TrialState.PRUNED,
                new Outcome(Outcome.Kind.STOPPED, last.step().value(), last.metrics(), null, null, readout),
                seconds);
    }

    private void detach(ActiveAttempt run) {
        journalSteps(run);
        run.attached = false;
        running--;
    }

    private void journalSteps(ActiveAttempt run) {
        if (!run.steps.isEmpty()) {
            context.journal(new Event.Reported(run.trial, List.copyOf(run.steps), !run.hasJournaledSteps, run.shape));
            run.steps.clear();
            run.hasJournaledSteps = true;
        }
    }
}
