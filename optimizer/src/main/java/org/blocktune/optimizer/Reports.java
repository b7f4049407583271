package org.blocktune.optimizer;

/** A trial's intermediate values, each with its step, in the order of the steps. */
public record Reports(double[] steps, double[] values) {
    public static final Reports NONE = new Reports(new double[0], new double[0]);

    public Reports {
        if (steps.length != values.length) {
            throw new IllegalArgumentException("there are " + steps.length + " steps and " + values.length + " values");
        }
    }

    /** One value, at one step. */
    public static Reports of(double step, double value) {
        return new Reports(new double[] {step}, new double[] {value});
    }
}
