package org.blocktune.cli.importing.draft;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.blocktune.cli.install.Installation;
import org.blocktune.cli.sweepfile.SweepFile;
import org.blocktune.cli.writing.NewFile;
import org.blocktune.cli.writing.ParameterLine;
import org.blocktune.cli.writing.YamlText;
import org.blocktune.model.BadInputException;
import org.blocktune.worker.command.CommandCheck;

/** Collects a sweep file's keys, the files to write beside it, and the list of what had no exact counterpart. */
public final class ImportDraft {
    public static final String DIFFERENCES = "Not imported, or not exactly:";

    /** The top-level keys in the order that they are written, with a blank line between the groups. */
    private static final List<List<String>> LAYOUT = List.of(
            List.of("label"),
            List.of("objective"),
            List.of("metric", "goal", "metrics", "target", "record"),
            List.of("space", "constraints"),
            List.of("warm_start", "first"),
            List.of("optimizer", "trials", "pruning"));
    /** Leaves room in a label's 200 bytes for characters of four. */
    private static final int MAX_LABEL_CHARACTERS = 50;

    private static final int MAX_LISTED = 10;

    private final ImportRequest request;
    private final String origin;
    private final Map<String, String> sections = new HashMap<>();
    private final Set<String> differences = new LinkedHashSet<>();
    private final List<String> summary = new ArrayList<>();
    private final Map<String, String> files = new LinkedHashMap<>();

    /** {@code origin} completes "Imported from", as in "the W&amp;B sweep file x.yaml". */
    public ImportDraft(ImportRequest request, String origin) {
        this.request = request;
        this.origin = origin;
    }

    /** The first few items, and how many more there are. */
    public static String some(List<?> items) {
        return items.stream().limit(MAX_LISTED).map(String::valueOf).collect(Collectors.joining(", "))
                + (items.size() > MAX_LISTED ? " and " + (items.size() - MAX_LISTED) + " more" : "");
    }

    public void set(String key, Object value) {
        set(key, value, "");
    }

    /** The comment stands above the key, unless it is empty. */
    public void set(String key, Object value, String comment) {
        sections.put(key, YamlText.comment("", comment) + key + ": " + YamlText.value(value) + "\n");
    }

    /** A list with a line for each item. */
    public void setList(String key, List<?> items, String comment) {
        sections.put(
                key,
                items.stream()
                        .map(item -> "  - " + YamlText.value(item) + "\n")
                        .collect(Collectors.joining("", YamlText.comment("", comment) + key + ":\n", "")));
    }

    public void setSpace(List<ParameterLine> lines) {
        sections.put("space", "space:\n" + ParameterLine.text(lines));
    }

    /** The label that is nearest to a name, which may be any text. */
    public void setLabel(String name) {
        String plain = name.strip().replaceAll("[/\\\\\\p{C}]", "_").replaceAll("^\\.+$", "_");
        int length = plain.codePointCount(0, plain.length());
        int limit = plain.matches("\\p{ASCII}*") ? 4 * MAX_LABEL_CHARACTERS : MAX_LABEL_CHARACTERS;
        String label = plain.substring(0, plain.offsetByCodePoints(0, Math.min(length, limit)));
        if (!label.equals(name)) {
            differs("The name '" + name + "' cannot name a folder, so the label is "
                    + (label.isEmpty() ? "this file's name." : "'" + label + "'."));
        }
        if (!label.isEmpty()) {
            set("label", label);
        }
    }

    /** Starts {@code objective}. {@code workdir} is a real path. */
    public void setCommand(List<String> words, Path workdir, String comment) {
        sections.put("objective", "objective:\n");
        addToObjective("command", words, comment);
        String relative = NewFile.folderOf(request.output()).relativize(workdir).toString();
        if (!relative.isEmpty()) {
            addToObjective("workdir", CommandCheck.literal(relative), "");
        }
    }

    /** A map gets a line for each entry. */
    public void addToObjective(String key, Object value, String comment) {
        String text = value instanceof Map<?, ?> map
                ? map.entrySet().stream()
                        .map(entry ->
                                "\n    " + YamlText.value(entry.getKey()) + ": " + YamlText.value(entry.getValue()))
                        .collect(Collectors.joining())
                : " " + YamlText.value(value);
        sections.merge("objective", YamlText.comment("  ", comment) + "  " + key + ":" + text + "\n", String::concat);
    }

    public void commentInObjective(String comment) {
        sections.merge("objective", YamlText.comment("  ", comment), String::concat);
    }

    /** Leaves {@code objective} out, and shows how to add it. */
    public void setNoCommand(String reason, String advice) {
        sections.put(
                "objective",
                YamlText.comment("", reason + " As it is, this file serves blocktune ask-tell. " + advice)
                        + "# objective:\n#   command: [python3, train.py, \"{args}\"]\n");
        summary.add(reason + " As it is, the file serves ask-tell. " + advice);
    }

    /** Lists something that has no counterpart, or no exact one, on the terminal and in the file. */
    public void differs(String sentence) {
        differences.add(sentence);
    }

    /** Adds a sentence to what the terminal says of the result. */
    public void summarize(String sentence) {
        summary.add(sentence);
    }

    /** {@code name} is a path from the sweep file's folder. */
    public void addFile(String name, String text) {
        files.put(name, text);
    }

    public List<String> differences() {
        return List.copyOf(differences);
    }

    public List<String> summary() {
        return List.copyOf(summary);
    }

    public Map<String, String> files() {
        return Collections.unmodifiableMap(files);
    }

    /** What the sweep file's parser makes of the draft as it stands. */
    public SweepFile parse() {
        try {
            return SweepFile.ofText(text(), request.output());
        } catch (BadInputException e) {
            throw new BadInputException(
                    request.source() + " gives a sweep that is not valid, so nothing was written. " + e.getMessage(),
                    e);
        }
    }

    public String text() {
        StringBuilder text = new StringBuilder("# yaml-language-server: $schema=")
                .append(Installation.schema().toUri())
                .append('\n')
                .append(YamlText.comment("", "Imported from " + origin + "."));
        if (!differences.isEmpty()) {
            text.append("#\n# " + DIFFERENCES + "\n");
            for (String difference : differences) {
                text.append(YamlText.comment("", difference)
                        .replace("\n# ", "\n#   ")
                        .replaceFirst("# ", "# - "));
            }
        }
        return text + keys();
    }

    /** The text without the comments at its top. */
    public String keys() {
        StringBuilder text = new StringBuilder();
        for (List<String> group : LAYOUT) {
            String lines =
                    group.stream().map(key -> sections.getOrDefault(key, "")).collect(Collectors.joining());
            text.append(lines.isEmpty() ? "" : "\n" + lines);
        }
        return text.toString();
    }
}
