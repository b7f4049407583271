package org.blocktune.worker.command;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.blocktune.model.objective.ObjectiveSpec.Command;

/** Commands for tests. */
final class Commands {
    private Commands() {}

    static Command of(Path folder, String... words) {
        return Command.of(List.of(words), folder.toString(), null, Map.of());
    }

    static Command in(String workdir, Command command) {
        return Command.of(command.words(), command.folder(), workdir, command.env());
    }

    static Command with(Map<String, String> env, Command command) {
        return Command.of(command.words(), command.folder(), command.workdir(), env);
    }
}
