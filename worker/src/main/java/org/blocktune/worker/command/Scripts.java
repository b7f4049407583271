package org.blocktune.worker.command;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.blocktune.model.host.HomeFolder;
import org.blocktune.model.objective.ObjectiveSpec.Command;
import org.jspecify.annotations.Nullable;

/** The text of the files that a command names, of the scripts that those start, and of the local modules that they import. */
final class Scripts {
    private static final long LARGEST = 4 << 20;
    private static final int MOST_FILES = 1000;
    private static final Pattern WORD_BREAK = Pattern.compile("[\\s\"';&|()<>=]+");

    /** The groups are the leading dots, the module, and the names: in parentheses, on one line, or of a plain import. */
    private static final Pattern IMPORT = Pattern.compile("(?m)^[ \\t]*+(?:from +(\\.*+)([\\w.]*+) +import *+"
            + "(?:\\(([^)]{0,5000}+)|([\\w, ]*+))|import +([\\w., ]++))");

    /** The nearest first. Latin-1 decodes any bytes, and all that is looked for is ASCII. */
    private final Map<File, String> texts = new LinkedHashMap<>();

    private final Map<File, Boolean> isFolder = new HashMap<>();
    private final Set<File> offered = new HashSet<>();
    private final Deque<File> unread = new ArrayDeque<>();
    private final List<File> roots = new ArrayList<>();
    private final Function<File, @Nullable String> reader;
    private boolean sawPython;

    Scripts(Command command) {
        this(command, Scripts::readText);
    }

    /** {@code reader} is asked once for each path that may be such a file, and gives null where it is none. */
    Scripts(Command command, Function<File, @Nullable String> reader) {
        this.reader = reader;
        File folder = new File(command.folder());
        roots.add(resolve(folder, Objects.requireNonNullElse(command.workdir(), "."), command));
        roots.add(folder);
        for (String entry : command.env().getOrDefault("PYTHONPATH", ".").split(":")) {
            roots.add(resolve(folder, entry, command));
        }
        List<String> named = PythonFunction.of(command)
                .map(function -> function.sourceWords(command))
                .orElse(command.words());
        List<String> words = new ArrayList<>(named);
        named.stream()
                .filter(word -> word.contains(" ") || word.contains("="))
                .forEach(word -> words.addAll(List.of(WORD_BREAK.split(word))));
        find(words, roots, command);
        while (!unread.isEmpty() && texts.size() < MOST_FILES) {
            read(unread.remove(), command);
        }
    }

    /** A path of the command's, with {@code ~/} and <code>{folder}</code> filled in. */
    static File resolve(File base, String word, Command command) {
        String path = HomeFolder.expand(word).replace("{folder}", command.folder());
        return path.startsWith("/") ? new File(path) : new File(base, path);
    }

    /** Null for anything but a small, regular text file. */
    static @Nullable String readText(File file) {
        String text = readBytes(file);
        return text == null || text.indexOf('\0') >= 0 ? null : text;
    }

    /** One character for each byte. Null for anything but a small, regular file. */
    static @Nullable String readBytes(File file) {
        long length = file.length();
        if (!file.isFile() || length > LARGEST) {
            return null;
        }
        try {
            // The kernel's files show a length of 0, and reading one may never end.
            return length == 0 ? "" : Files.readString(file.toPath(), StandardCharsets.ISO_8859_1);
        } catch (IOException unreadable) {
            return null;
        }
    }

    static boolean isShellScript(File file, String text) {
        return file.getName().matches(".*\\.(ba)?sh") || firstLine(text).matches("#!.*sh\\b.*");
    }

    Map<File, String> texts() {
        return texts;
    }

    boolean mention(Pattern pattern) {
        return texts.values().stream().anyMatch(pattern.asPredicate());
    }

    /** Whether the first Python file, which is the one that runs, is a Hydra application. */
    boolean useHydra() {
        return texts.entrySet().stream()
                .filter(file -> file.getKey().getName().endsWith(".py"))
                .limit(1)
                .anyMatch(file -> file.getValue().contains("@hydra.main"));
    }

    private void find(List<String> words, List<File> bases, Command command) {
        String before = "";
        for (String word : words) {
            for (File base : bases) {
                if (before.equals("-m")) {
                    findModule(base, word);
                } else {
                    offer(resolve(base, word, command));
                }
            }
            before = word;
        }
    }

    /** Importing a module also runs the {@code __init__.py} of each package around it. */
    private void findModule(File base, String name) {
        File module = base;
        for (String part : name.strip().split("\\.")) {
            offer(new File(module, part + ".py"));
            module = new File(module, part);
            offer(new File(module, "__init__.py"));
            if (!isFolder.computeIfAbsent(module, File::isDirectory)) {
                return;
            }
        }
        offer(new File(module, "__main__.py"));
    }

    private void offer(File file) {
        try {
            File normal = file.toPath().normalize().toFile();
            if (offered.add(normal)) {
                unread.add(normal);
            }
        } catch (InvalidPathException notAPath) {
            // Any word of a command or a script is tried as a path.
        }
    }

    private void read(File file, Command command) {
        String text = reader.apply(file);
        if (text == null) {
            return;
        }
        texts.put(file, text);
        File folder = Objects.requireNonNull(file.getAbsoluteFile().getParentFile());
        List<File> bases =
                Stream.concat(Stream.of(folder), roots.stream()).distinct().toList();
        if (file.getName().endsWith(".py") || firstLine(text).matches("#!.*python.*")) {
            if (!sawPython) {
                sawPython = true;
                roots.add(folder); // Python looks for every module beside the script that it runs.
            }
            IMPORT.matcher(text).results().forEach(found -> findImport(found, folder, bases));
        } else if (isShellScript(file, text)) {
            // In "$(dirname "$0")/train.py" and "$HERE/train.py", what follows the variable is tried beside the script.
            find(
                    WORD_BREAK
                            .splitAsStream(text.replaceAll("(?:\\$\\{?\\w+}?|\\))\"?/", " "))
                            .toList(),
                    bases,
                    command);
        }
    }

    private void findImport(MatchResult found, File folder, List<File> bases) {
        int dots = Objects.requireNonNullElse(found.group(1), "").length();
        String from = Objects.requireNonNullElse(found.group(2), "");
        String names = found.group(found.start(3) >= 0 ? 3 : found.start(4) >= 0 ? 4 : 5);
        for (File base : dots == 0 ? bases : List.of(new File(folder, "../".repeat(dots - 1) + "."))) {
            for (String name : names.replaceAll("#.*", "").split(",")) {
                findModule(
                        base, (from.isEmpty() ? "" : from + ".") + name.strip().split(" ")[0]);
            }
        }
    }

    private static String firstLine(String text) {
        return text.lines().findFirst().orElse("");
    }
}
