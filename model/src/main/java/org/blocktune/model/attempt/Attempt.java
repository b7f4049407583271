package org.blocktune.model.attempt;

import java.util.Map;

/**
 * One run of a trial.
 *
 * @param number 1 for the trial's first run
 * @param seed from 0 to 2^31 - 1, which every library takes; the same in every attempt
 * @param repeat which of its point's runs the trial is, from 0
 * @param params the active parameters in the space's order, then the constants and the derived values
 * @param continues whether what earlier attempts printed and reported is the start of this attempt's curve. It is not if
 *     they ran other code, or were read by another metric or other rules.
 */
public record Attempt(int trial, int number, long seed, int repeat, Map<String, Object> params, boolean continues) {
    /** An attempt that continues the earlier ones, if there are any. */
    public Attempt(int trial, int number, long seed, Map<String, Object> params) {
        this(trial, number, seed, 0, params, number > 1);
    }
}
