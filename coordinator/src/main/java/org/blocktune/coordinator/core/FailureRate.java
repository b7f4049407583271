package org.blocktune.coordinator.core;

import java.util.List;
import org.blocktune.model.sweep.TrialRecord;
import org.blocktune.model.sweep.TrialState;

/** How often the sweep's trials fail on blocks that work, and so how many failures in a row chance explains. */
final class FailureRate {
    /** The counts fade beyond this many trials, since a search moves in and out of regions that fail. */
    private static final double WINDOW = 200;

    private static final double UNLIKELY = 0.01;
    private static final double IMPLAUSIBLE = 0.002;

    private double successes;
    private double failures;
    private long allSuccesses;

    /** Starts from the results of earlier launches. */
    FailureRate(List<TrialRecord> results) {
        results.forEach(trial -> {
            if (trial.state() == TrialState.FAILED) {
                addFailures(1);
            } else {
                addSuccess();
            }
        });
    }

    void addSuccess() {
        successes++;
        allSuccesses++;
        fade();
    }

    void addFailures(int count) {
        failures += count;
        fade();
    }

    boolean isKnown() {
        return allSuccesses > 0;
    }

    /** The chance that so many given trials all fail. With no results, the rate is taken as a half. */
    double chanceOf(int inARow) {
        return Math.pow((failures + 0.5) / (failures + successes + 1), inARow);
    }

    boolean isUnlikely(int inARow) {
        return chanceOf(inARow) < UNLIKELY;
    }

    /**
     * Whether that many failures in a row should not have come anywhere in the sweep so far. With a uniform prior on the rate, their chance is the product of (f + 1 + i) / (f + s + 2 + i) for i below their number. A streak can begin after each success, so that chance is multiplied by their number.
     */
    boolean isImplausible(int inARow) {
        double expected = allSuccesses + 1.0;
        for (int i = 0; i < inARow && expected >= IMPLAUSIBLE; i++) {
            expected *= (failures + 1 + i) / (failures + successes + 2 + i);
        }
        return expected < IMPLAUSIBLE;
    }

    private void fade() {
        double scale = Math.min(1, WINDOW / (successes + failures));
        successes *= scale;
        failures *= scale;
    }
}
