package org.blocktune.coordinator.scheduler;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.blocktune.model.attempt.Attempt;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.SavedResult;
import org.blocktune.model.attempt.StepReport;
import org.blocktune.model.expression.ExpressionException;
import org.blocktune.model.expression.PointEvaluator;
import org.blocktune.model.state.Event;
import org.blocktune.model.state.SweepState;
import org.blocktune.model.sweep.PointResults;
import org.blocktune.model.sweep.Ranking;
import org.blocktune.model.sweep.Repeat;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialResult;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.optimizer.OptimizerState;
import org.blocktune.optimizer.Pruner;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;
import org.jspecify.annotations.Nullable;

/**
 * Decides what runs next and what stops, for one launch: a rerun of the best point after an edit, retries, a point's repeats, first points and suggestions, in that order; then the runs of {@code confirm}; and pruning. Every verdict is journaled, so a resume makes none again.
 */
public final class Scheduler {
    /** Where an attempt runs, for the record. */
    public record Place(int block, List<Integer> ranks, List<String> hosts, List<String> gpus) {}

    private final StepContext context;
    private final SweepState state;
    private final SweepSettings settings;
    private final PointEvaluator evaluator;
    private final Space space;
    private final @Nullable Supplier<Pruner> pruner;
    private final SuggestionQueue suggestions;
    private final Map<String, Pruning> pruningByVersion = new HashMap<>();
    private final UnfinishedTrials unfinished;

    /** The running trials whose latest report has no verdict yet, in the order in which those came. */
    private final Set<ScheduledTrial> unjudged = new LinkedHashSet<>();

    private final Deque<Point> first = new ArrayDeque<>();
    private final RerunQueue reruns;
    private final ReportingWarnings warnings;

    private final RepeatQueue repeats;
    private final ConfirmQueue confirmations;
    private final Budget budget;
    /** For a point's later runs, which are never judged, and which no other trial is compared with. */
    private final Pruning noPruning;

    /** Whether the optimizer has yet to be built, or has been told of a failure that was then taken back. */
    private boolean rebuildDue = true;

    /**
     * The launch must be in the journal.
     *
     * @param pruner makes one that has seen no report; null for no pruning
     * @param target a value that ends the search
     */
    public Scheduler(
            StepContext context, Prefetch prefetch, @Nullable Supplier<Pruner> pruner, @Nullable Double target) {
        this.context = context;
        this.pruner = pruner;
        state = context.state();
        settings = state.settings().orElseThrow();
        evaluator = settings.evaluator();
        space = evaluator.space();
        warnings = new ReportingWarnings(context, settings, pruner != null);
        budget = new Budget(state, target);
        unfinished = new UnfinishedTrials(state);
        suggestions = new SuggestionQueue(context, prefetch);
        reruns = new RerunQueue(state, space, this::command);
        repeats = new RepeatQueue(state, settings.plan().repeats(), pruner != null);
        confirmations = new ConfirmQueue(state);
        noPruning = new Pruning(null, state, state.code().current());
        for (TrialRecord trial : state.trials()) {
            if (trial.state() == TrialState.INTERRUPTED) {
                queueAgain(trial);
            } else if (trial.repeat() != null && space.containsAllowed(trial.point())) {
                repeats.update(trial);
            }
            if (!trial.state().finished() || state.ranking().guides(trial)) {
                suggestions.exclude(trial.point());
            }
        }
        planFirstPoints();
        planRerun();
    }

    /** Starts a trial there, if one is ready. An interrupted trial is taken only if {@code mayRetry} passes its id. */
    public @Nullable ScheduledTrial start(Place place, IntPredicate mayRetry) {
        ScheduledTrial trial;
        int finished;
        do {
            finished = state.finished();
            trial = startNext(place, mayRetry);
        } while (trial == null && state.finished() > finished);
        return trial;
    }

    private @Nullable ScheduledTrial startNext(Place place, IntPredicate mayRetry) {
        boolean searching = maySearch();
        if (searching && reruns.best() != null && (room() > 0 || reruns.plan().urgent())) {
            return startPoint(reruns.takeBest(), place, null);
        }
        for (int id : unfinished.waiting()) {
            if ((searching || state.trial(id).confirms()) && mayRetry.test(id)) {
                return startAgain(id, place);
            }
        }
        Repeat repeat = searchEnd().isPresent() ? confirmations.take() : searching ? repeats.next() : null;
        if (repeat != null) {
            return start(state.trials().size(), state.trial(repeat.point()).params(), repeat, place, null);
        } else if (room() <= 0) {
            return null;
        } else if (!first.isEmpty()) {
            return startPoint(first.remove(), place, null);
        }
        SuggestionQueue.Ready next = suggestions.take();
        if (next != null) {
            return startPoint(next.point(), place, next.state());
        }
        Point again = suggestions.isExhausted() ? reruns.takeOther() : null;
        return again == null ? null : startPoint(again, place, null);
    }

