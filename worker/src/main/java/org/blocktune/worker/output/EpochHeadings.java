package org.blocktune.worker.output;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.blocktune.worker.output.MetricReading.Heading;
import org.jspecify.annotations.Nullable;

/** Follows what earlier lines have said of the epoch and the fold, for the lines that do not say it themselves. */
final class EpochHeadings {
    /** Nothing but the epoch, as Keras prints it. */
    private static final Pattern BARE = Pattern.compile("\\P{L}*+\\p{L}++\\P{L}*+");

    private static final Pattern PHASE =
            Pattern.compile("(?i)\\b(?:(?:phase|stage)\\W{0,3}(?:\\d|two|ii)|fine[-_ ]?tun|unfreez|unfroz)");
    private static final int RECENT_LINES = 30;
    private static final int LONGEST_TITLE = 200;

    private final Deque<String> recent = new ArrayDeque<>();
    private @Nullable Heading heading;
    private double lowest = Double.POSITIVE_INFINITY;
    private double latest = Double.NaN;
    private int cycle;
    private int fold = -1;
    private boolean readUnderHeading;

    /** Takes every line, with the epoch that it states. Says whether a later epoch has begun. */
    boolean accept(OutputLine line, @Nullable Double epoch, boolean bar) {
        if (!bar && line.from() == 0) {
            if (recent.size() == RECENT_LINES) {
                recent.removeFirst();
            }
            recent.add(line.text().length() <= LONGEST_TITLE ? line.text() : "");
        }
        Double named = StepCounters.numberAfter("fold", line.text());
        fold = named == null ? fold : named.intValue();
        if (epoch == null || (heading != null && epoch == latest)) {
            return false;
        }
        boolean advances = epoch > latest;
        cycle += epoch < latest && epoch <= lowest && readUnderHeading ? 1 : 0;
        lowest = Math.min(lowest, epoch);
        latest = epoch;
        heading = new Heading(epoch, () -> bar || isFirm(line.text()), !readUnderHeading, cycle);
        return advances;
    }

    /** The heading of a value on this line. Keras's line for a whole epoch is the last under it. */
    @Nullable
    Heading take(OutputLine line, boolean needed) {
        Heading taken = heading;
        readUnderHeading |= taken != null;
        if (taken != null && needed && StepCounters.showsFinishedEpoch(line)) {
            heading = null;
        }
        return taken;
    }

    int fold() {
        return fold;
    }

    /** Whether the last lines speak of a new phase of the same training, such as fine-tuning. */
    boolean announcePhase() {
        return recent.stream().anyMatch(PHASE.asPredicate());
    }

    /** The words with which a line announces a phase, in lower case; null if it does not. */
    static @Nullable String phaseIn(OutputLine line) {
        String text = line.text().length() <= LONGEST_TITLE && !line.isTransient()
                ? line.text().toLowerCase(Locale.ROOT)
                : "";
        // The regular expression is too slow for every line.
        if (!text.contains("phase") && !text.contains("stage") && !text.contains("tun") && !text.contains("unfr")) {
            return null;
        }
        Matcher phase = PHASE.matcher(text);
        return phase.find() ? phase.group() : null;
    }

    private static boolean isFirm(String line) {
        return BARE.matcher(line).matches() || StepCounters.showsUnfinishedEpoch(line);
    }
}
