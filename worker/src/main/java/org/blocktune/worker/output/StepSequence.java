package org.blocktune.worker.output;

import org.jspecify.annotations.Nullable;

/** Rising steps, each with its last value, of which only the last few and the best are kept. */
final class StepSequence {
    final RecentValues recent;
    private final boolean maximize;
    private double firstStep = Double.NaN;
    private double latestStep = Double.NaN;
    private @Nullable CurvePoint latest;
    private @Nullable CurvePoint bestBeforeLatest;
    private long size;

    StepSequence(boolean maximize, int kept) {
        recent = new RecentValues(kept);
        this.maximize = maximize;
    }

    /** Adds a step, or replaces the latest one's value. Says whether it did: an earlier step is left out. */
    boolean add(double step, MetricReading reading) {
        if (step < latestStep) {
            return false;
        }
        boolean replaces = step == latestStep;
        if (!replaces) {
            bestBeforeLatest = best();
            firstStep = size++ == 0 ? step : firstStep;
            latestStep = step;
        }
        latest = new CurvePoint(step, reading);
        recent.add(latest, replaces);
        return true;
    }

    /** Whether this step goes back to the start. */
    boolean restartsAt(double step) {
        return step < latestStep && step <= firstStep;
    }

    /** NaN while there is none, so that every comparison with it is false. */
    double latestStep() {
        return latestStep;
    }

    @Nullable
    CurvePoint latest() {
        return latest;
    }

    @Nullable
    CurvePoint best() {
        return latest == null ? null : CurvePoint.better(bestBeforeLatest, latest, maximize);
    }

    long size() {
        return size;
    }
}
