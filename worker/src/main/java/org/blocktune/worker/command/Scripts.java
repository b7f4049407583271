package org.blocktune.worker.command;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.blocktune.model.host.HomeFolder;
import org.blocktune.model.objective.ObjectiveSpec.Command;

/** The text of the files that a command names, of the scripts that those start, and of the local modules that they import. */
final class Scripts {
    private static final long LARGEST = 4 << 20;
    private static final int MOST_FILES = 100;
    private static final Pattern WORD_BREAK = Pattern.compile("[\\s\"';&|()<>=]+");
    private static final Pattern IMPORT =
            Pattern.compile("(?m)^[ \\t]*+(?:from +\\.?([\\w.]*+) +import +\\(?\\s*+([\\w, ]*+)|import +([\\w., ]++))");

    /** The nearest first. Latin-1 decodes any bytes, and all that is looked for is ASCII. */
    private final Map<File, String> texts = new LinkedHashMap<>();

    private final Deque<File> unread = new ArrayDeque<>();
    private final List<File> roots = new ArrayList<>();

    Scripts(Command command) {
        File folder = new File(command.folder());
        roots.add(resolve(folder, Objects.requireNonNullElse(command.workdir(), "."), command));
        roots.add(folder);
        for (String entry : command.env().getOrDefault("PYTHONPATH", ".").split(":")) {
            roots.add(resolve(folder, entry, command));
        }
        List<String> words = new ArrayList<>(command.words());
        command.words().stream()
                .filter(word -> word.contains(" "))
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

    private void findModule(File base, String name) {
        String path = name.strip().replace('.', '/');
        for (String ending : List.of(".py", "/__main__.py", "/__init__.py")) {
            offer(new File(base, path + ending));
        }
    }

    private void offer(File file) {
        if (file.isFile() && file.length() <= LARGEST) {
            unread.add(file.toPath().normalize().toFile());
        }
    }

    private void read(File file, Command command) {
        if (texts.containsKey(file)) {
            return;
        }
        String text;
        try {
            text = Files.readString(file.toPath(), StandardCharsets.ISO_8859_1);
        } catch (IOException unreadable) {
            return;
        }
        texts.put(file, text);
        List<File> bases = new ArrayList<>(
                List.of(Objects.requireNonNull(file.getAbsoluteFile().getParentFile())));
        roots.stream().filter(root -> !bases.contains(root)).forEach(bases::add);
        String firstLine = text.lines().findFirst().orElse("");
        if (file.getName().endsWith(".py") || firstLine.matches("#!.*python.*")) {
            IMPORT.matcher(text).results().forEach(found -> {
                String from = Objects.requireNonNullElse(found.group(1), "");
                String names = found.group(3) != null ? found.group(3) : found.group(2);
                for (File base : bases) {
                    findModule(base, from);
                    for (String name : names.split(",")) {
                        findModule(base, from + "." + name.strip().split(" ")[0]);
                    }
                }
            });
        } else if (file.getName().matches(".*\\.(ba)?sh") || firstLine.matches("#!.*sh\\b.*")) {
            // In "$(dirname "$0")/train.py" and "$HERE/train.py", what follows the variable is tried beside the script.
            find(
                    WORD_BREAK
                            .splitAsStream(text.replaceAll("(?:\\$\\{?\\w+}?|\\))\"?/", " "))
                            .toList(),
                    bases,
                    command);
        }
    }
}
