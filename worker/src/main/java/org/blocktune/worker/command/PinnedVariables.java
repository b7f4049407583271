package org.blocktune.worker.command;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.blocktune.model.objective.ObjectiveSpec.Allowance;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.model.objective.PinnedVariable;

/** Finds where a command chooses its own GPUs or port. Only the allocation tells whether that is a mistake. */
public final class PinnedVariables {
    private static final String GPUS = "(?:CUDA|ROCR|HIP)_VISIBLE_DEVICES";
    private static final String NAMES = GPUS + "|MASTER_PORT";
    private static final Pattern IN_COMMAND =
            Pattern.compile("\\b(" + NAMES + ")=[\"']?((?:\\d|GPU-|MIG-|\\{)[^\\s\"';&]*)");
    /** At the left margin, where it is under no condition. */
    private static final Pattern IN_SCRIPT = Pattern.compile(
            "(?m)^(?:os\\.environ\\[[\"']|export )?(" + GPUS + ")(?:[\"']] *= *[\"']|=[\"']?)(\\d[\\d,]*)");

    private PinnedVariables() {}

    public static List<PinnedVariable> of(Command command) {
        List<PinnedVariable> pins = new ArrayList<>();
        if (command.start().allowed().contains(Allowance.PINNED_VARIABLES)) {
            return pins;
        }
        command.env().forEach((name, value) -> {
            // No GPU at all is the same for every block, and the block's own value differs.
            if (name.matches(NAMES) && !value.matches("|-1|.*\\$\\{?(" + NAMES + ").*")) {
                pins.add(new PinnedVariable(name, value, "objective.env", false));
            }
        });
        command.words().stream()
                .flatMap(word -> IN_COMMAND.matcher(word).results())
                .forEach(pin -> pins.add(new PinnedVariable(pin.group(1), pin.group(2), "the command", false)));
        new Scripts(command)
                .texts()
                .forEach((file, text) -> IN_SCRIPT
                        .matcher(text)
                        .results()
                        .forEach(
                                pin -> pins.add(new PinnedVariable(pin.group(1), pin.group(2), file.getName(), true))));
        return pins;
    }
}
