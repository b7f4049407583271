package org.blocktune.coordinator.core;

import org.blocktune.coordinator.scheduler.StepContext;

/** Warns once if blocks spend much of their time waiting for the model's suggestions. */
final class SuggestionDelay {
    private static final long JUDGED_AFTER = 10_000;

    private final StepContext context;
    private final long launched;
    private long lastStep;
    private int lastWaiting;
    private int lastBusy;
    private long waited;
    private long worked;
    private boolean warned;

    SuggestionDelay(StepContext context) {
        this.context = context;
        launched = context.now();
        lastStep = launched;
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
        if (!warned && now - launched > JUDGED_AFTER && waited * 3 > worked) {
            warned = true;
            context.warn("trials end faster than the model can suggest new ones, so blocks wait "
                    + 100 * waited / (waited + worked)
                    + "% of the time. For trials this short, use `optimizer: genetic` or `sobol`, or fewer blocks.");
        }
    }
}
