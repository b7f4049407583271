package org.blocktune.worker.output;

import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One mention of a name with its value.
 *
 * @param counters the step and the epoch that its own line states
 * @param heading the epoch that an earlier line announced
 * @param fold the number of the fold that the output named last; -1 for none
 * @param label a hash of the letters before the value, which is the same for lines that one statement printed
 * @param others the other finite values on its line
 */
record MetricReading(
        String name,
        ValueSource source,
        ParsedValue value,
        StepCounters counters,
        @Nullable Heading heading,
        int fold,
        int label,
        OutputLine line,
        Supplier<Map<String, Double>> others) {
    /**
     * An epoch that a line named.
     *
     * @param firm whether the line shows that the epoch is under way, and so is no footer of the one before
     * @param first whether no value has been read under another heading
     * @param cycle how often the epochs have started again
     */
    record Heading(double epoch, BooleanSupplier firm, boolean first, int cycle) {}

    /** Whether the line says that more values of its step are to come. */
    boolean isPartial() {
        return source.bar()
                || line.ending() == OutputLine.Ending.RETURN
                || StepCounters.showsUnfinishedEpoch(line.text());
    }
}
