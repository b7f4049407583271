package org.blocktune.worker.config;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.blocktune.model.BadInputException;
import org.blocktune.model.TerminalEscaper;
import org.blocktune.model.secret.Secrets;
import org.blocktune.worker.config.KeyTree.Shape;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/**
 * A YAML, JSON or TOML file as it was when it was read. Its methods throw {@link BadInputException}, with the place and
 * the fix.
 */
public final class ConfigFile {
    static final int MAX_BYTES = 1 << 20;
    static final int MAX_DEPTH = 64;

    private final Path file;
    private final String text;
    private final Document document;
    private final DottedNames names;

    private ConfigFile(Path file, String text) {
        this.file = file;
        this.text = text;
        String extension = extension(file);
        document = locateErrors(() ->
                extension.equals("toml") ? new TomlDocument(text) : new TextDocument(text, extension.equals("json")));
        names = new DottedNames(document.root(), name());
    }

    public static ConfigFile read(Path file) {
        return new ConfigFile(file, text(file));
    }

    /** The file as it is now. It is parsed only if it has changed. */
    public ConfigFile reread() {
        String now = text(file);
        return now.equals(text) ? this : new ConfigFile(file, now);
    }

    public String name() {
        return String.valueOf(file.getFileName());
    }

    public boolean isYaml() {
        return extension(file).startsWith("y");
    }

    public boolean has(String name) {
        return names.find(name).isPresent();
    }

    /** Whether the name is that of a map with keys in it. */
    public boolean isSection(String name) {
        return names.find(name)
                .filter(match -> match.node().shape() == Shape.MAP
                        && !match.node().children().isEmpty())
                .isPresent();
    }

    /** Whether a YAML alias elsewhere stands for this value, and so keeps the file's where this one is set. */
    public boolean isShared(String name) {
        return names.find(name).filter(match -> document.isShared(match.path())).isPresent();
    }

    public Optional<String> nearest(String name) {
        return names.nearest(name);
    }

    /** The text of each single value, by dotted name, in the file's order. */
    public Map<String, String> scalars() {
        Map<String, String> scalars = new LinkedHashMap<>();
        names.all().forEach((name, node) -> {
            if (node.shape() == Shape.SCALAR) {
                scalars.put(name, node.text());
            }
        });
        return scalars;
    }

    /** The file's text with these values. A name that it lacks is added. */
    public String with(Map<String, Object> values) {
        Map<List<String>, Object> byPath = new LinkedHashMap<>();
        Map<List<String>, String> owners = new HashMap<>();
        values.forEach((name, value) -> {
            List<String> path = names.find(name).map(DottedNames.Match::path).orElseGet(() -> names.newPath(name));
            refuseOverlap(name, owners.put(path, name));
            byPath.put(path, value);
        });
        owners.forEach((path, name) -> {
            for (int length = 1; length < path.size(); length++) {
                refuseOverlap(name, owners.get(path.subList(0, length)));
            }
        });
        return locateErrors(() -> document.with(byPath));
    }

    private void refuseOverlap(String name, @Nullable String other) {
        if (other != null) {
            throw new BadInputException(
                    name + " and " + other + " would both set one value in " + name() + ". Remove or rename one");
        }
    }

    private <T> T locateErrors(Supplier<T> step) {
        try {
            return step.get();
        } catch (SyntaxException e) {
            // A parser may quote the text, and that may be a secret.
            String message = Secrets.redactorOf(text).redact(String.valueOf(e.getMessage()));
            throw new BadInputException(TerminalEscaper.line(file + ":" + e.line() + ": " + message));
        }
    }

    private static String extension(Path file) {
        return String.valueOf(file.getFileName()).replaceFirst("(?s).*\\.", "").toLowerCase(Locale.ROOT);
    }

    /** With no byte-order mark, which Python's json and tomllib refuse, and with Unix line ends. */
    private static String text(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new BadInputException(file + (Files.exists(file) ? " is not a file" : " does not exist")
                    + ". Give a YAML, JSON or TOML file; a relative path starts from the sweep file's folder");
        }
        if (!extension(file).matches("ya?ml|json|toml")) {
            throw new BadInputException(
                    file + " has no known format. Give a file whose name ends in .yaml, .yml, .json or .toml");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new BadInputException(file + " is over " + (MAX_BYTES >> 20)
                        + " MiB, the limit for a config file. Move its data to a file of its own");
            }
            StringWriter text = new StringWriter();
            new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
            return text.toString().replace("\r\n", "\n").replace('\r', '\n');
        } catch (CharacterCodingException e) {
            throw new BadInputException(file + " is not UTF-8 text. Save it as UTF-8", e);
        } catch (IOException e) {
            throw new BadInputException(
                    file + " cannot be read: "
                            + (e instanceof AccessDeniedException ? "permission denied" : e.getMessage()),
                    e);
        }
    }
}
