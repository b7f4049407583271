package org.blocktune.model.attempt;

import java.util.Map;

/**
 * One run of a trial.
 *
 * @param number 1 for the trial's first run
 * @param seed from 0 to 2^31 - 1, which every library takes; the same in every attempt
 * @param params the active parameters in the space's order: {@code Double}, {@code Long}, {@code String} or {@code Boolean}
 */
public record Attempt(int trial, int number, long seed, Map<String, Object> params) {}
