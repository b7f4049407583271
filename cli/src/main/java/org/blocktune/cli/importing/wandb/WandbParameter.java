package org.blocktune.cli.importing.wandb;

import java.util.List;
import org.blocktune.cli.importing.draft.PythonValues;
import org.blocktune.cli.writing.ParameterLine;

/**
 * One parameter of a W&amp;B sweep.
 *
 * @param path its name, after those of the groups that it is nested in
 * @param values those of a choice or a constant, and none for a range
 * @param isJson whether the values are JSON texts, which stand for values that no parameter can have, such as maps
 */
record WandbParameter(List<String> path, ParameterLine line, List<Object> values, boolean isJson) {
    String name() {
        return line.name();
    }

    boolean isConstant() {
        return line.keys().containsKey("value");
    }

    /** Whether its placeholder becomes the text that Python's {@code str} gives for the value, or the same number. */
    boolean isScalar() {
        return path.size() == 1 && !isJson && values.stream().noneMatch(List.class::isInstance);
    }

    boolean isBoolean() {
        return isScalar() && !values.isEmpty() && values.stream().allMatch(Boolean.class::isInstance);
    }

    WandbParameter asChoice() {
        return new WandbParameter(path, PythonValues.choice(name(), values), values, isJson);
    }

    /** A boolean as {@code --name}, or nothing. */
    WandbParameter asFlag() {
        ParameterLine flag = ParameterLine.flag(name()).with("on", "--" + name());
        if (line.keys().containsKey("default")) {
            flag = flag.with("default", line.keys().get("default"));
        }
        return new WandbParameter(path, values.size() == 1 ? flag.with("value", values.get(0)) : flag, values, isJson);
    }
}
