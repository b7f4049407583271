package org.blocktune.worker.output;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where in training the first metric's result is from, so that the needed metrics can be taken from the same place.
 *
 * @param averaged whether the passes are folds. Otherwise there is one, or they are phases.
 */
public record ResultPlace(List<Pass> passes, boolean averaged) {
    /** Lines of the output, by their index. Both ends are included. */
    public record LineRange(long first, long last) {
        boolean contains(long index) {
            return first <= index && index <= last;
        }
    }

    /**
     * The step that {@code reduce: best} chose. A counter that it lacks is NaN.
     *
     * @param index its place in {@link Pass#steps}; -1 if that is empty
     */
    public record BestStep(double epoch, double step, int index) {
        /** Whether they have a counter in common, and agree in each such counter. */
        public boolean isAt(double otherEpoch, double otherStep) {
            boolean differs = epoch < otherEpoch || epoch > otherEpoch || step < otherStep || step > otherStep;
            return !differs && (epoch == otherEpoch || step == otherStep);
        }
    }

    /**
     * One run through the steps.
     *
     * @param fold its number; -1 for none
     * @param steps the lines with each step's values; empty if they are in files, or too many
     * @param best null unless a best step of this pass is part of the result
     */
    public record Pass(
            int fold, List<LineRange> steps, @Nullable BestStep best) {
        @Nullable
        LineRange lines() {
            return steps.isEmpty()
                    ? null
                    : new LineRange(
                            steps.get(0).first(), steps.get(steps.size() - 1).last());
        }
    }
}
