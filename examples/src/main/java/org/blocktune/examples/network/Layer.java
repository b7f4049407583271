package org.blocktune.examples.network;

/**
 * A dense layer's position in the flat parameters: for each input a row of {@code outputs} weights, then the biases.
 */
record Layer(int offset, int inputs, int outputs, Activation activation) {
    /** Where the weights that leave an input start. */
    int row(int input) {
        return offset + input * outputs;
    }

    int biases() {
        return row(inputs);
    }

    int end() {
        return biases() + outputs;
    }
}