    public boolean waitsToRunAgain(int id) {
        return unfinished.waiting().contains(id);
    }

    /** Starts a trial that {@link #waitsToRunAgain}, out of turn. */
    public ScheduledTrial runAgain(int id, Place place) {
        return Objects.requireNonNull(startAgain(id, place), "it has run before");
    }

    /** Asks the optimizer for the points that {@code waiting} idle blocks need, out of {@code blocks} in all. */
    public void order(int waiting, int blocks) {
        updateOptimizer();
        suggestions.order(waiting, blocks, room() - first.size());
    }

    public void receive(Suggestions answer) {
        suggestions.receive(answer);
    }

    /** Takes a running trial's report, and gives the trials that are pruned for it, which then have their results. */
    public List<ScheduledTrial> report(ScheduledTrial trial, StepReport report) {
        if (!trial.confirms(report)) {
            unjudged.remove(trial);
        }
        // The end of a step can show that other trials' first values at that step were their last too.
        boolean showsLayout = trial.add(report);
        unjudged.add(trial);
        return judge(showsLayout ? unjudged : List.of(trial));
    }

    /** Judges the reports that have become due, in the order in which they came, and gives the trials that are pruned. */
    public List<ScheduledTrial> judgeWaiting() {
        return judge(unjudged);
    }

    /** Ends a trial as complete, or as failed for any other outcome. */
    public void finish(ScheduledTrial trial, Outcome outcome, double seconds) {
        release(trial);
        finish(
                trial.id(),
                outcome.kind() == Outcome.Kind.COMPLETE ? TrialState.COMPLETE : TrialState.FAILED,
                outcome,
                seconds);
    }

    /** Ends an attempt without a result. The trial waits to run again. */
    public void interrupt(ScheduledTrial trial, Event.Cause cause, String why, double seconds) {
        release(trial);
        context.journal(new Event.Interrupted(context.now(), trial.id(), cause, why, seconds));
        unfinished.addWaiting(trial.id());
    }

    /** Completes a trial with the result of an attempt that was given up, unless the trial has started again. */
    public void completeLate(ScheduledTrial trial, Outcome outcome, double seconds) {
        if (trial.matchesRecord() && unfinished.removeWaiting(trial.id())) {
            trial.saveLateSteps();
            finish(trial.id(), TrialState.COMPLETE, outcome, seconds);
        }
    }

    /** Completes an interrupted trial with the result that its leader saved. */
    public void adopt(int trial, SavedResult saved) {
        if (!saved.steps().isEmpty()) {
            context.journal(new Event.Reported(trial, saved.steps(), true, saved.shape()));
        }
        unfinished.removeWaiting(trial);
        Readout readout = Objects.requireNonNullElse(saved.readout(), Readout.UNKNOWN);
        finish(trial, TrialState.COMPLETE, Outcome.of(saved.value(), saved.metrics(), null, readout), saved.seconds());
    }

    /** Fails an interrupted trial for good, if it waits to run again. */
    public void giveUp(int trial, String why) {
        if (unfinished.removeWaiting(trial)) {
            finish(
                    trial,
                    TrialState.FAILED,
                    Outcome.failed(why),
                    state.trial(trial).seconds());
        }
    }

    /** Takes a failure back: the trial uses no budget, the optimizer forgets it, and it runs again. */
    public void retry(int id, Event.Cause cause) {
        TrialRecord trial = state.trial(id);
        context.journal(
                new Event.Interrupted(context.now(), id, cause, String.valueOf(trial.error()), trial.seconds()));
        queueAgain(state.trial(id));
        confirmations.resultsChanged();
        rebuildDue = true;
    }

    /** Call it after journaling {@link Event.CodeChanged} in mid-launch. */
    public void codeChanged() {
        reruns.codeChanged();
        confirmations.resultsChanged();
        planRerun();
    }

