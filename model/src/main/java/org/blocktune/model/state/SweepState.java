package org.blocktune.model.state;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.blocktune.model.attempt.CurveShape;
import org.blocktune.model.attempt.Readout;
import org.blocktune.model.attempt.Step;
import org.blocktune.model.secret.Redactor;
import org.blocktune.model.secret.Secrets;
import org.blocktune.model.sweep.History;
import org.blocktune.model.sweep.Launch;
import org.blocktune.model.sweep.StopReason;
import org.blocktune.model.sweep.SweepSettings;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;
import org.blocktune.model.sweep.WarmStartResult;
import org.blocktune.optimizer.OptimizerState;
import org.jspecify.annotations.Nullable;

/** A sweep's state. It changes only by events, so replaying the journal gives exactly the live state. */
public final class SweepState {
    private final List<TrialRecord> trials = new ArrayList<>();
    private final List<Launch> launches = new ArrayList<>();
    private final Set<Integer> told = new LinkedHashSet<>();
    private final List<List<Integer>> batches = new ArrayList<>();
    private final Map<Integer, Integer> ranksLost = new TreeMap<>();
    private final Set<Integer> refunded = new TreeSet<>();
    private final Map<String, String> storedSecrets = new TreeMap<>();
    private final Set<String> everyStoredSecret = new TreeSet<>();
    private Redactor redactor = Redactor.NONE;
    private @Nullable SweepSettings definition;
    private @Nullable String loaded;
    private @Nullable OptimizerState optimizer;
    private double optimizerSeconds;
    private List<WarmStartResult> evidence = List.of();
    private @Nullable TrialRecord best;

    /** Throws a {@link RuntimeException} for an event that cannot follow those before it. */
    public void apply(Event event) {
        if (event instanceof Event.Restored restored) {
            restore(restored.snapshot());
        } else if (event instanceof Event.Launched launched) {
            interruptRunning();
            define(launched.definition());
            loaded = launched.loaded();
            evidence = Objects.requireNonNullElse(launched.evidence(), evidence);
            launches.add(new Launch(launched.at(), 0, launched.blocks(), null));
            findBest(); // The goal may have changed.
        } else if (event instanceof Event.Started started) {
            start(started);
        } else if (event instanceof Event.Reported reported) {
            report(reported);
        } else if (event instanceof Event.Finished finished) {
            finish(finished);
        } else if (event instanceof Event.Interrupted interrupted) {
            interrupt(interrupted);
        } else if (event instanceof Event.Clocked clocked) {
            optimizerSeconds += clocked.optimizerSeconds();
            extendLaunch(clocked.at(), null);
        } else if (event instanceof Event.Stopped stopped) {
            extendLaunch(stopped.at(), stopped.reason());
        }
    }

    /** Marks the running trials as interrupted, as they are once their coordinator has crashed. */
    public void interruptRunning() {
        for (int id = 0; id < trials.size(); id++) {
            TrialRecord trial = trials.get(id);
            if (trial.state() == TrialState.RUNNING) {
                Launch last = launches.get(launches.size() - 1);
                double seconds =
                        Math.max(0, Math.round(last.seconds() * 1e3) - (trial.started() - last.started())) / 1e3;
                trials.set(id, interrupted(trial, "the job was killed", seconds));
            }
        }
    }

    /** Empty before the first launch. */
    public Optional<SweepSettings> definition() {
        return Optional.ofNullable(definition);
    }

    /** By variable, the latest secrets that the stored files hold as they were written. */
    public Map<String, String> storedSecrets() {
        return Collections.unmodifiableMap(storedSecrets);
    }

    /** A live view, oldest first. */
    public List<Launch> launches() {
        return Collections.unmodifiableList(launches);
    }

    /** A live view, by id. */
    public List<TrialRecord> trials() {
        return Collections.unmodifiableList(trials);
    }

    public TrialRecord trial(int id) {
        return trials.get(id);
    }

    /** The finished trials, in the order in which they finished. */
    public List<TrialRecord> told() {
        return told.stream().map(trials::get).toList();
    }

    /** How much of the budget is used. */
    public int finished() {
        return told.size();
    }

    public int batches() {
        return batches.size();
    }

    public int refunded() {
        return refunded.size();
    }

    public int ranksLost(int trial) {
        return ranksLost.getOrDefault(trial, 0);
    }

    public List<WarmStartResult> evidence() {
        return evidence;
    }

    public @Nullable TrialRecord best() {
        return best;
    }

    public @Nullable OptimizerState optimizer() {
        return optimizer;
    }

    /** Copies only references, so it is quick enough for the coordinator's own thread. */
    public Snapshot snapshot() {
        return new Snapshot(
                Snapshot.FORMAT,
                definition().orElseThrow(),
                loaded,
                List.copyOf(launches),
                List.copyOf(trials),
                List.copyOf(told),
                List.copyOf(batches),
                new TreeMap<>(ranksLost),
                List.copyOf(refunded),
                optimizer,
                optimizerSeconds,
                evidence);
    }

    private void restore(Snapshot snapshot) {
        if (definition != null) {
            throw new IllegalStateException("a snapshot follows other events");
        }
        define(snapshot.definition());
        loaded = snapshot.loaded();
        launches.addAll(snapshot.launches());
        snapshot.trials()
                .forEach(trial -> trials.add(
                        trial.asLoaded(redactor, snapshot.definition().seed())));
        told.addAll(snapshot.told());
        batches.addAll(snapshot.batches());
        ranksLost.putAll(snapshot.ranksLost());
        refunded.addAll(snapshot.refunded());
        optimizer = snapshot.optimizer();
        optimizerSeconds = snapshot.optimizerSeconds();
        evidence = snapshot.evidence();
        findBest();
    }

