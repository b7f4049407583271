package org.blocktune.cli.sweepfile;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.blocktune.model.BadInputException;
import org.blocktune.model.Spelling;
import org.blocktune.optimizer.space.NullValue;

/**
 * A YAML node and its dotted key. Its methods read the node as one type, or throw an error that names the key.
 *
 * @param key dotted, and empty for the whole file
 */
record KeyedNode(String key, YamlNode node) {
    private static final int MAX_DIGITS = 400;
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\u00A0]");
    private static final Pattern WHOLE = Pattern.compile("[-+]?(0|[1-9][0-9]*)");
    private static final Pattern REAL =
            Pattern.compile("[-+]?((0|[1-9][0-9]*)(\\.[0-9]*)?|\\.[0-9]+)([eE][-+]?[0-9]+)?");
    private static final Pattern GROUPING = Pattern.compile("(?<=[0-9])_(?=[0-9])");

    /** An error on one line. Invisible characters are spelled out, so they are seen and cannot act on a terminal. */
    static BadInputException problem(String place, String message) {
        return new BadInputException(CONTROL.matcher(place + ": " + message)
                .replaceAll(control -> "<U+%04X>".formatted(control.group().codePointAt(0))));
    }

    static String shown(String text) {
        return "'"
                + (text.codePointCount(0, text.length()) > 60
                        ? text.substring(0, text.offsetByCodePoints(0, 57)) + "..."
                        : text)
                + "'";
    }

    static String repeated(String key, YamlNode first) {
        return "the key " + shown(key) + " is repeated; it is also at " + first.place() + ". Remove one.";
    }

    BadInputException problem(String message) {
        return problem(node.place(), key.isEmpty() ? message : key + ": " + message);
    }

    /** Runs another module's check, and puts this node's file, line and key before its error. */
    <T> T locateErrors(Supplier<T> step) {
        try {
            return step.get();
        } catch (BadInputException | IllegalArgumentException e) {
            // Some errors name the key themselves.
            String own = key.replaceFirst("\\[[0-9]+]$", "") + ": ";
            String message = String.valueOf(e.getMessage());
            throw problem(message.startsWith(own) ? message.substring(own.length()) : message);
        }
    }

    void check(Runnable step) {
        locateErrors(() -> {
            step.run();
            return true;
        });
    }

    BadInputException expected(String wanted) {
        String found = node instanceof YamlNode.Scalar scalar
                ? scalar.text().isEmpty() ? "nothing" : shown(scalar.text())
                : node instanceof YamlNode.Sequence ? "a list" : "a map";
        return problem("found " + found + ". Give " + wanted + ".");
    }

    KeyedNode child(String name, YamlNode child) {
        return new KeyedNode(key.isEmpty() ? name : key + "." + name, child);
    }

    /** The text as it was written, whatever type YAML would give it. */
    String text() {
        String text = scalar("a text, in quotes if it has brackets or ': '");
        if (text.indexOf('\0') >= 0) {
            throw problem("it has a NUL character, which no program can be given. Remove it.");
        }
        return text;
    }

    /** A text with no space around it, and not empty. */
    String name() {
        String name = text().strip();
        if (name.isEmpty()) {
            throw expected("a text, or remove the key");
        }
        return name;
    }

    String scalar(String wanted) {
        if (node instanceof YamlNode.Scalar scalar) {
            return scalar.text();
        }
        throw expected(wanted);
    }

    double real() {
        String wanted = "a number, such as 0.5 or 1e-3";
        double real = decimal(wanted).doubleValue();
        if (!Double.isFinite(real)) {
            throw expected(wanted);
        }
        return real;
    }

    long whole() {
        return whole(Long.MIN_VALUE, Long.MAX_VALUE, "a whole number of at most 18 digits");
    }

    int atLeast(int least) {
        return between(least, Integer.MAX_VALUE);
    }

    int between(int least, int most) {
        return (int) whole(least, most, "a whole number from " + least + " to " + most);
    }

    private long whole(long least, long most, String wanted) {
        BigDecimal number = decimal(wanted);
        if (number.compareTo(BigDecimal.valueOf(least)) < 0
                || number.compareTo(BigDecimal.valueOf(most)) > 0
                || number.stripTrailingZeros().scale() > 0) {
            throw expected(wanted);
        }
        return number.longValue();
    }

    private BigDecimal decimal(String wanted) {
        // U+2212 is the minus sign of typeset text.
        String text = scalar(wanted).strip().replace('\u2212', '-');
        if (text.length() > MAX_DIGITS) {
            throw expected(wanted);
        }
        try {
            return new BigDecimal(GROUPING.matcher(text).replaceAll(""));
        } catch (NumberFormatException e) {
            throw expected(wanted);
        }
    }

    boolean flag() {
        return keyword("true", "false").equals("true");
    }

    /** One of some words, in any letter case. Each option is a word and then its other spellings, split by spaces. */
    String keyword(String... options) {
        Map<String, String> meanings = new LinkedHashMap<>();
        for (String option : options) {
            String[] spellings = option.split(" ");
            for (String spelling : spellings) {
                meanings.put(spelling, spellings[0]);
            }
        }
        String wanted = "one of "
                + String.join(", ", meanings.values().stream().distinct().toList());
        String word = scalar(wanted).strip().toLowerCase(Locale.ROOT);
        String meaning = meanings.get(word);
        if (meaning == null) {
            throw expected(wanted
                    + Spelling.nearest(word, meanings.keySet())
                            .map(near -> "; the nearest is '" + meanings.get(near) + "'")
                            .orElse(""));
        }
        return meaning;
    }

    /**
     * A value that no key gives a type: a number or a boolean where it is plainly one and has no quotes, and otherwise
     * text. So {@code no}, {@code 010} and {@code None} keep their spelling.
     */
    Object value() {
        scalar("a number, a text or a boolean. Put quotes around a map, to pass it on as text");
        String text = text();
        if ((node instanceof YamlNode.Scalar scalar && scalar.quoted()) || text.length() > MAX_DIGITS) {
            return text;
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return Boolean.parseBoolean(text);
        }
        if (WHOLE.matcher(text).matches()) {
            return new BigDecimal(text).toBigInteger().bitLength() < Long.SIZE ? (Object) Long.parseLong(text) : text;
        }
        if (REAL.matcher(text).matches() && Double.isFinite(Double.parseDouble(text))) {
            return Double.parseDouble(text) + 0.0;
        }
        return text;
    }

    /** A {@link #value}, a null, or a list of these. */
    Object parameterValue() {
        if (node instanceof YamlNode.Sequence) {
            return items().stream().map(KeyedNode::parameterValue).toList();
        }
        return node.isNull() ? NullValue.NULL : value();
    }

    /** The items of a list. One thing alone is a list of one. */
    List<KeyedNode> items() {
        if (!(node instanceof YamlNode.Sequence list)) {
            return List.of(this);
        }
        List<KeyedNode> items = new ArrayList<>();
        list.items().forEach(item -> items.add(new KeyedNode(key + "[" + items.size() + "]", item)));
        return items;
    }

    /** The entries of a map whose keys are the user's own. */
    Map<String, KeyedNode> entries(String example) {
        if (!(node instanceof YamlNode.Mapping map)) {
            throw expected("a map, such as " + example);
        }
        Map<String, KeyedNode> entries = new LinkedHashMap<>();
        map.entries().forEach((name, child) -> entries.put(name, child(name, child)));
        return entries;
    }
}
