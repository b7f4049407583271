package org.blocktune.worker.command;

import java.util.List;
import java.util.Set;

/**
 * What the checks of a command need to know of the space.
 *
 * @param conditional those that have a {@code when}
 * @param parents those that a {@code when} names
 */
public record ParameterNames(List<String> all, List<String> conditional, Set<String> parents) {}
