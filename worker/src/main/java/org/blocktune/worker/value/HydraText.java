package org.blocktune.worker.value;

import java.util.List;
import java.util.regex.Pattern;
import org.blocktune.model.BadInputException;

/** A value in the grammar of Hydra's overrides, and of OmegaConf, which Hydra hands it to. */
public final class HydraText {
    /** OmegaConf's mark for a value that is missing. It has no escape. */
    private static final String MISSING = "???";

    private static final Pattern WORD = Pattern.compile("(?:[A-Za-z_/]|\\.{1,2}/)[\\w./-]*");
    /** Hydra's own, and those of YAML 1.1, by which {@code OmegaConf.from_cli} reads a value. */
    private static final Pattern KEYWORD = Pattern.compile("(?i)true|false|null|inf|nan|yes|no|on|off");

    private HydraText() {}

    /** What follows {@code name=}. Text has quotes unless it is plainly a word or a path. */
    public static String value(Object value) {
        return ValueText.write(withoutInterpolation(value), ",", text -> isWord(text) ? text : quoted(text));
    }

    public static String quoted(String text) {
        char quote = text.indexOf('\'') < 0 ? '\'' : '"';
        return quote + inQuotes(text, quote) + quote;
    }

    /** Hydra takes backslashes for escapes only where a quote follows them, which may be the closing one. */
    public static String inQuotes(String text, char quote) {
        return text.replaceAll("(?<!\\\\)(\\\\++)(?=" + quote + "|\\z)", "$1$1")
                .replace(String.valueOf(quote), "\\" + quote);
    }

    /** Whether OmegaConf reads some text in the value otherwise than a plain YAML loader does. */
    public static boolean isSpecial(Object value) {
        return ValueText.scalars(value)
                .anyMatch(item -> item instanceof String text && (text.contains("${") || text.equals(MISSING)));
    }

    /** The value that OmegaConf resolves to this one. */
    public static Object withoutInterpolation(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(HydraText::withoutInterpolation).toList();
        }
        if (value.equals(MISSING)) {
            throw new BadInputException("Hydra and OmegaConf take the text " + MISSING
                    + " for a missing value, and no quotes prevent that. Choose another text");
        }
        return value instanceof String text ? text.replaceAll("(?<!\\\\)(\\\\*+)\\$\\{", "$1$1\\\\\\${") : value;
    }

    private static boolean isWord(String text) {
        return WORD.matcher(text).matches() && !KEYWORD.matcher(text).matches();
    }
}
