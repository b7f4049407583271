package org.blocktune.examples.network;

import java.util.List;

/**
 * One application of an {@link Mlp} to a batch, which remembers what its backward pass needs. To apply a network
 * several times before going backward, use a pass for each time. Not thread-safe.
 *
 * <p>A batch is an array of rows, of which only the first {@code rows} count. The arrays that a pass returns are its
 * own: they may have more rows than that, and its next call overwrites them. It allocates only when a batch is larger
 * than any before.
 */
public final class MlpPass {
    private final LayerPass[] layers;
    private final int inputs;
    private double[][] inputGradient = new double[0][];
    private int rows;

    MlpPass(List<Layer> shape) {
        layers = shape.stream().map(LayerPass::new).toArray(LayerPass[]::new);
        inputs = shape.get(0).inputs();
    }

    /** Takes a copy of the network's weights, for the calls that follow. It costs about as much as one row. */
    public void load(double[] parameters) {
        for (LayerPass layer : layers) {
            layer.load(parameters);
        }
    }

    /** {@link #load}, then {@link #forward(double[][], int)}. */
    public double[][] forward(double[] parameters, double[][] input, int rows) {
        load(parameters);
        return forward(input, rows);
    }

    /** The output for each row. Leave the input and the output as they are until the backward pass. */
    public double[][] forward(double[][] input, int rows) {
        this.rows = rows;
        double[][] signal = input;
        for (LayerPass layer : layers) {
            signal = layer.forward(signal, rows);
        }
        return signal;
    }

    /**
     * Adds the gradient of the parameters, summed over the rows, to {@code gradient}.
     *
     * @param outputGradient the derivative of the loss by each output of the last forward pass; it is not changed
     */
    public void backward(double[][] outputGradient, double[] gradient) {
        double[][] copy = layers[layers.length - 1].outputGradient();
        for (int row = 0; row < rows; row++) {
            System.arraycopy(outputGradient[row], 0, copy[row], 0, copy[row].length);
        }
        for (int i = layers.length - 1; i > 0; i--) {
            layers[i].backward(gradient);
            layers[i].inputGradient(layers[i - 1].outputGradient());
        }
        layers[0].backward(gradient);
    }

    /** Does what {@link #backward} does, and returns the derivative of the loss by each input. */
    public double[][] backwardToInput(double[][] outputGradient, double[] gradient) {
        backward(outputGradient, gradient);
        inputGradient = LayerPass.grown(inputGradient, rows, inputs);
        layers[0].inputGradient(inputGradient);
        return inputGradient;
    }
}
