package org.blocktune.optimizer;

import java.util.Arrays;

/**
 * A trial's result, in the order of its {@link Objectives}.
 *
 * @param values one for each objective
 * @param constraints one for each constraint: by how much it is broken, so 0 or less where it is met. For {@code size <=
 *     50}, that is {@code size - 50}.
 */
public record Evaluation(double[] values, double[] constraints) {
    public static Evaluation of(double... values) {
        return new Evaluation(values, new double[0]);
    }

    public Evaluation withConstraints(double... amounts) {
        return new Evaluation(values, amounts);
    }

    public boolean isFeasible() {
        return Arrays.stream(constraints).allMatch(amount -> amount <= 0);
    }
}
