package org.blocktune.worker.command;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.blocktune.optimizer.space.Parameter;

/**
 * What the checks of a command need to know of the space.
 *
 * @param all the parameters, the constants and the derived values
 * @param conditional those that have a {@code when}
 * @param parents those that a {@code when} names
 * @param inputs those that an expression of {@code derived} or {@code constraints} uses
 * @param space the parameters alone, with their values
 * @param constants by name
 */
public record ParameterNames(
        List<String> all,
        List<String> conditional,
        Set<String> parents,
        Set<String> inputs,
        List<Parameter> space,
        Map<String, Object> constants) {}
