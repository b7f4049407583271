package org.blocktune.model.objective;

/**
 * A variable that each block needs its own value of, and that the user sets for all.
 *
 * @param place where it is set, as a message names it
 * @param inScript whether a script sets it, which matters only where there are GPUs
 */
public record PinnedVariable(String name, String value, String place, boolean inScript) {}
