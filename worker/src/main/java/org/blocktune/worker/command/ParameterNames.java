package org.blocktune.worker.command;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.optimizer.space.ChoiceParameter;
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
        Map<String, Object> constants) {
    /** The names that do their work without being passed: those that a {@code when} or an expression uses. */
    public Set<String> used() {
        return Stream.concat(parents.stream(), inputs.stream()).collect(Collectors.toSet());
    }

    /** The values of a choice, or the one of a constant. Those of a range or a derived value are not listed. */
    List<Object> listedValues(String name) {
        Object constant = constants.get(name);
        if (constant != null) {
            return List.of(constant);
        }
        return space.stream()
                .flatMap(parameter -> parameter.name().equals(name) && parameter instanceof ChoiceParameter choice
                        ? choice.values().stream()
                        : Stream.empty())
                .toList();
    }
}
