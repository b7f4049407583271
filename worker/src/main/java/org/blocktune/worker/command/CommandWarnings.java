package org.blocktune.worker.command;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.blocktune.model.objective.ObjectiveSpec.Allowance;
import org.blocktune.model.objective.ObjectiveSpec.Command;

/** Finds what is probably a mistake in a command, but cannot give a wrong result unnoticed. */
final class CommandWarnings {
    private final Command command;
    private final CommandMistakes mistakes;
    private final List<String> warnings = new ArrayList<>();

    private CommandWarnings(Command command, ParameterNames parameters) {
        this.command = command;
        mistakes = new CommandMistakes(command, parameters);
    }

    static List<String> of(Command command, ParameterNames parameters) {
        CommandWarnings found = new CommandWarnings(command, parameters);
        found.noParameter();
        found.sharedFiles();
        found.filesLeftBehind();
        found.missingScript();
        found.variables();
        found.textThatLooksLikeAList(parameters);
        found.warnings.addAll(ConfigCheck.warnings(found.mistakes.template()));
        return List.copyOf(found.warnings);
    }

    /** If the program has no other way to them, the sweep stops at ten equal results. */
    private void noParameter() {
        if (!allows(Allowance.UNUSED_PARAMETERS) && mistakes.givesNoParameter()) {
            warnings.add("the command is never given a parameter. Add \"{args}\" to it, unless the program reads"
                    + " BLOCKTUNE_PARAMS");
        }
    }

    private void sharedFiles() {
        mistakes.sharedPlaces().stream()
                .filter(place -> place.kind() == OutputOptions.Kind.OTHER_FILE && !allows(Allowance.SHARED_OUTPUT))
                .forEach(place -> warnings.add("every trial is given the same file (" + place.shown()
                        + "). If they write to it, put it under \"{trial_dir}\""));
    }

    private void filesLeftBehind() {
        String workdir = command.workdir();
        if (workdir == null || !mistakes.varies(workdir)) {
            return;
        }
        command.words().stream()
                .skip(1)
                .filter(word -> !word.startsWith("/") && new File(command.folder(), word).isFile())
                .forEach(word -> warnings.add(word + " is in the sweep file's folder, but the command runs in "
                        + workdir + ". Write \"{folder}/" + word + "\""));
    }

    /** The script may be on the workers' hosts alone. */
    private void missingScript() {
        List<String> words = command.words();
        String workdir = Objects.requireNonNullElse(command.workdir(), "");
        if (words.size() < 2
                || !words.get(0).matches("(.*/)?python[\\d.]*")
                || !words.get(1).matches("[^-].*\\.py")
                || mistakes.varies(words.get(1))
                || mistakes.varies(workdir)) {
            return;
        }
        File script =
                Scripts.resolve(Scripts.resolve(new File(command.folder()), workdir, command), words.get(1), command);
        if (!script.exists()) {
            warnings.add("there is no file " + script
                    + ". A relative path starts at the sweep file's folder, or at objective.workdir");
        }
    }

    private void variables() {
        if (!mistakes.hasShell() && !allows(Allowance.LITERAL_ARGUMENTS)) {
            command.words().stream()
                    .filter(word -> word.matches("(?:[\\w-]+=)?\\$\\{?[A-Z_]{2}.*"))
                    .forEach(word -> warnings.add("no shell runs the command, so the program gets " + word
                            + " as it stands. Write the value out, or use [bash, -c, '...']"));
        }
    }

    private void textThatLooksLikeAList(ParameterNames parameters) {
        if (!mistakes.template().hydra().isHydra() || allows(Allowance.LITERAL_ARGUMENTS)) {
            return;
        }
        for (String name : parameters.all()) {
            parameters.listedValues(name).stream()
                    .filter(value -> value instanceof String text && text.matches("\\[.*]|null"))
                    .findFirst()
                    .ifPresent(text -> warnings.add("Hydra gets the value \"" + text + "\" of " + name
                            + " as text. If it should not be text, remove its quotes in 'space'"));
        }
    }

    private boolean allows(Allowance allowance) {
        return command.start().allowed().contains(allowance);
    }
}
