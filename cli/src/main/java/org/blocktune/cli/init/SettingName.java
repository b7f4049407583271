package org.blocktune.cli.init;

import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The name of an option or override, as lower-case words with {@code _} between them.
 *
 * @param whole such as {@code model_batch_size}, for {@code --model.batchSize}
 * @param last the part after the last dot, such as {@code batch_size}
 */
record SettingName(String whole, String last) {
    static SettingName of(String name) {
        return new SettingName(words(name), words(name.substring(name.lastIndexOf('.') + 1)));
    }

    /** A pattern that finds any of the alternatives as whole words of a name. */
    static Pattern anyOf(String alternatives) {
        return Pattern.compile("(?<![a-z\\d])(?:" + alternatives + ")(?![a-z\\d])");
    }

    boolean has(Pattern words) {
        return words.matcher(whole).find();
    }

    boolean lastHas(Pattern words) {
        return words.matcher(last).find();
    }

    private static String words(String name) {
        return name.replaceAll("(?<=[a-z])(?=[A-Z])|[^A-Za-z\\d]+", "_")
                .replaceAll("^_+", "")
                .toLowerCase(Locale.ROOT);
    }
}