    /** Builds the optimizer anew, if it must forget something. Call it at the end of each step. */
    public void updateOptimizer() {
        if (!rebuildDue) {
            return;
        }
        rebuildDue = false;
        Stream<Point> open = state.trials().stream()
                .filter(trial -> trial.state() == TrialState.RUNNING
                        || waitsToRunAgain(trial.id())
                        || repeats.isOwed(trial.id()))
                .filter(trial -> !trial.confirms() && state.resultOfPoint(trial.id()) == null)
                .map(TrialRecord::pointId)
                .distinct()
                .map(id -> state.trial(id).point());
        Ranking ranking = state.ranking();
        context.command(new OptimizerCommand.Rebuild(
                ranking.criteria(),
                PointResults.of(state.results()).stream()
                        .filter(ranking::guides)
                        .map(ranking::view)
                        .toList(),
                Stream.of(open, Stream.ofNullable(reruns.best()), first.stream(), suggestions.reservedAfterRebuild())
                        .flatMap(points -> points)
                        .toList(),
                state.trials().stream().filter(this::guidesOnTheWay).toList(),
                state.optimizer()));
    }

    public int running() {
        return unfinished.running().size();
    }

    /** How many new points the search may begin now. */
    public int room() {
        return limitReached().isPresent() ? 0 : budget.pointsLeft(committed());
    }

    /** Whether a trial may start, now or once the optimizer has answered. */
    public boolean hasWork() {
        return unfinished.anyWaitsToConfirm()
                || (searchEnd().isPresent()
                        ? !confirmations.isEmpty()
                        : maySearch()
                                && (unfinished.waitingInSearch() > 0
                                        || repeats.next() != null
                                        || isRerunUrgent()
                                        || (room() > 0 && !hasNoNewPoints())));
    }

    /** Why the search is over, once none of its trials runs. The runs of {@code confirm} follow. */
    public Optional<StopReason> searchEnd() {
        if (unfinished.runningInSearch() > 0) {
            return Optional.empty();
        } else if (!maySearch()) {
            return Optional.of(budget.isTargetMet() ? StopReason.TARGET : StopReason.BUDGET);
        } else if (committed() > 0 || isRerunUrgent()) {
            return Optional.empty();
        } else if (budget.pointsLeft(0) <= 0) {
            return Optional.of(StopReason.BUDGET);
        }
        return hasNoNewPoints() ? Optional.of(StopReason.EXHAUSTED) : limitReached();
    }

    public boolean isTargetMet() {
        return budget.isTargetMet();
    }

    /** Whether the space has no point left for a new trial. */
    public boolean hasNoNewPoints() {
        return suggestions.isExhausted() && first.isEmpty() && reruns.isEmpty();
    }

    /** Whether the trials that the search has begun may go on. The limits on hours and on gain stop only new points. */
    private boolean maySearch() {
        return budget.trialsLeft(unfinished.runningInSearch()) > 0 && !budget.isTargetMet();
    }

    private boolean isRerunUrgent() {
        return reruns.best() != null && reruns.plan().urgent();
    }

    /** The search's trials that run, or are sure to. */
    private int committed() {
        return unfinished.runningInSearch() + unfinished.waitingInSearch() + repeats.owed();
    }

    private Optional<StopReason> limitReached() {
        return budget.limitReached(
                unfinished.runningInSearch() == 0 ? List.of() : unfinished.running(),
                unfinished.waitingInSearch() + repeats.owed());
    }

    /** An interrupted trial runs again, unless the space or the plan has no place for it any more. */
    private void queueAgain(TrialRecord trial) {
        if (settings.wants(trial, space)) {
            unfinished.addWaiting(trial.id());
            repeats.update(trial);
        }
    }

    private @Nullable ScheduledTrial startPoint(Point point, Place place, @Nullable OptimizerState optimizer) {
        int id = state.trials().size();
        return start(id, point.values(), repeats.first(id), place, optimizer);
    }

    private @Nullable ScheduledTrial startAgain(int id, Place place) {
        unfinished.removeWaiting(id);
        return start(id, state.trial(id).params(), state.trial(id).repeat(), place, null);
    }

    /** Null if the trial has failed at once, since an expression has no value at its point. */
    private @Nullable ScheduledTrial start(
            int id,
            Map<String, Object> params,
            @Nullable Repeat repeat,
            Place place,
            @Nullable OptimizerState optimizer) {
        TrialRecord before = id < state.trials().size() ? state.trial(id) : null;
        boolean continues = before != null
                && state.code().isCurrent(before.code())
                && settings.readsSameCurveAs(state.settingsOf(before));
        context.journal(new Event.Started(
                context.now(),
                id,
                params,
                repeat,
                place.block(),
                place.ranks(),
                place.hosts(),
                place.gpus(),
                Objects.equals(optimizer, state.optimizer()) ? null : optimizer));
        TrialRecord started = state.trial(id);
        reruns.started(started);
        repeats.update(started);
        Map<String, Object> values;
        try {
            values = evaluator.valuesOf(params);
        } catch (ExpressionException e) {
            finish(id, TrialState.FAILED, Outcome.failed(e.describe()), 0);
            return null;
        }
        int fold = repeat == null ? 0 : repeat.fold(settings.plan().repeats());
        ScheduledTrial trial = new ScheduledTrial(
                context,
                started.pointId() == id ? this::pruning : code -> noPruning,
                new Attempt(id, started.attempts(), Objects.requireNonNull(started.seed()), fold, values, continues),
                !reruns.plan().isRerun(started) && !settings.defaultPoint().equals(Optional.of(params)));
        unfinished.addRunning(trial);
        return trial;
    }

