package org.blocktune.worker.output;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.blocktune.worker.output.ReadingMark.Title;
import org.jspecify.annotations.Nullable;

/** The {@link ReadingMark}s of one attempt's output: what is needed to join it to the output of other attempts. */
final class OutputOutline implements LineParser.ReadingListener {
    /** Beyond twice this many marks, those between the first few and the latest are forgotten. */
    private static final int KEPT_MARKS = 100_000;

    private static final int FIRST_MARKS = 1000;
    private static final int MOST_STATEMENTS = 64;
    private static final Pattern RESUMING = Pattern.compile("(?i)\\b(?:resum|restor|load(?:ed|ing)?\\b|continuing)");

    private final EpochHeadings headings = new EpochHeadings();
    private final LineParser parser;
    private final List<ReadingMark> marks = new ArrayList<>();

    /** The index of the first mark at the latest position. */
    private int latestPosition;

    private String phase = "";
    private int lines;
    private @Nullable OutputLine latest;
    private boolean showsPosition;

    OutputOutline(String metric, ReadingRules rules) {
        parser = new LineParser(metric, rules, headings, this);
    }

    void accept(OutputLine line) {
        phase = Objects.requireNonNullElse(EpochHeadings.phaseIn(line), phase);
        parser.accept(line);
        latest = line;
        lines++;
    }

    @Override
    public void read(MetricReading reading) {
        if (reading.value().kind() == ParsedValue.Kind.TEXT) {
            return;
        }
        StepCounters own = reading.counters();
        MetricReading.Heading heading = reading.heading();
        ReadingMark mark = new ReadingMark(
                lines,
                reading.source(),
                reading.source().bar() ? 0 : reading.label(),
                title(),
                own.epoch() != null || heading == null ? own.epoch() : Double.valueOf(heading.epoch()),
                own.step(),
                own.isEmpty(),
                StepCounters.numberAfter("fold", reading.line().text()) != null,
                reading.line().isTransient() ? Double.NaN : reading.value().number(),
                !showsPosition && RESUMING.matcher(reading.line().text()).find());
        showsPosition |= mark.hasPosition() && (!mark.aboutResuming() || marks.size() >= MOST_STATEMENTS);
        if (marks.isEmpty() || !marks.get(latestPosition).samePosition(mark)) {
            if (marks.size() > 2 * KEPT_MARKS) {
                marks.subList(FIRST_MARKS, KEPT_MARKS).clear();
            }
            latestPosition = marks.size();
        }
        List<ReadingMark> here = marks.subList(latestPosition, marks.size());
        if (here.size() < MOST_STATEMENTS && here.stream().noneMatch(mark::sameStatement)) {
            marks.add(mark);
        }
    }

    @Override
    public void epochAdvanced() {}

    List<ReadingMark> marks() {
        return marks;
    }

    /** As of the last line. */
    Title title() {
        return new Title(headings.fold(), phase);
    }

    int lines() {
        return lines;
    }

    /** A text that is redrawn never has a line end, so it counts as cut only if it is a bar that is not whole or not alone. */
    boolean endsInMidLine() {
        if (latest == null || latest.ending() != OutputLine.Ending.NONE) {
            return false;
        }
        String text = latest.text().stripTrailing();
        int barEnd = ProgressBars.end(latest);
        return !latest.redrawn() || (barEnd > 0 && (barEnd < text.length() || !text.endsWith("]")));
    }

    /** Whether a value has shown the step from which this attempt goes on. */
    boolean showsPosition() {
        return showsPosition;
    }
}
