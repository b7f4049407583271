package org.blocktune.model;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Normalizes keys, and finds the known word that a misspelt one is nearest to. */
public final class Spelling {
    private Spelling() {}

    /** A key of the sweep file as the docs write it: {@code Block-Size} is {@code block_size}. */
    public static String key(String written) {
        return written.strip().toLowerCase(Locale.ROOT).replace('-', '_');
    }

    /** The known word that is the fewest typing errors away, if they are few for its length. */
    public static Optional<String> nearest(String word, Collection<String> known) {
        DamerauLevenshteinDistance distance = new DamerauLevenshteinDistance(Math.min(3, 1 + word.length() / 4));
        return known.stream()
                .filter(candidate -> distance.apply(word, candidate) >= 0)
                .min(Comparator.comparing(candidate -> distance.apply(word, candidate)));
    }
}