    private List<ScheduledTrial> judge(Collection<ScheduledTrial> trials) {
        List<ScheduledTrial> pruned = new ArrayList<>();
        for (ScheduledTrial trial : List.copyOf(trials)) {
            double passedUpTo = state.trial(trial.id()).curve().passedUpTo();
            StepReport report = trial.judge();
            TrialRecord judged = state.trial(trial.id());
            if (judged.curve().passedUpTo() != passedUpTo && guidesOnTheWay(judged)) {
                command(new OptimizerCommand.Report(judged));
            }
            if (!trial.awaitsVerdict()) {
                unjudged.remove(trial);
            }
            if (report != null) {
                release(trial);
                Readout readout = new Readout(report.step().step(), null, null);
                finish(
                        trial.id(),
                        TrialState.PRUNED,
                        new Outcome(Outcome.Kind.STOPPED, report.step().value(), report.metrics(), null, null, readout),
                        trial.seconds());
                pruned.add(trial);
            }
        }
        return pruned;
    }

    /** Whether the optimizer may learn from the steps that an unfinished trial has passed. */
    private boolean guidesOnTheWay(TrialRecord trial) {
        return !trial.state().finished()
                && !trial.curve().passed().isEmpty()
                && state.code().isCurrent(trial.code())
                && state.ranking().hasCurve(trial);
    }

    private void release(ScheduledTrial trial) {
        unjudged.remove(trial);
        trial.saveSteps();
        unfinished.removeRunning(trial);
    }

    private void finish(int id, TrialState end, Outcome outcome, double seconds) {
        Map<String, Double> metrics = TrialResult.merge(
                state.trial(id).result().metric(),
                end == TrialState.FAILED ? null : outcome.value(),
                outcome.metrics());
        boolean wasSettled = state.resultOfPoint(id) != null;
        context.journal(new Event.Finished(
                context.now(), id, end, metrics, outcome.error(), seconds, context.batch(), outcome.readout()));
        TrialRecord trial = state.trial(id);
        Ranking ranking = state.ranking();
        reruns.finished(trial);
        repeats.update(trial);
        confirmations.resultsChanged();
        TrialRecord result = wasSettled ? null : state.resultOfPoint(id);
        if (result != null && ranking.guides(result)) {
            command(new OptimizerCommand.Tell(ranking.view(result)));
        } else if (result != null) {
            command(new OptimizerCommand.Withdraw(List.of(trial.point())));
            suggestions.release(trial.point());
        }
        context.announce(ranking.view(trial), outcome.line());
        if (end == TrialState.COMPLETE && !trial.confirms()) {
            pruning(trial.code()).completed(trial);
            warnings.completed(trial);
            if (!ranking.counts(trial) && reruns.plan().isOutdatedBy(trial, state, running())) {
                planRerun();
            }
        }
    }

    private void planFirstPoints() {
        FirstPoints points = FirstPoints.of(state);
        first.addAll(points.toRun());
        for (int failed : points.failed()) {
            if (budget.pointsLeft(committed())
                    < first.size()) { // The budget has no room for a second trial, so the failed one runs again.
                first.remove(state.trial(failed).point());
                retry(failed, Event.Cause.REFUNDED);
            }
        }
        first.forEach(suggestions::exclude);
        points.warnings(state.trials().isEmpty() ? 0 : first.size() - Math.max(0, budget.pointsLeft(committed())))
                .forEach(context::warn);
    }

    private void planRerun() {
        reruns.replan(first);
        if (reruns.plan().urgent()) {
            budget.makeRoom(unfinished.runningInSearch());
        }
    }

    /** A rebuild that is due takes the place of every command before it. */
    private void command(OptimizerCommand command) {
        if (!rebuildDue) {
            context.command(command);
        }
    }

    private Pruning pruning(String code) {
        return pruningByVersion.computeIfAbsent(
                state.code().version(code), version -> new Pruning(pruner, state, version));
    }
}
