package org.blocktune.examples.digits;

import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import org.blocktune.examples.digits.Dataset.Image;
import org.blocktune.examples.network.Activation;
import org.blocktune.examples.network.Mlp;
import org.blocktune.examples.network.MlpPass;
import org.blocktune.examples.network.Softmax;

/** A network with one hidden layer that classifies digits. Not thread-safe. */
public final class DigitClassifier {
    /** Label smoothing: this much of each target is spread over all classes, which curbs overfitting. */
    private static final double SMOOTHING = 0.1;

    private final double[] parameters;
    private final MlpPass pass;

    public DigitClassifier(int hidden, Activation activation, RandomGenerator random) {
        Mlp network = Mlp.of(activation, Activation.LINEAR, Dataset.PIXELS, hidden, Dataset.CLASSES);
        parameters = new double[network.end()];
        network.initialize(parameters, random);
        pass = network.newPass();
    }

    /** The live weights, which training changes in place. */
    public double[] parameters() {
        return parameters;
    }

    /** Returns {@code scale} times the images' summed cross-entropy, and overwrites {@code gradient} with its gradient. */
    public double gradient(List<Image> images, double scale, double[] gradient) {
        double[][] logits = logits(images);
        double[] target = new double[Dataset.CLASSES];
        double loss = 0;
        for (int i = 0; i < images.size(); i++) {
            Arrays.fill(target, SMOOTHING / Dataset.CLASSES);
            target[images.get(i).label()] += 1 - SMOOTHING;
            // The last layer is linear, so the backward pass needs no logits, and their gradient may overwrite them.
            loss += Softmax.crossEntropy(logits[i], target, scale, logits[i]);
        }
        Arrays.fill(gradient, 0);
        pass.backward(logits, gradient);
        return scale * loss;
    }

    /** How many of the images it gets wrong. */
    public int mistakes(List<Image> images) {
        double[][] logits = logits(images);
        int wrong = 0;
        for (int i = 0; i < images.size(); i++) {
            if (Softmax.argmax(logits[i]) != images.get(i).label()) {
                wrong++;
            }
        }
        return wrong;
    }

    private double[][] logits(List<Image> images) {
        double[][] pixels = new double[images.size()][];
        Arrays.setAll(pixels, i -> images.get(i).pixels());
        return pass.forward(parameters, pixels, pixels.length);
    }
}
