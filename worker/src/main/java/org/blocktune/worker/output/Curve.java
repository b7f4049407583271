package org.blocktune.worker.output;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.blocktune.worker.output.Reading.Heading;
import org.jspecify.annotations.Nullable;

/** The second stage: gives each reading of one source its step and its pass. Keeps a bounded amount. */
final class Curve {
    private static final int MOST_LABELS = 256;
    /** More passes than these are no folds, but epochs that the output does not number. */
    static final int MOST_PASSES = 100;

    /** Hears the points of the first pass that are numbers. */
    interface Listener {
        /**
         * Takes one point.
         *
         * @param series see {@code StepReport}
         * @param inherited whether the step is from a heading
         */
        void point(int series, double step, Reading reading, boolean inherited);
    }

    /** A pass, and whether a line before it announced a new phase. */
    record Part(Pass pass, boolean phase) {}

    private final Source source;
    private final boolean maximize;
    private final BooleanSupplier phaseAnnounced;
    private final Listener listener;
    private final long firstLine;
    private final List<Part> parts = new ArrayList<>();
    /** For the lines with no step of their own: how often each label has come. */
    private final Map<Integer, Integer> labels = new HashMap<>();

    private Pass pass;
    private long passes = 1;
    private boolean byEpoch;
    private boolean hasOwnSteps;
    private boolean precededHeadings;
    private @Nullable Reading lastRedrawn;
    private long numbers;
    private boolean varies;
    private boolean hasDigits;

    /** Starts the curve that {@code first} will be added to. */
    Curve(Reading first, boolean maximize, BooleanSupplier phaseAnnounced, Listener listener) {
        this.source = first.source();
        this.maximize = maximize;
        this.phaseAnnounced = phaseAnnounced;
        this.listener = listener;
        firstLine = first.line().number();
        pass = new Pass(first, maximize);
        parts.add(new Part(pass, false));
    }

    void add(Reading reading) {
        if (isNoValue(reading)) {
            return;
        }
        note(reading);
        Counters own = reading.counters();
        Heading heading = own.epoch() == null ? reading.heading() : null;
        Double epoch = heading != null && inherits(reading, heading) ? Double.valueOf(heading.epoch()) : own.epoch();
        if (!byEpoch && epoch != null && countsEpochs(own, epoch)) {
            byEpoch = true;
            CurvePoint before = pass.epochs.latest();
            if (before != null) {
                report(pass.epochs.latestStep(), before.reading());
            }
        }
        Double step = byEpoch ? epoch : own.step();
        if (startsPass(reading, step)) {
            pass = new Pass(reading, maximize);
            passes++;
            if (parts.size() > MOST_PASSES) {
                parts.remove(parts.size() - 1);
            }
            parts.add(new Part(pass, passes <= MOST_PASSES && phaseAnnounced.getAsBoolean()));
        }
        boolean onCurve =
                step != null && reading.value().isNumber() && counted(pass).add(step, reading);
        if (!byEpoch && epoch != null && reading.value().isNumber()) {
            pass.epochs.add(epoch, reading);
        }
        pass.add(new CurvePoint(onCurve ? step : null, reading));
        if (onCurve && step != null) {
            report(step, reading);
        }
    }

    Source source() {
        return source;
    }

    /** The first passes, and the last. */
    List<Part> parts() {
        return parts;
    }

    long passes() {
        return passes;
    }

    /** The steps of a pass, by the counter that this curve follows. */
    StepSequence counted(Pass which) {
        return byEpoch ? which.epochs : which.steps;
    }

    CurvePoint last() {
        return pass.last();
    }

    /** How often the last line's statement has printed a line with no step; 0 if the last line has a step of its own. */
    int timesPrinted() {
        Reading reading = last().reading();
        return reading.counters().isEmpty() ? labels.getOrDefault(reading.label(), Integer.MAX_VALUE) : 0;
    }

    long firstLine() {
        return firstLine;
    }

    long numbers() {
        return numbers;
    }

    /** Whether its numbers are not all the same. */
    boolean varies() {
        return varies;
    }

    /** Whether it has had anything but words for no value. */
    boolean hasDigits() {
        return hasDigits;
    }

    /** Prose about the metric, or a hand-made bar that is drawn again after a printed line. */
    private boolean isNoValue(Reading reading) {
        Reading last = last().reading();
        if (reading.value().kind() == Value.Kind.TEXT) {
            return numbers == 0 || last.label() != reading.label();
        }
        return reading.line().isTransient()
                && !last.line().isTransient()
                && lastRedrawn != null
                && lastRedrawn
                        .line()
                        .text()
                        .strip()
                        .equals(reading.line().text().strip());
    }

    private void note(Reading reading) {
        if (reading.value().isNumber()) {
            varies |= numbers++ > 0 && reading.value().number() != last().number();
        }
        hasDigits |= reading.value().kind() != Value.Kind.MISSING;
        lastRedrawn = reading.line().isTransient() ? reading : lastRedrawn;
        if (!reading.counters().isEmpty()) {
            hasOwnSteps = true;
        } else if (labels.size() < MOST_LABELS || labels.containsKey(reading.label())) {
            labels.merge(reading.label(), 1, (count, one) -> Math.max(count, count + one));
            precededHeadings |= reading.heading() == null && pass.epochs.size() == 0;
        }
    }

    /**
     * Whether a line that names no epoch belongs to the heading above it. It does not if values came before any heading,
     * since the headings may then be footers. Nor does a kind of line that first comes after the first epoch: it sums up.
     */
    private boolean inherits(Reading reading, Heading heading) {
        if (reading.counters().step() != null) {
            return true;
        }
        if (hasOwnSteps || (precededHeadings && !heading.firm().getAsBoolean())) {
            return false;
        }
        boolean firstEpoch = passes == 1
                && (pass.epochs.size() == 0
                        || (pass.epochs.size() == 1 && heading.epoch() == pass.epochs.latestStep()));
        return firstEpoch
                || labels.getOrDefault(reading.label(), 2) > 1
                || reading.line().isTransient()
                || Counters.showsFinishedEpoch(reading.line());
    }

    /** The epoch counts once a line has no other counter, or the step starts again as the epoch grows. */
    private boolean countsEpochs(Counters own, double epoch) {
        Double step = own.step();
        return step == null || (step <= pass.steps.latestStep() && !(epoch <= pass.epochs.latestStep()));
    }

    private boolean startsPass(Reading reading, @Nullable Double step) {
        StepSequence counted = counted(pass);
        if (step != null && counted.restartsAt(step)) {
            return true;
        }
        Reading last = last().reading();
        Heading heading = reading.heading();
        Heading before = last.heading();
        boolean cycled = !hasOwnSteps && heading != null && before != null && heading.cycle() != before.cycle();
        boolean otherFold = reading.fold() != last.fold();
        return (cycled || otherFold) && (step == null ? counted.size() == 0 : step <= counted.latestStep());
    }

    /** Later passes are not reported: their steps would be compared with those of other trials' first passes. */
    private void report(double step, Reading reading) {
        if (passes == 1) {
            listener.point(
                    2 * source.rank() + (byEpoch ? 1 : 0),
                    step,
                    reading,
                    reading.counters().isEmpty());
        }
    }
}
