package org.blocktune.worker.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.blocktune.worker.config.KeyTree.Shape;
import org.blocktune.worker.value.ValueText;

/**
 * A YAML or JSON file that is edited as text. Loading and dumping it would change what {@code 1e-3}, {@code no} or a tag
 * means to some loader. Only the named key changes: any alias that shares its value is first written out.
 */
final class TextDocument implements Document {
    private static final Pattern PLAIN_KEY =
            Pattern.compile("(?!(?i:true|false|null|yes|no|on|off|y|n)$)[A-Za-z_][\\w.-]*");

    private final String text;
    private final boolean json;
    private final TextNode root;

    /** The edits that a value needs next. Unless they {@code setValue}, it needs more after them. */
    private record Step(List<TextEdit> edits, boolean setValue) {}

    TextDocument(String written, boolean json) {
        this.json = json;
        Optional<TextNode> parsed = parse(written);
        text = parsed.isPresent() ? written : written + "\n{}\n";
        root = parsed.or(() -> parse(text)).orElseThrow();
    }

    @Override
    public KeyTree root() {
        return root;
    }

    @Override
    public boolean isShared(List<String> path) {
        List<TextNode> route = new ArrayList<>();
        return follow(path, route) == path.size()
                && route.stream().noneMatch(node -> node.target != null)
                && route.stream().anyMatch(node -> !node.aliases.isEmpty());
    }

    @Override
    public String with(Map<List<String>, Object> values) {
        Map<List<String>, Object> pending = new LinkedHashMap<>(values);
        TextDocument edited = this;
        try {
            while (!pending.isEmpty()) {
                edited = edited.advance(pending);
            }
        } catch (SyntaxException e) {
            throw unusualLayout(e.line());
        }
        checkRest(root, edited.root, List.copyOf(values.keySet()));
        return edited.text;
    }

    private Optional<TextNode> parse(String source) {
        return json ? JsonNodes.parse(source) : YamlNodes.parse(source);
    }

    /** Makes the next step of each value whose edits are clear of the others', and removes those that are then set. */
    private TextDocument advance(Map<List<String>, Object> pending) {
        List<TextEdit> edits = new ArrayList<>();
        for (Map.Entry<List<String>, Object> value : new LinkedHashMap<>(pending).entrySet()) {
            Step step = step(value.getKey(), value.getValue());
            if (step.edits().stream().noneMatch(edit -> edits.stream().anyMatch(edit::touches))) {
                edits.addAll(step.edits());
                if (step.setValue()) {
                    pending.remove(value.getKey());
                }
            }
        }
        StringBuilder edited = new StringBuilder(text);
        edits.sort(Comparator.comparingInt(TextEdit::start).reversed());
        edits.forEach(edit -> edited.replace(edit.start(), edit.end(), edit.replacement()));
        return new TextDocument(edited.toString(), json);
    }

    private Step step(List<String> path, Object value) {
        List<TextNode> route = new ArrayList<>();
        List<String> missing = path.subList(follow(path, route), path.size());
        TextNode last = route.get(route.size() - 1);
        boolean replaced = missing.isEmpty() || last.shape() != Shape.MAP;
        for (TextNode node : route) {
            boolean whole = replaced && node.equals(last);
            List<TextNode> aliases = node.target != null && !whole
                    ? List.of(node)
                    : (whole ? node.withDescendants() : Stream.of(node))
                            .flatMap(part -> part.aliases.stream())
                            .toList();
            if (!aliases.isEmpty()) {
                return new Step(
                        aliases.stream()
                                .map(alias -> TextEdit.expand(text, alias))
                                .toList(),
                        false);
            }
        }
        String written = json ? ValueText.json(value) : ValueText.yaml(value);
        if (missing.isEmpty() && value instanceof List<?> && last.resolved().tag.endsWith("tuple")) {
            written = TextEdit.tagged(last.resolved().tag, written);
        }
        for (int i = missing.size() - 1; i >= 0; i--) {
            String entry = key(missing.get(i)) + ": " + written;
            written = i > 0 || replaced ? "{" + entry + "}" : entry;
        }
        return new Step(
                List.of(replaced ? TextEdit.replace(text, last, written) : TextEdit.add(text, last, written)), true);
    }

    /** Adds to {@code route} the nodes from the root along the path, and returns how many of its keys are there. */
    private int follow(List<String> path, List<TextNode> route) {
        route.add(root);
        for (int found = 0; found < path.size(); found++) {
            List<TextNode> next = route.get(route.size() - 1).routes().get(path.get(found));
            if (next == null) {
                return found;
            }
            route.addAll(next);
        }
        return path.size();
    }

    private String key(String name) {
        return json ? ValueText.json(name) : PLAIN_KEY.matcher(name).matches() ? name : ValueText.yaml(name);
    }

    /** Makes sure that the paths are there, and that all else reads as before. YAML has more layouts than any test. */
    private static void checkRest(TextNode before, TextNode after, List<List<String>> paths) {
        if (paths.contains(List.of()) || (before.shape() == Shape.NULL && !paths.isEmpty())) {
            return;
        }
        Map<String, TextNode> old = before.children();
        Map<String, TextNode> now = after.children();
        List<String> keys = Stream.concat(old.keySet().stream(), paths.stream().map(path -> path.get(0)))
                .distinct()
                .toList();
        boolean sameValue = before.text().isEmpty()
                || (before.shape() == after.shape() && before.text().equals(after.text()));
        if (!sameValue || now.size() != keys.size() || !now.keySet().containsAll(keys)) {
            throw unusualLayout(before.line);
        }
        old.forEach((key, child) -> checkRest(
                child,
                Objects.requireNonNull(now.get(key)),
                paths.stream()
                        .filter(path -> path.get(0).equals(key))
                        .map(path -> path.subList(1, path.size()))
                        .toList()));
    }

    private static SyntaxException unusualLayout(int line) {
        return new SyntaxException(
                line,
                "the values cannot be set without changing something else here. Write this part as plain 'key: value'"
                        + " lines, and give each anchor a name of its own");
    }
}
