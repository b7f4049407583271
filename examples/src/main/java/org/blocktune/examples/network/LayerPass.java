package org.blocktune.examples.network;

import java.util.Arrays;

/** One layer's part of a {@link MlpPass}: y = f(x W + b) for each row x of a batch, and its gradients. */
final class LayerPass {
    private final Layer layer;
    private final RowSum sum = new RowSum();
    private final double[][] weights;
    private final double[] biases;
    private final double[] rowGradient;
    private double[][] transposed = new double[0][];
    private double[][] input = new double[0][];
    private double[][] output = new double[0][];
    private double[][] outputGradient = new double[0][];
    private double[] column = new double[0];
    private int rows;

    LayerPass(Layer layer) {
        this.layer = layer;
        weights = new double[layer.inputs()][layer.outputs()];
        biases = new double[layer.outputs()];
        rowGradient = new double[layer.outputs()];
    }

    /** {@code batch} if it has enough rows, or else a longer copy. */
    static double[][] grown(double[][] batch, int rows, int width) {
        if (batch.length >= rows) {
            return batch;
        }
        double[][] longer = Arrays.copyOf(batch, Math.max(rows, batch.length * 3 / 2));
        for (int row = batch.length; row < longer.length; row++) {
            longer[row] = new double[width];
        }
        return longer;
    }

    void load(double[] parameters) {
        for (int i = 0; i < weights.length; i++) {
            System.arraycopy(parameters, layer.row(i), weights[i], 0, layer.outputs());
        }
        System.arraycopy(parameters, layer.biases(), biases, 0, biases.length);
    }

    double[][] forward(double[][] input, int rows) {
        this.input = input;
        this.rows = rows;
        output = grown(output, rows, layer.outputs());
        for (int row = 0; row < rows; row++) {
            System.arraycopy(biases, 0, output[row], 0, biases.length);
            sum.add(output[row], input[row], weights, weights.length);
            layer.activation().apply(output[row]);
        }
        return output;
    }

    /** Where the caller puts the gradient of this layer's output, before {@link #backward}. */
    double[][] outputGradient() {
        outputGradient = grown(outputGradient, rows, layer.outputs());
        return outputGradient;
    }

    /** Takes the output's gradient back through f, and adds the gradients of W and b. */
    void backward(double[] gradient) {
        if (column.length < rows) {
            column = new double[output.length];
        }
        for (int row = 0; row < rows; row++) {
            layer.activation().backpropagate(output[row], outputGradient[row]);
        }
        for (int i = 0; i < layer.inputs(); i++) {
            for (int row = 0; row < rows; row++) {
                column[row] = input[row][i];
            }
            addColumnProduct(gradient, layer.row(i));
        }
        Arrays.fill(column, 0, rows, 1);
        addColumnProduct(gradient, layer.biases());
    }

    /** After {@link #backward}: overwrites {@code result} with the gradient of the input. */
    void inputGradient(double[][] result) {
        transposed = grown(transposed, layer.outputs(), layer.inputs());
        for (int j = 0; j < layer.outputs(); j++) {
            for (int i = 0; i < weights.length; i++) {
                transposed[j][i] = weights[i][j];
            }
        }
        for (int row = 0; row < rows; row++) {
            Arrays.fill(result[row], 0);
            sum.add(result[row], outputGradient[row], transposed, layer.outputs());
        }
    }

    private void addColumnProduct(double[] gradient, int offset) {
        System.arraycopy(gradient, offset, rowGradient, 0, rowGradient.length);
        sum.add(rowGradient, column, outputGradient, rows);
        System.arraycopy(rowGradient, 0, gradient, offset, rowGradient.length);
    }
}
