package org.blocktune.cli.sweepfile;

import org.blocktune.model.BadInputException;

/**
 * An override from the command line.
 *
 * @param flag what an error names, such as {@code --trials} or {@code --set}
 * @param key dotted, such as {@code space.lr.high}
 * @param value YAML text; {@code null} or nothing removes the key
 */
public record Setting(String flag, String key, String value) {
    /** Reads the argument of {@code --set}. */
    public static Setting parse(String keyEqualsValue) {
        int equals = keyEqualsValue.indexOf('=');
        if (equals < 1) {
            throw new BadInputException("--set: found " + KeyedNode.shown(keyEqualsValue)
                    + ". Give key=value, as in --set optimizer.population=30");
        }
        return new Setting("--set", keyEqualsValue.substring(0, equals).strip(), keyEqualsValue.substring(equals + 1));
    }
}