    private void start(Event.Started event) {
        List<Step> steps = List.of();
        List<TrialRecord.Span> earlier = List.of();
        CurveShape shape = null;
        boolean isNew = event.trial() == trials.size();
        if (!isNew) {
            TrialRecord before = expect(event.trial(), TrialState.INTERRUPTED);
            steps = before.steps();
            shape = before.shape();
            earlier = with(before.earlier(), new TrialRecord.Span(before.block(), before.started(), before.seconds()));
        }
        TrialRecord trial = new TrialRecord(
                event.trial(),
                TrialState.RUNNING,
                event.params(),
                null,
                Map.of(),
                steps,
                null,
                event.block(),
                event.ranks(),
                event.hosts(),
                event.gpus(),
                earlier.size() + 1,
                event.at(),
                0,
                earlier,
                TrialRecord.seedOf(definition().orElseThrow().seed(), event.trial()),
                Readout.UNKNOWN,
                shape);
        if (isNew) {
            trials.add(trial);
        } else {
            trials.set(event.trial(), trial);
        }
        refunded.remove(event.trial());
        if (event.optimizer() != null) {
            optimizer = event.optimizer();
        }
        extendLaunch(event.at(), null);
    }

    private void report(Event.Reported event) {
        TrialRecord old = expect(event.trial(), TrialState.RUNNING, TrialState.INTERRUPTED);
        List<Step> steps = new ArrayList<>(old.steps());
        CurveShape shape = event.shape();
        if (shape != null
                && old.shape() != null
                && shape.series() != old.shape().series()) {
            steps.clear();
        } else if (event.restart()) {
            steps.removeIf(step -> step.step() >= event.steps().get(0).step());
        }
        for (Step step : event.steps()) {
            if (!steps.isEmpty() && steps.get(steps.size() - 1).step() == step.step()) {
                steps.remove(steps.size() - 1);
            }
            steps.add(step);
        }
        trials.set(old.id(), old.withSteps(List.copyOf(steps), shape == null ? old.shape() : shape));
    }

    private void finish(Event.Finished event) {
        TrialRecord trial = ended(
                expect(event.trial(), TrialState.RUNNING, TrialState.INTERRUPTED),
                event.state(),
                event.value(),
                event.metrics(),
                event.error(),
                event.seconds(),
                Objects.requireNonNullElse(event.readout(), Readout.UNKNOWN));
        trials.set(trial.id(), trial);
        told.add(trial.id());
        refunded.remove(trial.id());
        if (trial.state() == TrialState.COMPLETE) {
            if (event.batch() == batches.size()) {
                batches.add(List.of(trial.id()));
            } else {
                batches.set(event.batch(), with(batches.get(event.batch()), trial.id()));
            }
            considerForBest(trial);
        }
        extendLaunch(event.at(), null);
    }

    private void interrupt(Event.Interrupted event) {
        TrialRecord old = expect(event.trial(), TrialState.RUNNING, TrialState.FAILED);
        trials.set(old.id(), interrupted(old, event.error(), event.seconds()));
        told.remove(old.id());
        if (event.cause() == Event.Cause.RANK_LOST) {
            ranksLost.merge(old.id(), 1, Integer::sum);
        } else if (event.cause() == Event.Cause.REFUNDED) {
            refunded.add(old.id());
        }
        extendLaunch(event.at(), null);
    }

    private TrialRecord expect(int id, TrialState... states) {
        TrialRecord trial = trials.get(id);
        if (!List.of(states).contains(trial.state())) {
            throw new IllegalStateException(
                    "trial " + id + " is already " + trial.state().word());
        }
        return trial;
    }

    private void extendLaunch(long at, @Nullable StopReason reason) {
        Launch last = launches.get(launches.size() - 1);
        launches.set(
                launches.size() - 1, new Launch(last.started(), (at - last.started()) / 1e3, last.blocks(), reason));
    }

    private void findBest() {
        best = null;
        trials.stream().filter(trial -> trial.state() == TrialState.COMPLETE).forEach(this::considerForBest);
    }

    private void considerForBest(TrialRecord trial) {
        if (best == null || History.bestFirst(definition().orElseThrow().goal()).compare(trial, best) < 0) {
            best = trial;
        }
    }

    /** A journal may hold secrets as they were written. They go no further than this. */
    private void define(SweepSettings stored) {
        Secrets secrets = new Secrets();
        definition = stored.withSweep(secrets.conceal(stored.sweep()));
        storedSecrets.putAll(secrets.values());
        everyStoredSecret.addAll(secrets.values().values());
        redactor = new Redactor(everyStoredSecret);
    }

    private TrialRecord interrupted(TrialRecord old, String why, double seconds) {
        return ended(old, TrialState.INTERRUPTED, null, Map.of(), why, seconds, Readout.UNKNOWN);
    }

    private TrialRecord ended(
            TrialRecord old,
            TrialState state,
            @Nullable Double value,
            Map<String, Double> metrics,
            @Nullable String error,
            double seconds,
            Readout readout) {
        return new TrialRecord(
                old.id(),
                state,
                old.params(),
                value,
                metrics,
                old.steps(),
                error == null || everyStoredSecret.isEmpty() ? error : redactor.redact(error),
                old.block(),
                old.ranks(),
                old.hosts(),
                old.gpus(),
                old.attempts(),
                old.started(),
                seconds,
                old.earlier(),
                old.seed(),
                readout,
                old.shape());
    }

    private static <T> List<T> with(List<T> list, T last) {
        List<T> longer = new ArrayList<>(list);
        longer.add(last);
        return List.copyOf(longer);
    }
}
