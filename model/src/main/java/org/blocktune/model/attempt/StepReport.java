package org.blocktune.model.attempt;

import java.util.Map;

/**
 * A trial's value at a step.
 *
 * @param series which of the output's curves the value is on. A higher number is a better measure of the trial, as a
 *     validation loss is beside a training loss. Only values of one series may be compared.
 * @param metrics the other finite values that the trial gave with it
 */
public record StepReport(Step step, Kind kind, int series, Map<String, Double> metrics) {
    /** A step is judged on its last value, and only a later step shows which value that was. */
    public enum Kind {
        /** The step's first value. More may follow. */
        FIRST,
        /** The step is over, and this was its only value. */
        ONLY,
        /** The step is over, and this was the last of several, or of what could have been several. */
        LAST
    }

    /** The report of a trial that has one curve, and one value a step. */
    public static StepReport only(double step, double value) {
        return new StepReport(Step.of(step, value), Kind.ONLY, 0, Map.of());
    }
}
