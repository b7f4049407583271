package org.blocktune.cli.init;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The numbers in a command's words. {@code 007} and {@code 1_000} are text, since a trial would not get that spelling. */
final class Numbers {
    static final Pattern NUMBER =
            Pattern.compile("-?(?:(?:0|[1-9]\\d{0,29}+)(?:\\.\\d{0,30}+)?|\\.\\d{1,30}+)(?:[eE][-+]?\\d{1,3}+)?");

    private static final Pattern LIST =
            Pattern.compile("\\[[^\\[\\]()]*+]|\\([^\\[\\]()]*+\\)|[^\\[\\]()]*,[^\\[\\]()]*+");

    private Numbers() {}

    static boolean isNumber(String word) {
        return NUMBER.matcher(word).matches();
    }

    /** Whether it is typed as a whole number: {@code 1e3} and {@code 1.0} are not. */
    static boolean isWhole(String word) {
        return word.matches("-?\\d+");
    }

    /** The items of a word such as {@code [64, 32]}, {@code (0.9,0.99)} or {@code 64,32}, if all are numbers. */
    static Optional<List<String>> inList(String word) {
        if (!LIST.matcher(word).matches()) {
            return Optional.empty();
        }
        List<String> items = List.of(word.replaceAll("[\\[\\]()]", "").strip().split(" *, *"));
        return Optional.of(items).filter(all -> !all.isEmpty() && all.stream().allMatch(Numbers::isNumber));
    }

    /** The word that {@link #inList} has read, with other items between its brackets and commas. */
    static String withItems(String word, List<String> items) {
        StringBuilder changed = new StringBuilder(word);
        List<MatchResult> found = NUMBER.matcher(word).results().toList();
        for (int i = found.size() - 1; i >= 0; i--) {
            changed.replace(found.get(i).start(), found.get(i).end(), items.get(i));
        }
        return changed.toString();
    }

    /** Whether a range around it can be written, and is likely to be meant: larger numbers are ids, dates and sizes. */
    static boolean isModerate(String word) {
        BigDecimal size = new BigDecimal(word).abs();
        return size.signum() == 0
                || (size.compareTo(new BigDecimal("1e-25")) >= 0 && size.compareTo(new BigDecimal("1e7")) <= 0);
    }
}
