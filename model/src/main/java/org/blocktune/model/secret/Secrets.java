package org.blocktune.model.secret;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Collects the secrets of a sweep file. In what is stored, each is replaced by a marker, {@code <secret HF_TOKEN>},
 * which names the variable that can supply it again. Not thread-safe.
 */
public final class Secrets {
    /** Group 1 is the variable. */
    public static final Pattern MARKER = Pattern.compile("<secret (\\w+)>");

    private static final String NAME = "(?<![\\w.-])(?<name>[-+]{0,2}[A-Za-z_][\\w.-]{0,80}+)";
    private static final Pattern OPTION = Pattern.compile("--?[A-Za-z][\\w.-]*");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)" + NAME + "=(?<value>.+)");
    /** In a shell's line, JSON, YAML or a URL's query. It consumes the name alone, so a value is searched in turn. */
    private static final Pattern NAMED = Pattern.compile(
            NAME
                    + "(?=(?<separator>[\"']?(?: *= *|: *|,? +))(?:Bearer |Basic )?"
                    + "(?:\"(?<double>[^\"\\n]{1,4096}+)\"|'(?<single>[^'\\n]{1,4096}+)'|(?<bare>[^\\s\"',;&}\\])]{1,4096}+)))");

    private static final Pattern URL_PASSWORD = Pattern.compile("://[^\\s/:@]{0,200}+:([^\\s/@$<{][^\\s/@]{0,400}+)@");
    /** The tokens of Hugging Face, OpenAI, GitHub and GitLab. */
    private static final Pattern TOKEN =
            Pattern.compile("\\b(hf_[A-Za-z0-9]{30,}|sk-[\\w-]{32,}|(?:gh[pos]_|github_pat_|glpat-)[\\w-]{20,})");

    private static final int SHORTEST_COPY = 8;

    private final Map<String, String> values = new LinkedHashMap<>();

    /** By variable, all that were found so far. */
    public Map<String, String> values() {
        return Collections.unmodifiableMap(values);
    }

    public Redactor redactor() {
        return new Redactor(values.values());
    }

    /** For messages about a text, such as a command line or a sweep file that cannot be parsed. */
    public static Redactor redactorOf(String text) {
        Secrets secrets = new Secrets();
        secrets.conceal(text);
        return secrets.redactor();
    }

    /** A copy of a sweep file in canonical spelling, with a marker in place of each secret of its objective. */
    public ObjectNode conceal(ObjectNode sweep) {
        ObjectNode copy = sweep.deepCopy();
        if (copy.get("objective") instanceof ObjectNode objective) {
            concealEntries(objective.path("env"));
            concealEntries(objective.path("args"));
            concealEntries(objective.path("command"));
            replaceTexts(objective, this::concealCopies);
        }
        return copy;
    }

    /** Puts a marker in place of each value that follows a secret's name in a line of text, or has a secret's shape. */
    public String conceal(String text) {
        StringBuilder concealed = new StringBuilder();
        int done = 0;
        for (Matcher named = NAMED.matcher(text); done < text.length() && named.find(); ) {
            String group = named.start("double") >= 0 ? "double" : named.start("single") >= 0 ? "single" : "bare";
            String name = named.group("name");
            boolean separated = name.startsWith("-") || named.group("separator").matches(".*[=:].*");
            if (named.start() >= done && separated && isSecret(name, named.group(group))) {
                concealed.append(text, done, named.start(group)).append(marker(name, named.group(group)));
                done = named.end(group);
            }
        }
        return concealShapes(concealed.append(text, done, text.length()).toString());
    }

    /** Puts a marker in place of each secret that can be told without a name. */
    String concealShapes(String text) {
        return concealShape(concealShape(text, URL_PASSWORD, "URL_PASSWORD"), TOKEN, "TOKEN");
    }

    private String concealShape(String text, Pattern shape, String name) {
        return shape.matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(text.substring(match.start(), match.start(1))
                        + marker(name, match.group(1))
                        + text.substring(match.end(1), match.end())));
    }

    /** A copy of a stored sweep file, with each marker replaced by what {@code lookup} gives for its variable. */
    public static ObjectNode reveal(ObjectNode sweep, UnaryOperator<String> lookup) {
        ObjectNode copy = sweep.deepCopy();
        replaceTexts(
                copy.path("objective"),
                text -> MARKER.matcher(text)
                        .replaceAll(marker -> Matcher.quoteReplacement(lookup.apply(marker.group(1)))));
        return copy;
    }

    /** The variables that a stored sweep file's markers name. */
    public static List<String> variables(ObjectNode sweep) {
        return MARKER.matcher(sweep.path("objective").toString())
                .results()
                .map(marker -> marker.group(1))
                .distinct()
                .toList();
    }

    /** Whether a variable of a stored sweep file holds a secret, or takes one from the environment. */
    public static boolean isSecretVariable(String name, String value) {
        return MARKER.matcher(value).matches()
                || (value.matches("\\$\\{?\\w+}?") && SecretNames.isSecret(name, "secret"));
    }

    private void concealEntries(JsonNode node) {
        if (node instanceof ObjectNode map) {
            map.properties().forEach(entry -> entry.setValue(concealed(entry.getKey(), entry.getValue())));
        } else if (node instanceof ArrayNode words) {
            String before = "";
            for (int i = 0; i < words.size(); i++) {
                String word = words.get(i).asText();
                Matcher assignment = ASSIGNMENT.matcher(word);
                boolean script = before.matches("-[a-z]*c");
                if (!script && assignment.matches() && isSecret(assignment.group("name"), assignment.group("value"))) {
                    String name = assignment.group("name");
                    words.set(i, name + "=" + marker(name, assignment.group("value")));
                } else {
                    words.set(i, concealed(OPTION.matcher(before).matches() ? before : "", words.get(i)));
                }
                before = word;
            }
        }
    }

    private JsonNode concealed(String name, JsonNode value) {
        if (value.isContainerNode()) {
            concealEntries(value);
            return value;
        }
        if (isSecret(name, value.asText())) {
            return new TextNode(marker(name, value.asText()));
        }
        return value.isTextual() ? new TextNode(conceal(value.asText())) : value;
    }

    /** A secret may stand a second time under a name that does not show it. */
    private String concealCopies(String text) {
        String result = text;
        for (Map.Entry<String, String> secret : values.entrySet()) {
            if (secret.getValue().length() >= SHORTEST_COPY) {
                result = result.replace(secret.getValue(), "<secret " + secret.getKey() + ">");
            }
        }
        return result;
    }

    /** An option's value is never another option, and the start of a marker is no new secret. */
    private static boolean isSecret(String name, String value) {
        return !value.startsWith("--") && !value.startsWith("<secret") && SecretNames.isSecret(name, value);
    }

    /** Two secrets under one name get variables of their own. */
    private String marker(String name, String value) {
        String stem = name.replaceAll("^[-+]+", "").replaceAll("\\W", "_").toUpperCase(Locale.ROOT);
        String variable = stem;
        for (int n = 2; !values.getOrDefault(variable, value).equals(value); n++) {
            variable = stem + "_" + n;
        }
        values.put(variable, value);
        return "<secret " + variable + ">";
    }

    private static JsonNode replaceTexts(JsonNode node, UnaryOperator<String> replace) {
        if (node instanceof ObjectNode map) {
            map.properties().forEach(entry -> entry.setValue(replaceTexts(entry.getValue(), replace)));
        } else if (node instanceof ArrayNode list) {
            for (int i = 0; i < list.size(); i++) {
                list.set(i, replaceTexts(list.get(i), replace));
            }
        }
        return node.isTextual() ? new TextNode(replace.apply(node.asText())) : node;
    }
}
