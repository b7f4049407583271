package org.blocktune.examples.network;

/** The function that follows a layer. */
public enum Activation {
    LINEAR,
    RELU,
    TANH;

    void apply(double[] values) {
        if (this == RELU) {
            for (int i = 0; i < values.length; i++) {
                values[i] = Math.max(values[i], 0);
            }
        } else if (this == TANH) {
            for (int i = 0; i < values.length; i++) {
                // Math.tanh is several times slower than Math.exp.
                values[i] = 1 - 2 / (Math.exp(2 * values[i]) + 1);
            }
        }
    }

    /** Multiplies a gradient by the function's slope, which each function here can tell from its output. */
    void backpropagate(double[] output, double[] gradient) {
        if (this == RELU) {
            for (int i = 0; i < output.length; i++) {
                gradient[i] *= Math.signum(output[i]);
            }
        } else if (this == TANH) {
            for (int i = 0; i < output.length; i++) {
                gradient[i] *= 1 - output[i] * output[i];
            }
        }
    }

    /** The variance of initial weights, times the number of inputs, that keeps a signal's size (He et al. 2015). */
    double gain() {
        return this == RELU ? 2 : 1;
    }
}
