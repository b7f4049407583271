package org.blocktune.examples.byzantine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.blocktune.examples.digits.Dataset.Image;
import org.blocktune.examples.digits.DigitClassifier;
import org.blocktune.worker.Block;

/** The gradient workers that one rank holds. They are consecutive, so that a gather puts all n in order. */
final class GradientWorkers {
    private final ByzantineSettings settings;
    private final DigitClassifier model;
    private final List<Image> images;
    private final long seed;
    private final int first;
    private final int count;
    private final double[] gradient;
    private final double[] packed;

    GradientWorkers(ByzantineSettings settings, DigitClassifier model, List<Image> images, long seed, Block block) {
        this.settings = settings;
        this.model = model;
        this.images = images;
        this.seed = seed;
        first = settings.workers() * block.rank() / block.size();
        count = settings.workers() * (block.rank() + 1) / block.size() - first;
        gradient = new double[model.parameters().length];
        packed = new double[count * gradient.length];
    }

    /**
     * A worker's random numbers for one step. They depend on nothing else, so a checkpoint needs no generator's state,
     * and the block's size does not change the result.
     */
    static RandomGenerator random(long seed, int step, int worker) {
        return new SplittableRandom(new SplittableRandom(seed + worker).nextLong() + step);
    }

    /** The true gradient of each worker's own batch, end to end. */
    double[] gradients(int step) {
        Image[] batch = new Image[settings.batch()];
        for (int i = 0; i < count; i++) {
            RandomGenerator random = random(seed, step, first + i);
            Arrays.setAll(batch, k -> images.get(random.nextInt(images.size())));
            model.gradient(Arrays.asList(batch), 1.0 / batch.length, gradient);
            System.arraycopy(gradient, 0, packed, i * gradient.length, gradient.length);
        }
        return packed;
    }

    /** Splits the gathered arrays into one gradient for each worker. */
    static List<double[]> unpack(List<double[]> gathered, int size) {
        List<double[]> gradients = new ArrayList<>();
        for (double[] packed : gathered) {
            for (int start = 0; start < packed.length; start += size) {
                gradients.add(Arrays.copyOfRange(packed, start, start + size));
            }
        }
        return gradients;
    }
}
