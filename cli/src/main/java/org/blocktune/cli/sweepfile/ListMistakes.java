package org.blocktune.cli.sweepfile;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Refuses a list that YAML splits into other items than its author meant. Items in quotes are taken as they are. */
final class ListMistakes {
    private static final String NUMBER = "[-+]?\\.?\\d[\\d.]*(?:[eE][-+]?\\d+)?";
    private static final Pattern NUMBERS = Pattern.compile(NUMBER + "(?:[\\s;，、]+" + NUMBER + ")++");
    private static final Pattern RANGE = Pattern.compile("\\d[\\d.]*(?:e-?\\d+)? ?(?:\\.\\.+| - | to |…) ?" + NUMBER
            + "|(?:np\\.)?(?:a?range|l(?:in|og)space)\\(.*");

    /** A type, a call such as {@code uniform(0 1)}, or a range such as {@code 1-10} or {@code 0:1}. */
    private static final Pattern NO_CONSTANT = Pattern.compile(
            "(?i)real|int|integer|choice|categorical|flag|bool|boolean|[\\w.]*\\(.*\\)|" + NUMBER + "[-:~]" + NUMBER);

    private ListMistakes() {}

    static void checkChoices(KeyedNode list) {
        List<KeyedNode> items = list.items();
        for (KeyedNode item : items) {
            String text = bare(item);
            if (text.matches("\\.\\.\\.|…") || RANGE.matcher(text).matches()) {
                throw item.problem(
                        KeyedNode.shown(text) + " would be passed as text. List every value, or give a range, as in"
                                + " {type: int, low: 1, high: 10}.");
            }
            boolean onlyWords = items.size() == 1 && text.matches("[\\w.-]+(?:[ ;，、]+[\\w.-]+)++");
            if (NUMBERS.matcher(text).matches() || onlyWords) {
                throw item.problem(KeyedNode.shown(text) + " is one choice. For several, put commas between them: ["
                        + String.join(", ", text.split("[\\s;，、]+")) + "]. For one text, put it in quotes.");
            }
        }
        checkCommas(items, true);
    }

    /** Refuses a constant that was plainly meant as a range or a list. */
    static void checkConstant(KeyedNode field) {
        String text = bare(field);
        if (text.contains(",")
                || NUMBERS.matcher(text).matches()
                || RANGE.matcher(text).matches()
                || NO_CONSTANT.matcher(text).matches()) {
            throw field.problem(
                    KeyedNode.shown(text)
                            + " would be a constant, passed as text. To tune it, give a list in brackets, or a range, as in {type: real, low: 0, high: 1}. For one text, put it in quotes.");
        }
    }

    static void checkArguments(KeyedNode list) {
        checkCommas(list.items(), false);
    }

    private static void checkCommas(List<KeyedNode> items, boolean choices) {
        boolean spaced = items.stream().skip(1).anyMatch(item -> !isTight(item));
        for (int i = 1; i < items.size(); i++) {
            String before = bare(items.get(i - 1));
            String text = bare(items.get(i));
            if (count(before, '(') > count(before, ')')) {
                throw items.get(i - 1)
                        .problem("a comma ends an item, even between parentheses, so this one is "
                                + KeyedNode.shown(before)
                                + ". Put it in quotes, as in \"" + untilClosed(items.subList(i - 1, items.size()))
                                + "\".");
            }
            if (!isTight(items.get(i)) || !before.matches("(--?[\\w.-]+=)?[-+]?[\\d.]+") || !text.matches("[\\d.]+")) {
                continue;
            }
            boolean leadingZero = text.matches("0\\d.*") && !before.matches("0\\d.*");
            // In [256, 512, 1,536] the 1 breaks the order. [64, 128,256] only lacks a space.
            boolean outOfOrder = i > 1
                    && bare(items.get(i - 2)).matches("\\d{1,9}")
                    && before.matches("\\d{1,3}")
                    && text.matches("\\d{3}")
                    && Long.parseLong(bare(items.get(i - 2))) > Long.parseLong(before);
            boolean decimalComma = before.equals("0")
                    && (i + 1 == items.size() || !isTight(items.get(i + 1)))
                    && i > 2
                    && isTight(items.get(i - 2));
            if (choices ? leadingZero || (spaced && (outOfOrder || decimalComma)) : spaced) {
                String one = before + (before.equals("0") ? "." : "") + text;
                throw items.get(i)
                        .problem("a comma ends an item, so " + before + "," + text + " is two. "
                                + (choices
                                        ? "For one number, write " + one
                                        : "For one argument, write \"" + before + "," + text + "\"")
                                + "; for two, put a space after the comma.");
            }
        }
    }

    private static String untilClosed(List<KeyedNode> items) {
        String all = items.stream().limit(20).map(ListMistakes::bare).collect(Collectors.joining(","));
        return all.substring(0, all.contains(")") ? all.indexOf(')') + 1 : all.length());
    }

    /** Empty for an item in quotes, and for one that is no scalar. */
    private static String bare(KeyedNode item) {
        return item.node() instanceof YamlNode.Scalar scalar
                        && !scalar.quoted()
                        && scalar.text().length() < 1000
                ? scalar.text()
                : "";
    }

    private static boolean isTight(KeyedNode item) {
        return item.node() instanceof YamlNode.Scalar scalar && scalar.tight();
    }

    private static long count(String text, char wanted) {
        return text.chars().filter(c -> c == wanted).count();
    }
}
