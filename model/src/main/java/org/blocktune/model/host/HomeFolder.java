package org.blocktune.model.host;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Expands {@code ~/} where no shell has done so. */
public final class HomeFolder {
    /** At the start, or after the name in {@code --name=~/x} or {@code name=~/x}. */
    private static final Pattern TILDE = Pattern.compile("^([-+]*[\\w.-]+=)?~(?=/)");

    private HomeFolder() {}

    public static String expand(String text) {
        return TILDE.matcher(text).replaceFirst("$1" + Matcher.quoteReplacement(path()));
    }

    /** {@code HOME} comes first, as in a shell. Java's own property ignores it. */
    public static String path() {
        return System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    }
}
