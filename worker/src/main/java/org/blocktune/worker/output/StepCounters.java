package org.blocktune.worker.output;

import static org.blocktune.worker.output.ValueParser.charAt;
import static org.blocktune.worker.output.ValueParser.isDigit;
import static org.blocktune.worker.output.ValueParser.isLetter;
import static org.blocktune.worker.output.ValueParser.matchAt;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The position in training that a line states.
 *
 * @param step a count of batches, which may or may not start again with each epoch
 * @param epoch an epoch, a round of boosting, or what {@code objective.step} names
 */
record StepCounters(@Nullable Double step, @Nullable Double epoch) {
    static final StepCounters NONE = new StepCounters(null, null);

    /** XGBoost and LightGBM start a line with the round. */
    private static final Pattern ROUND = Pattern.compile("\\[(\\d{1,9})]\\t");
    /** As in MMEngine's {@code Epoch(val) [2][20/20]}. */
    private static final Pattern MODE = Pattern.compile("\\(\\w{1,12}\\)");
    /** Keras's line for a whole epoch. */
    private static final Pattern ALL_BATCHES = Pattern.compile(" *(\\d{1,9})/\\1 ");

    private static final Pattern INNER_COUNTER =
            Pattern.compile("(?i)(?:(epoch|step|fold|round)[\\s:=#\\[(]{0,6})?(?<![\\d.])(\\d{1,12}+) ?/ ?(\\d{1,12}+)"
                    + "|(?<![a-z_/])(?:batch|iter|iteration)(?:_idx)?[\"']?[\\s:=#\\[]{1,4}\\d");
    private static final String[] NOT_A_POSITION = {"per ", "best ", "last ", "max ", "next ", "start ", "total "};
    private static final int MOST_SEPARATORS = 12;

    /** A number after a counter's name; {@code stated} if {@code =} or {@code :} stands between them. */
    private record CounterValue(double number, boolean stated) {}

    /** {@code name} is {@code objective.step}. */
    static StepCounters in(String line, @Nullable String name) {
        CounterValue epoch = find(line, name == null ? "epoch" : name);
        CounterValue step = name == null ? find(line, "step") : null;
        // In "Epoch [2/9], Step [5/40]" the step only counts within the epoch.
        if (step != null && epoch != null && !step.stated()) {
            step = null;
        }
        if (step == null && epoch == null) {
            Matcher round = line.startsWith("[") ? matchAt(ROUND, line, 0) : null;
            return round == null ? NONE : new StepCounters(null, Double.valueOf(round.group(1)));
        }
        return new StepCounters(step == null ? null : step.number(), epoch == null ? null : epoch.number());
    }

    /** The number after the word, if the line has one. */
    static @Nullable Double numberAfter(String word, String line) {
        CounterValue count = find(line, word);
        return count == null ? null : count.number();
    }

    /** Whether the line counts batches, as in {@code [100/300]} or {@code batch=7}, and is not at the last one. */
    static boolean showsUnfinishedEpoch(String line) {
        return INNER_COUNTER
                .matcher(line)
                .results()
                .anyMatch(counter -> counter.group(2) == null
                        || (counter.group(1) == null
                                && Long.parseLong(counter.group(2)) < Long.parseLong(counter.group(3))));
    }

    static boolean showsFinishedEpoch(OutputLine line) {
        return line.ending() == OutputLine.Ending.NEWLINE && matchAt(ALL_BATCHES, line.text(), 0) != null;
    }

    boolean isEmpty() {
        return step == null && epoch == null;
    }

    /** Looks for the word as it is, with a capital, and in capitals, since {@code indexOf} is far quicker than a scan. */
    private static @Nullable CounterValue find(String line, String word) {
        CounterValue count = find(line, word, word.length() > 1 ? word.substring(1) : word);
        return count != null || line.indexOf(Character.toUpperCase(word.charAt(word.length() - 1))) < 0
                ? count
                : find(line, word, word.toUpperCase(Locale.ROOT));
    }

    private static @Nullable CounterValue find(String line, String word, String ending) {
        CounterValue loose = null;
        for (int at = line.indexOf(ending); at >= 0; at = line.indexOf(ending, at + 1)) {
            int end = at + ending.length();
            int start = end - word.length();
            if (line.regionMatches(true, start, word, 0, word.length()) && isPosition(line, start)) {
                CounterValue count = countAt(line, end);
                if (count != null && count.stated() && !NameValueScanner.isInQuotedValue(line, start)) {
                    return count;
                }
                loose = loose == null ? count : loose;
            }
        }
        return loose;
    }

    private static boolean isPosition(String line, int start) {
        if (NameValueScanner.isInName(line, start - 1)) {
            return false;
        }
        if (charAt(line, start - 1) == ' ' && isLetter(charAt(line, start - 2))) {
            for (String before : NOT_A_POSITION) {
                int from = start - before.length();
                if (line.regionMatches(true, from, before, 0, before.length()) && !isLetter(charAt(line, from - 1))) {
                    return false;
                }
            }
        }
        return true;
    }

    private static @Nullable CounterValue countAt(String line, int end) {
        Matcher mode = charAt(line, end) == '(' ? matchAt(MODE, line, end) : null;
        int from = mode == null || isDigit(charAt(line, end + 1)) ? end : mode.end();
        int at = from;
        boolean stated = false;
        boolean bracketed = false;
        for (; at - from < MOST_SEPARATORS && " \t\"':=#[(".indexOf(charAt(line, at)) >= 0; at++) {
            stated |= line.charAt(at) == '=' || line.charAt(at) == ':';
            bracketed |= line.charAt(at) == '[';
        }
        int last = ValueParser.endOfNumber(line, at);
        char next = charAt(line, last);
        if (last == at || isLetter(next) || next == '_' || next == '%' || next == '.') {
            return null;
        }
        double number = ValueParser.parse(line.substring(at, last));
        return Double.isFinite(number) ? new CounterValue(number, stated && !bracketed) : null;
    }
}
