package org.blocktune.cli.sweepfile;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people and Slurm write them. {@code Duration.parse} reads only ISO 8601's PT11H30M. */
final class Durations {
    private record Unit(String symbol, long millis) {}

    private static final List<Unit> UNITS = List.of(
            new Unit("d", 86_400_000),
            new Unit("h", 3_600_000),
            new Unit("m", 60_000),
            new Unit("s", 1000),
            new Unit("ms", 1));
    private static final String NUMBER = "(?:[0-9]++\\.?+[0-9]*+|\\.[0-9]++)(?:e[-+]?[0-9]++)?";
    private static final Pattern PART = Pattern.compile("\\G\\s*(" + NUMBER + ")\\s*([a-z]+)");
    private static final Pattern CLOCK = Pattern.compile("(?:([0-9]+)-)?([0-9]+):([0-5][0-9]):([0-5][0-9])");
    private static final String WANTED =
            "a time from 1ms to 3650d, such as 90 (seconds), 20m, 11h30m or 11:30:00; the units are d, h, m, s and ms";

    private Durations() {}

    static Duration read(KeyedNode field) {
        String text = field.scalar(WANTED).strip().toLowerCase(Locale.ROOT);
        Matcher clock = CLOCK.matcher(text);
        if (clock.matches()) {
            text = clock.replaceFirst((clock.group(1) == null ? "" : "$1d") + "$2h$3m$4s");
        } else if (text.matches(NUMBER)) {
            text += "s";
        }
        double millis = 0;
        int end = 0;
        for (Matcher part = PART.matcher(text); part.find(); end = part.end()) {
            Unit unit = UNITS.stream()
                    .filter(candidate -> part.group(2).equals(candidate.symbol()))
                    .findFirst()
                    .orElseThrow(() -> field.expected(WANTED));
            millis += Double.parseDouble(part.group(1)) * unit.millis();
        }
        if (end < text.length() || millis < 1 || millis > Duration.ofDays(3650).toMillis()) {
            throw field.expected(WANTED);
        }
        return Duration.ofMillis(Math.round(millis));
    }

    static String write(Duration duration) {
        StringBuilder text = new StringBuilder();
        long left = duration.toMillis();
        for (Unit unit : UNITS) {
            if (left >= unit.millis()) {
                text.append(left / unit.millis()).append(unit.symbol());
                left %= unit.millis();
            }
        }
        return text.toString();
    }
}
