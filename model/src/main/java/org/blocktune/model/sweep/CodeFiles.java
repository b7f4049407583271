package org.blocktune.model.sweep;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The scripts and config files that a command runs, at one moment.
 *
 * @param digests by file name, a hash of the contents of the files of that name
 * @param mainScript the name of the first of them, which no trial is taken to write
 */
public record CodeFiles(SortedMap<String, String> digests, String mainScript) {
    public CodeFiles without(Set<String> names) {
        SortedMap<String, String> rest = new TreeMap<>(digests);
        rest.keySet().removeAll(names);
        return new CodeFiles(rest, mainScript);
    }

    /** One short hash of all the files but the {@code ignored}; {@link CodeVersions#UNKNOWN} if there are none. */
    public String fingerprint(Set<String> ignored) {
        String all = digests.entrySet().stream()
                .filter(file -> !ignored.contains(file.getKey()))
                .map(file -> file.getKey() + "\0" + file.getValue())
                .collect(Collectors.joining("\0"));
        return all.isEmpty() ? CodeVersions.UNKNOWN : digest(all);
    }

    public static String digest(String text) {
        try {
            return HexFormat.of()
                    .formatHex(
                            MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)), 0, 6);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java has SHA-256", e);
        }
    }
}
