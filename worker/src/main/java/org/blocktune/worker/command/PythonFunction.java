package org.blocktune.worker.command;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.blocktune.model.BadInputException;
import org.blocktune.model.objective.ObjectiveSpec.Command;

/**
 * The value of {@code objective.function}. Its trials are commands: Python runs {@value #STARTER} of Blocktune's Python
 * package, which calls the function.
 *
 * @param source a module's name, or a path that ends in {@code .py}
 */
public record PythonFunction(String source, String name) {
    private static final String STARTER = "_start_trial.py";

    /** In {@code env}, a file in which {@code blocktune.run} keeps a digest of the values that the function gets from its caller. */
    private static final String CALL = "BLOCKTUNE_CALL";

    private static final String DOTTED_NAME = "[\\p{L}_][\\p{L}\\p{M}\\p{N}_.-]*";
    private static final Pattern TARGET = Pattern.compile("(.+\\.py|" + DOTTED_NAME + "):(" + DOTTED_NAME + ")");

    /** The line with which the starter sums up a failure. */
    private static final Pattern FAILURE = Pattern.compile("\nblocktune\\.failed (.*)");

    /** Throws {@link BadInputException} unless the text is {@code module:function} or {@code file.py:function}. */
    public static PythonFunction parse(String target) {
        Matcher parts = TARGET.matcher(target);
        if (!parts.matches()) {
            throw new BadInputException("\"" + target + "\" does not name a function. Write a module or a file, a colon"
                    + " and the function's name, as in train:objective or src/train.py:objective.");
        }
        return new PythonFunction(parts.group(1), parts.group(2));
    }

    /** Empty unless the command has the {@link #words} of a function. */
    static Optional<PythonFunction> of(Command command) {
        List<String> words = command.words();
        return words.size() == 4 && words.get(1).endsWith("/" + STARTER)
                ? Optional.of(parse(words.get(3)))
                : Optional.empty();
    }

    /** The command that calls it. Its module or file is looked for in {@code folder}. */
    public List<String> words(String python, Path pythonPackage, Path folder) {
        return Stream.of(python, pythonPackage.resolve(STARTER).toString(), folder.toString(), source + ":" + name)
                .map(CommandCheck::literal)
                .toList();
    }

    /** Throws {@link BadInputException} if the command is that of a function in a file, and the file is missing. */
    public static void checkFile(Command command) {
        of(command).filter(PythonFunction::isInFile).ifPresent(function -> {
            File file = Scripts.resolve(new File(command.folder()), function.source, command);
            if (!file.isFile()) {
                throw new BadInputException(
                        file + " does not exist. A relative path starts from the sweep file's folder.");
            }
        });
    }

    /** The arguments with which Python would run the user's code. The starter is no part of that. */
    List<String> sourceWords(Command command) {
        return Stream.concat(
                        isInFile() ? Stream.of(source) : Stream.of("-m", source),
                        Stream.ofNullable(command.env().get(CALL))
                                .map(path -> path.replace("$$", "$").replaceAll("\\{(\\{[^{}]*})}", "$1")))
                .toList();
    }

    /** What an edit of a file can change for a trial. Of the function's own file, that is not the call of the sweep. */
    String relevantText(File file, String text) {
        String own = isInFile() ? new File(source).getName() : source.replaceFirst(".*\\.", "") + ".py";
        return file.getName().equals(own) ? ImportedCode.of(text, name) : text;
    }

    /** An error whose last lines have the starter's summary, with that summary and the hint as its first line. */
    static String withOwnCause(String error, String hint) {
        Matcher summary = FAILURE.matcher(error);
        return summary.find()
                ? summary.group(1)
                        + hint
                        + error.substring(error.indexOf('\n'), summary.start())
                        + error.substring(summary.end())
                : error;
    }

    private boolean isInFile() {
        return source.endsWith(".py");
    }
}
