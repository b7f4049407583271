package org.blocktune.coordinator.core;

import java.util.ArrayDeque;
import java.util.Deque;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;

/** What the lengths of trials imply: whether one more fits before the deadline, and whether the optimizer keeps up. */
final class DeadlineEstimator {
    private static final int REMEMBERED = 51;
    private static final long JUDGED_AFTER = 10_000;

    private final StepContext context;
    private final CoreSettings settings;
    private final Deque<Double> lengths = new ArrayDeque<>();
    private final long launched;
    private long typical;
    private long lastStep;
    private int lastWaiting;
    private int lastBusy;
    private long waited;
    private long worked;
    private boolean warned;

    DeadlineEstimator(StepContext context, CoreSettings settings) {
        this.context = context;
        this.settings = settings;
        launched = context.now();
        lastStep = launched;
        context.state().told().forEach(this::finished);
    }

    void finished(TrialRecord trial) {
        // A later attempt may have gone on from a checkpoint, so only a first one shows a whole trial's length.
        if (settings.deadline() != Long.MAX_VALUE && trial.state() == TrialState.COMPLETE && trial.attempts() == 1) {
            lengths.add(trial.seconds());
            if (lengths.size() > REMEMBERED) {
                lengths.remove();
            }
            typical = Math.round(1e3 * lengths.stream().sorted().toList().get(lengths.size() / 2));
        }
    }

    /** A block's first trial always starts: with a limit shorter than a trial, checkpoints still carry it forward. */
    boolean hasTimeFor(BlockState block) {
        return !block.hasStarted || context.now() + typical <= settings.deadline();
    }

    /** Notes how many blocks wait for a suggestion and how many work, from now until the next step. */
    void watch(int waiting, int busy) {
        long now = context.now();
        if (now - launched > JUDGED_AFTER / 2) { // The first fits also load and compile the model's code.
            waited += (now - lastStep) * lastWaiting;
            worked += (now - lastStep) * lastBusy;
        }
        lastStep = now;
        lastWaiting = waiting;
        lastBusy = busy;
        if (!warned
                && settings.prefetch() == CoreSettings.Prefetch.FRESH
                && now - launched > JUDGED_AFTER
                && waited * 3 > worked) {
            warned = true;
            context.warn("trials end faster than the model can suggest new ones, so blocks wait "
                    + 100 * waited / (waited + worked)
                    + "% of the time. For trials this short, use `optimizer: genetic` or `sobol`, or fewer blocks.");
        }
    }
}
