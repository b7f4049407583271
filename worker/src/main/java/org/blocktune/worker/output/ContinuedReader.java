package org.blocktune.worker.output;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.blocktune.model.attempt.Outcome;
import org.blocktune.model.objective.ObjectiveSpec.ReadingRules;
import org.jspecify.annotations.Nullable;

/**
 * Reads an attempt's output as the continuation of what earlier attempts printed. It holds the new lines back until one
 * shows the step from which the command goes on, gives a {@link MetricReader} the earlier output up to that step, and
 * then the new lines as they come.
 */
public final class ContinuedReader {
    private static final int MOST_HELD_CHARACTERS = 1 << 20;
    private static final int LINE_OVERHEAD = 64;

    private record HeldLine(int index, OutputLine line) {}

    private final WantedMetrics wanted;
    private final String metric;
    private final ReadingRules rules;
    private final EarlierOutput earlier;
    private final Supplier<MetricReader> readers;
    private final OutputOutline current;
    private final List<OutputOutline> outlines = new ArrayList<>();
    private final List<HeldLine> held = new ArrayList<>();
    private final boolean continues;
    private long heldCharacters;
    private BitSet leftOut = new BitSet();
    private @Nullable MetricReader reader;
    private @Nullable IOException unreadable;

    /** The index of the next line to be read, and what to add to its number, counted through all the attempts. */
    private int index;

    private long numberOffset;
    private long latestNumber;

    /** {@code readers} makes a reader whose reports start a new curve. */
    public ContinuedReader(WantedMetrics wanted, EarlierOutput earlier, Supplier<MetricReader> readers) {
        this.wanted = wanted;
        metric = wanted.metric();
        rules = wanted.rules();
        this.earlier = earlier;
        this.readers = readers;
        current = new OutputOutline(metric, rules);
        continues = earlier.attempts() > 0;
        reader = continues ? null : readers.get();
    }

    public void accept(OutputLine line) {
        if (continues) {
            current.accept(line);
        }
        if (reader != null) {
            pass(reader, line);
            return;
        }
        held.add(new HeldLine(current.lines() - 1, line));
        heldCharacters += size(line);
        if (heldCharacters > MOST_HELD_CHARACTERS) {
            RelevantLines relevant = new RelevantLines(wanted);
            held.removeIf(one -> !relevant.test(one.line()));
            heldCharacters = held.stream().mapToLong(one -> size(one.line())).sum();
            if (heldCharacters > MOST_HELD_CHARACTERS / 2) {
                join();
            }
        }
        if (reader == null && current.showsPosition()) {
            join();
        }
    }

    /** See {@link MetricReader#isAmbiguous}. */
    public boolean isAmbiguous() {
        return reader != null && reader.isAmbiguous();
    }

    /** What the attempts give together, once the command has ended; see {@link MetricReader#outcome}. */
    public Outcome outcome() {
        return outcome(MetricReader::outcome);
    }

    /** See {@link MetricReader#namesSeen}. */
    List<String> namesSeen() {
        return reader == null ? List.of() : reader.namesSeen();
    }

    Outcome outcome(Function<MetricReader, Outcome> ofJoined) {
        if (reader == null) {
            join();
        } else if (continues) {
            joinAgain();
        }
        return unreadable == null
                ? ofJoined.apply(Objects.requireNonNull(reader))
                : Outcome.failed("the output of its earlier attempts cannot be read: " + unreadable.getMessage());
    }

    private void join() {
        MetricReader next = readers.get();
        reader = next;
        try {
            for (int attempt = 0; attempt < earlier.attempts(); attempt++) {
                OutputOutline outline = new OutputOutline(metric, rules);
                earlier.read(attempt, outline::accept);
                outlines.add(outline);
            }
            outlines.add(current);
            leftOut = AttemptJoiner.linesToLeaveOut(outlines, rules.restarts(), earlier);
            replay(next, earlier.attempts());
        } catch (IOException e) {
            unreadable = e;
        }
        int start = index;
        for (HeldLine one : held) {
            index = start + one.index();
            pass(next, one.line());
        }
        index = start + current.lines();
        held.clear();
    }

    /** The whole of this attempt's output may show that its first step was of another pass than it seemed. */
    private void joinAgain() {
        BitSet better = AttemptJoiner.linesToLeaveOut(outlines, rules.restarts(), earlier);
        try {
            if (unreadable == null && !better.equals(leftOut) && isStoredWhole()) {
                leftOut = better;
                reader = readers.get();
                replay(reader, earlier.attempts() + 1);
            }
        } catch (IOException e) {
            unreadable = e;
        }
    }

    private boolean isStoredWhole() throws IOException {
        AtomicInteger stored = new AtomicInteger();
        earlier.read(earlier.attempts(), line -> stored.incrementAndGet());
        return stored.get() == current.lines();
    }

    private void replay(MetricReader to, int attempts) throws IOException {
        int start = 0;
        numberOffset = 0;
        latestNumber = 0;
        for (int attempt = 0; attempt < attempts; attempt++) {
            index = start;
            earlier.read(attempt, line -> pass(to, line));
            start += outlines.get(attempt).lines();
            numberOffset = latestNumber;
        }
        index = start;
    }

    private void pass(MetricReader to, OutputLine line) {
        latestNumber = numberOffset + line.number();
        if (!leftOut.get(index)) {
            to.accept(
                    numberOffset == 0
                            ? line
                            : new OutputLine(
                                    line.text(), line.from(), line.to(), line.redrawn(), line.ending(), latestNumber));
        }
        index += index < Integer.MAX_VALUE ? 1 : 0;
    }

    private static int size(OutputLine line) {
        return line.text().length() + LINE_OVERHEAD;
    }
}
