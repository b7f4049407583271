package org.blocktune.coordinator.scheduler;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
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
import org.blocktune.model.sweep.Ranking;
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
 * Decides what runs next and what stops, for one launch: a repeat of the best point, retries, first points and suggestions, in that order, and pruning. Every verdict is journaled, so a resume makes none again.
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
    /** The interrupted trials that wait to run again. */
    private final NavigableSet<Integer> retries = new TreeSet<>();

    /** The running trials whose latest report has no verdict yet, in the order in which those came. */
    private final Set<ScheduledTrial> unjudged = new LinkedHashSet<>();

    private final Deque<Point> first = new ArrayDeque<>();
    private final RepeatQueue repeats;
    private final ReportingWarnings warnings;

    private int budget;
    private int running;
    /** Whether the optimizer has yet to be built, or has been told of a failure that was then taken back. */
    private boolean rebuildDue = true;

    /** The launch must be in the journal. {@code pruner} makes one that has seen no report, and is null for no pruning. */
    public Scheduler(StepContext context, Prefetch prefetch, @Nullable Supplier<Pruner> pruner) {
        this.context = context;
        this.pruner = pruner;
        state = context.state();
        settings = state.settings().orElseThrow();
        evaluator = settings.evaluator();
        space = evaluator.space();
        budget = Objects.requireNonNullElse(settings.budget(), Integer.MAX_VALUE);
        warnings = new ReportingWarnings(context, settings, pruner != null);
        suggestions = new SuggestionQueue(context, prefetch);
        repeats = new RepeatQueue(state, space, this::command);
        for (TrialRecord trial : state.trials()) {
            if (trial.state() == TrialState.INTERRUPTED && space.containsAllowed(trial.point())) {
                retries.add(trial.id());
            }
            if (!trial.state().finished() || state.ranking().guides(trial)) {
                suggestions.exclude(trial.point());
            }
        }
        planFirstPoints();
        planRepeat();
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
        if (state.finished() + running >= budget) {
            return null;
        }
        int newId = state.trials().size();
        if (repeats.best() != null && (room() > 0 || repeats.plan().urgent())) {
            return start(newId, repeats.takeBest().values(), place, null);
        }
        for (int id : retries) {
            if (mayRetry.test(id)) {
                retries.remove(id);
                return start(id, state.trial(id).params(), place, null);
            }
        }
        if (room() <= 0) {
            return null;
        } else if (!first.isEmpty()) {
            return start(newId, first.remove().values(), place, null);
        }
        SuggestionQueue.Ready next = suggestions.take();
        if (next != null) {
            return start(newId, next.point().values(), place, next.state());
        }
        Point again = suggestions.isExhausted() ? repeats.takeOther() : null;
        return again == null ? null : start(newId, again.values(), place, null);
    }

    public boolean waitsToRunAgain(int id) {
        return retries.contains(id);
    }

    /** Starts a trial that {@link #waitsToRunAgain}, out of turn. */
    public ScheduledTrial runAgain(int id, Place place) {
        retries.remove(id);
        return Objects.requireNonNull(start(id, state.trial(id).params(), place, null), "it has run before");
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
        retries.add(trial.id());
    }

    /** Completes a trial with the result of an attempt that was given up, unless the trial has started again. */
    public void completeLate(ScheduledTrial trial, Outcome outcome, double seconds) {
        if (trial.matchesRecord() && retries.remove(trial.id())) {
            trial.saveLateSteps();
            finish(trial.id(), TrialState.COMPLETE, outcome, seconds);
        }
    }

    /** Completes an interrupted trial with the result that its leader saved. */
    public void adopt(int trial, SavedResult saved) {
        if (!saved.steps().isEmpty()) {
            context.journal(new Event.Reported(trial, saved.steps(), true, saved.shape()));
        }
        retries.remove(trial);
        Readout readout = Objects.requireNonNullElse(saved.readout(), Readout.UNKNOWN);
        finish(trial, TrialState.COMPLETE, Outcome.of(saved.value(), saved.metrics(), null, readout), saved.seconds());
    }

    /** Fails an interrupted trial for good, if it waits to run again. */
    public void giveUp(int trial, String why) {
        if (retries.remove(trial)) {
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
        if (space.containsAllowed(trial.point())) {
            retries.add(id);
        }
        rebuildDue = true;
    }

    /** Call it after journaling {@link Event.CodeChanged} in mid-launch. */
    public void codeChanged() {
        repeats.codeChanged();
        planRepeat();
    }

    /** Builds the optimizer anew, if it must forget something. Call it at the end of each step. */
    public void updateOptimizer() {
        if (!rebuildDue) {
            return;
        }
        rebuildDue = false;
        Stream<Point> unfinished = state.trials().stream()
                .filter(trial -> trial.state() == TrialState.RUNNING || retries.contains(trial.id()))
                .map(TrialRecord::point);
        Ranking ranking = state.ranking();
        context.command(new OptimizerCommand.Rebuild(
                state.results().stream()
                        .filter(ranking::guides)
                        .map(ranking::view)
                        .toList(),
                Stream.of(
                                unfinished,
                                Stream.ofNullable(repeats.best()),
                                first.stream(),
                                suggestions.reservedAfterRebuild())
                        .flatMap(points -> points)
                        .toList(),
                state.optimizer()));
    }

    public int running() {
        return running;
    }

    /** How many new trials the budget allows. */
    public int room() {
        return budget - state.finished() - running - retries.size();
    }

    /** Whether a trial may start, now or once the optimizer has answered. */
    public boolean hasWork() {
        return state.finished() + running < budget && !isExhausted();
    }

    public boolean isBudgetSpent() {
        return state.finished() >= budget;
    }

    /** Whether the space has no point left for a new trial. */
    public boolean hasNoNewPoints() {
        return suggestions.isExhausted() && first.isEmpty() && repeats.isEmpty();
    }

    /** Whether, besides, no trial waits to run again. */
    public boolean isExhausted() {
        return hasNoNewPoints() && retries.isEmpty();
    }

    /** Null if the trial has failed at once, since an expression has no value at its point. */
    private @Nullable ScheduledTrial start(
            int id, Map<String, Object> params, Place place, @Nullable OptimizerState optimizer) {
        TrialRecord before = id < state.trials().size() ? state.trial(id) : null;
        boolean continues = before != null
                && state.code().isCurrent(before.code())
                && settings.readsSameCurveAs(state.settingsOf(before));
        context.journal(new Event.Started(
                context.now(),
                id,
                params,
                place.block(),
                place.ranks(),
                place.hosts(),
                place.gpus(),
                Objects.equals(optimizer, state.optimizer()) ? null : optimizer));
        TrialRecord started = state.trial(id);
        repeats.started(started);
        Map<String, Object> values;
        try {
            values = evaluator.valuesOf(params);
        } catch (ExpressionException e) {
            finish(id, TrialState.FAILED, Outcome.failed(e.describe()), 0);
            return null;
        }
        running++;
        return new ScheduledTrial(
                context,
                this::pruning,
                new Attempt(id, started.attempts(), Objects.requireNonNull(started.seed()), values, continues),
                !repeats.plan().isRepeat(started) && !settings.defaultPoint().equals(Optional.of(params)));
    }

    private List<ScheduledTrial> judge(Collection<ScheduledTrial> trials) {
        List<ScheduledTrial> pruned = new ArrayList<>();
        for (ScheduledTrial trial : List.copyOf(trials)) {
            StepReport report = trial.judge();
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

    private void release(ScheduledTrial trial) {
        unjudged.remove(trial);
        trial.saveSteps();
        running--;
    }

    private void finish(int id, TrialState end, Outcome outcome, double seconds) {
        Map<String, Double> metrics = TrialResult.merge(
                state.trial(id).result().metric(),
                end == TrialState.FAILED ? null : outcome.value(),
                outcome.metrics());
        context.journal(new Event.Finished(
                context.now(), id, end, metrics, outcome.error(), seconds, context.batch(), outcome.readout()));
        TrialRecord trial = state.trial(id);
        Ranking ranking = state.ranking();
        repeats.finished(trial);
        if (ranking.guides(trial)) {
            command(new OptimizerCommand.Tell(ranking.view(trial)));
        } else {
            command(new OptimizerCommand.Withdraw(List.of(trial.point())));
            suggestions.release(trial.point());
        }
        context.announce(ranking.view(trial), outcome.line());
        if (end == TrialState.COMPLETE) {
            pruning(trial.code()).completed(trial);
            warnings.completed(trial);
            if (!ranking.counts(trial) && repeats.plan().isOutdatedBy(trial, state, running)) {
                planRepeat();
            }
        }
    }

    private void planFirstPoints() {
        FirstPoints points = FirstPoints.of(state);
        first.addAll(points.toRun());
        for (int failed : points.failed()) {
            if (room() < first.size()) { // The budget has no room for a second trial, so the failed one runs again.
                first.remove(state.trial(failed).point());
                retry(failed, Event.Cause.REFUNDED);
            }
        }
        first.forEach(suggestions::exclude);
        points.warnings(state.trials().isEmpty() ? 0 : first.size() - Math.max(0, room()))
                .forEach(context::warn);
    }

    private void planRepeat() {
        repeats.replan(first);
        if (repeats.plan().urgent()) {
            budget = Math.max(budget, state.finished() + running + 1);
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
