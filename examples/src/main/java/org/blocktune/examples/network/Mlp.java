package org.blocktune.examples.network;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * The shape of a multilayer perceptron, and its position in a flat parameter array. Immutable: it holds no weights.
 *
 * <pre>{@code
 * Mlp trunk = Mlp.of(Activation.RELU, Activation.RELU, 42, 64);
 * Mlp head = Mlp.of(Activation.RELU, Activation.LINEAR, 64, 32, 7).after(trunk);
 * double[] parameters = new double[head.end()];
 * }</pre>
 */
public final class Mlp {
    private final List<Layer> layers;

    private Mlp(List<Layer> layers) {
        this.layers = List.copyOf(layers);
    }

    /**
     * A network whose parameters start at index 0.
     *
     * @param hidden follows every layer but the last
     * @param output follows the last layer
     * @param widths of the input, of each hidden layer, and of the output
     */
    public static Mlp of(Activation hidden, Activation output, int... widths) {
        if (widths.length < 2 || Arrays.stream(widths).anyMatch(width -> width < 1)) {
            throw new IllegalArgumentException(
                    "a network needs two or more widths, each at least 1, not " + Arrays.toString(widths));
        }
        List<Layer> layers = new ArrayList<>();
        int offset = 0;
        for (int i = 1; i < widths.length; i++) {
            Layer layer = new Layer(offset, widths[i - 1], widths[i], i < widths.length - 1 ? hidden : output);
            layers.add(layer);
            offset = layer.end();
        }
        return new Mlp(layers);
    }

    /** The same shape, with its parameters right after those of {@code other}. */
    public Mlp after(Mlp other) {
        int shift = other.end() - start();
        return new Mlp(layers.stream()
                .map(layer -> new Layer(layer.offset() + shift, layer.inputs(), layer.outputs(), layer.activation()))
                .toList());
    }

    /** The index of the first parameter. */
    public int start() {
        return layers.get(0).offset();
    }

    /** The index after the last parameter. */
    public int end() {
        return last().end();
    }

    public int inputs() {
        return layers.get(0).inputs();
    }

    public int outputs() {
        return last().outputs();
    }

    /** Draws this network's weights, and zeroes its biases. */
    public void initialize(double[] parameters, RandomGenerator random) {
        initialize(parameters, random, 1);
    }

    /** Scales the last layer too: with a small {@code outputScale}, a policy starts out nearly uniform. */
    public void initialize(double[] parameters, RandomGenerator random, double outputScale) {
        for (Layer layer : layers) {
            double scale = layer.equals(last()) ? outputScale : 1;
            double deviation = scale * Math.sqrt(layer.activation().gain() / layer.inputs());
            for (int i = layer.offset(); i < layer.biases(); i++) {
                parameters[i] = deviation * random.nextGaussian();
            }
            Arrays.fill(parameters, layer.biases(), layer.end(), 0);
        }
    }

    /** New buffers to apply this network with. Make them once, and keep them. */
    public MlpPass newPass() {
        return new MlpPass(layers);
    }

    private Layer last() {
        return layers.get(layers.size() - 1);
    }
}
