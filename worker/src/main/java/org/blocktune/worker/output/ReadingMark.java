package org.blocktune.worker.output;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where in the output, and where in training, one statement first printed the metric for a step.
 *
 * @param line the index of its line
 * @param label as in {@link MetricReading}; 0 for a progress bar
 * @param epoch from its own line, or from a heading
 * @param bare whether its own line states neither a step nor an epoch
 * @param namesFold whether its own line names a fold
 * @param value NaN for a text that is redrawn, whose values depend on timing
 * @param aboutResuming whether its line speaks of resuming or of loading a checkpoint
 */
record ReadingMark(
        int line,
        ValueSource source,
        int label,
        Title title,
        @Nullable Double epoch,
        @Nullable Double step,
        boolean bare,
        boolean namesFold,
        double value,
        boolean aboutResuming) {
    /** The fold, or -1, and the phase, or nothing, that the output named last. */
    record Title(int fold, String phase) {
        static final Title NONE = new Title(-1, "");

        /** Takes from the other title what this one does not name. */
        Title orElse(Title other) {
            return new Title(fold >= 0 ? fold : other.fold, phase.isEmpty() ? other.phase : phase);
        }
    }

    boolean hasPosition() {
        return epoch != null || step != null;
    }

    /** Whether the positions of the two marks can be compared. */
    boolean sameCurve(ReadingMark other) {
        return hasPosition()
                && other.hasPosition()
                && source.equals(other.source)
                && (step == null) == (other.step == null);
    }

    boolean sameStatement(ReadingMark other) {
        return label == other.label && source.equals(other.source);
    }

    boolean samePosition(ReadingMark other) {
        return title.equals(other.title) && Objects.equals(epoch, other.epoch) && Objects.equals(step, other.step);
    }

    /** Negative if this mark is earlier in training. A counter that either mark lacks is left out. */
    int comparePosition(ReadingMark other) {
        int byEpoch = epoch == null || other.epoch == null ? 0 : Double.compare(epoch, other.epoch);
        return byEpoch != 0 || step == null || other.step == null ? byEpoch : Double.compare(step, other.step);
    }

    ReadingMark moved(int lines, Title inherited) {
        return new ReadingMark(
                line + lines,
                source,
                label,
                title.orElse(inherited),
                epoch,
                step,
                bare,
                namesFold,
                value,
                aboutResuming);
    }
}
