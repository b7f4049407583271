package org.blocktune.cli.init;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;

/** What {@code init} needs to know about the command line of a Hydra application. */
final class HydraOverrides {
    private final List<File> configFolders = new ArrayList<>();

    /** Looks for the config where Hydra's own examples and templates keep it: beside the script, or a folder above. */
    HydraOverrides(List<String> words, Path workdir) {
        File program = new File(words.get(Launchers.firstArgument(words) - 1));
        File script = program.isAbsolute() ? program : new File(workdir.toFile(), program.getPath());
        for (File base : List.of(workdir.toFile(), script.getParentFile(), new File(script.getParent(), ".."))) {
            Stream.of("conf", "config", "configs").forEach(name -> configFolders.add(new File(base, name)));
        }
    }

    static void refuseMultirun(List<String> arguments) {
        if (arguments.stream().anyMatch(word -> word.matches("-m|--multirun|hydra\\.mode=MULTIRUN"))) {
            throw new BadInputException("with Hydra's --multirun (-m), every trial would run a sweep of its own. Give"
                    + " init the command of one run, with one value in each override.");
        }
    }

    /** Where a further override goes: Hydra takes them only in one run, with no option between. */
    static int endOfOverrides(List<String> words) {
        int first = Launchers.firstArgument(words);
        for (int i = words.size() - 1; i >= first; i--) {
            if (words.get(i).matches("(?s)~.+|\\+{0,2}[\\w./@][\\w./@-]*=.*")) {
                return i + 1;
            }
        }
        return words.size();
    }

    /** Whether the override picks a file of a config group, as {@code optimizer=sgd} and {@code model=50} may. */
    boolean picksFromGroup(Argument override) {
        String group = override.key().replaceAll("^[+~]+", "");
        return group.matches(".*[/@].*")
                || configFolders.stream()
                        .map(folder -> new File(folder, group).list())
                        .filter(Objects::nonNull)
                        .anyMatch(files ->
                                List.of(files).contains(override.values().get(0) + ".yaml"));
    }
}
