package org.blocktune.worker.output;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.blocktune.worker.output.MetricReading.Heading;
import org.jspecify.annotations.Nullable;

/** The second stage: gives each reading of one source its step and its pass. Keeps a bounded amount. */
final class MetricCurve {
    private static final int MOST_LABELS = 256;
    /** More passes than this are taken not for folds, but for epochs that the output does not number. */
    static final int MOST_PASSES = 100;

    /** Receives the points of the first pass that are numbers. */
    interface PointListener {
        /**
         * Takes one point.
         *
         * @param series see {@code StepReport}
         * @param inherited whether the step is from a heading
         */
        void point(int series, double step, MetricReading reading, boolean inherited);
    }

    private final ValueSource source;
    private final boolean maximize;
    private final int meanOfLast;
    private final BooleanSupplier phaseAnnounced;
    private final PointListener listener;
    private final long firstLine;
    private final List<CurvePass> keptPasses = new ArrayList<>();
    /** For the lines with no step of their own: how often each label has come. */
    private final Map<Integer, Integer> labels = new HashMap<>();

    private CurvePass pass;
    private long passes = 1;
    private boolean byEpoch;
    private boolean hasOwnSteps;
    private boolean precededHeadings;
    private @Nullable MetricReading lastRedrawn;
    private long numbers;
    private boolean varies;
    private boolean hasDigits;

    /** Starts the curve that {@code first} will be added to. */
    MetricCurve(MetricReading first, WantedMetrics wanted, BooleanSupplier phaseAnnounced, PointListener listener) {
        this.source = first.source();
        maximize = wanted.maximize();
        meanOfLast = wanted.rules().meanOfLast();
        this.phaseAnnounced = phaseAnnounced;
        this.listener = listener;
        firstLine = first.line().number();
        pass = new CurvePass(first, maximize, meanOfLast, false);
        keptPasses.add(pass);
    }

    /** Says whether the reading is a value, and so is now the {@link #last} point. */
    boolean add(MetricReading reading) {
        if (isNoValue(reading)) {
            return false;
        }
        note(reading);
        StepCounters own = reading.counters();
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
            pass = new CurvePass(
                    reading, maximize, meanOfLast, ++passes <= MOST_PASSES && phaseAnnounced.getAsBoolean());
            if (keptPasses.size() > MOST_PASSES) {
                keptPasses.remove(keptPasses.size() - 1);
            }
            keptPasses.add(pass);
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
        return true;
    }

    ValueSource source() {
        return source;
    }

    /** The first passes, and the last. */
    List<CurvePass> keptPasses() {
        return keptPasses;
    }

    long passes() {
        return passes;
    }

    /** The steps of a pass, by the counter that this curve follows. */
    StepSequence counted(CurvePass which) {
        return byEpoch ? which.epochs : which.steps;
    }

    CurvePoint last() {
        return pass.last();
    }

    /**
     * How often the last line's statement has printed a line with no step; 0 if the last line has a step of its own.
     */
    int timesPrinted() {
        MetricReading reading = last().reading();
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
    private boolean isNoValue(MetricReading reading) {
        MetricReading last = last().reading();
        if (reading.value().kind() == ParsedValue.Kind.TEXT) {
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

    private void note(MetricReading reading) {
        if (reading.value().isNumber()) {
            varies |= numbers++ > 0 && reading.value().number() != last().number();
        }
        hasDigits |= reading.value().kind() != ParsedValue.Kind.MISSING;
        lastRedrawn = reading.line().isTransient() ? reading : lastRedrawn;
        if (!reading.counters().isEmpty()) {
            hasOwnSteps = true;
        } else if (labels.size() < MOST_LABELS || labels.containsKey(reading.label())) {
            labels.merge(reading.label(), 1, (count, one) -> Math.max(count, count + one));
            precededHeadings |= reading.heading() == null && pass.epochs.size() == 0;
        }
    }

    /**
     * Whether a line that names no epoch belongs to the heading above it. It does not if values came before any
     * heading,
     * since the headings may then be footers. Nor does a kind of line that first comes after the first epoch: that is a
     * summary.
     */
    private boolean inherits(MetricReading reading, Heading heading) {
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
                || StepCounters.showsFinishedEpoch(reading.line());
    }

    /** The epoch counts once a line has no other counter, or the step starts again as the epoch grows. */
    private boolean countsEpochs(StepCounters own, double epoch) {
        Double step = own.step();
        return step == null || (step <= pass.steps.latestStep() && !(epoch <= pass.epochs.latestStep()));
    }

    private boolean startsPass(MetricReading reading, @Nullable Double step) {
        StepSequence counted = counted(pass);
        if (step != null && counted.restartsAt(step)) {
            return true;
        }
        MetricReading last = last().reading();
        Heading heading = reading.heading();
        Heading before = last.heading();
        boolean cycled = !hasOwnSteps && heading != null && before != null && heading.cycle() != before.cycle();
        boolean otherFold = reading.fold() != last.fold();
        return (cycled || otherFold) && (step == null ? counted.size() == 0 : step <= counted.latestStep());
    }

    /** Later passes are not reported: their steps would be compared with those of other trials' first passes. */
    private void report(double step, MetricReading reading) {
        if (passes == 1) {
            listener.point(
                    2 * source.rank() + (byEpoch ? 1 : 0),
                    step,
                    reading,
                    reading.counters().isEmpty());
        }
    }
}
