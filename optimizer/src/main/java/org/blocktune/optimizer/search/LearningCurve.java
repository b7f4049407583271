package org.blocktune.optimizer.search;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/**
 * A trial's losses on the way, at rising steps above 0: the first in each doubling of the step, and the latest. So its
 * size grows only with the log of the trial's length. A loss that is not finite is left out.
 */
public record LearningCurve(double[] steps, double[] losses) {
    public static final LearningCurve EMPTY = new LearningCurve(new double[0], new double[0]);

    public static LearningCurve of(double[] steps, double[] values, DoubleUnaryOperator loss) {
        double[] keptSteps = new double[steps.length];
        double[] keptLosses = new double[steps.length];
        int size = 0;
        for (int i = 0; i < steps.length; i++) {
            boolean rises = steps[i] > (size == 0 ? 0 : keptSteps[size - 1]);
            if (rises && Double.isFinite(steps[i]) && Double.isFinite(values[i])) {
                if (size > 1 && Math.getExponent(keptSteps[size - 1]) == Math.getExponent(keptSteps[size - 2])) {
                    size--;
                }
                keptSteps[size] = steps[i];
                keptLosses[size++] = loss.applyAsDouble(values[i]);
            }
        }
        return size == 0 ? EMPTY : new LearningCurve(Arrays.copyOf(keptSteps, size), Arrays.copyOf(keptLosses, size));
    }

    public int size() {
        return steps.length;
    }

    /** The index of the first step at or past this one; {@link #size} if there is none. */
    public int firstFrom(double step) {
        int found = Arrays.binarySearch(steps, step);
        return found >= 0 ? found : -found - 1;
    }

    /** 0 for an empty curve. */
    public double lastStep() {
        return steps.length == 0 ? 0 : steps[steps.length - 1];
    }
}
