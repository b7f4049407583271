package org.blocktune.worker.command;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.blocktune.model.objective.ObjectiveSpec.StartRules;

/** Commands for tests. */
final class Commands {
    private Commands() {}

    static Command of(Path folder, String... words) {
        return Command.of(List.of(words), folder.toString(), null, Map.of());
    }

    static Command with(StartRules start, Command command) {
        return new Command(
                command.words(), command.folder(), command.workdir(), command.env(), command.reading(), start);
    }

    /** Words are parted by spaces, and {@code ·} is a space within a word. */
    static String[] words(String line) {
        return Stream.of(line.split(" +")).map(word -> word.replace('·', ' ')).toArray(String[]::new);
    }

    static Command in(String workdir, Command command) {
        return Command.of(command.words(), command.folder(), workdir, command.env());
    }

    static Command with(Map<String, String> env, Command command) {
        return Command.of(command.words(), command.folder(), command.workdir(), env);
    }
}
