package org.blocktune.model.sweep;

/**
 * How the allocation was spent, over all launches.
 *
 * @param utilization the time in trials over the time that blocks existed
 */
public record Usage(double wallSeconds, double trialSeconds, double optimizerSeconds, double utilization) {}
