package org.blocktune.examples.digits;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.blocktune.examples.digits.Dataset.Image;
import org.blocktune.examples.network.Activation;
import org.blocktune.examples.network.Solver;
import org.blocktune.worker.Block;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Params;
import org.blocktune.worker.Trial;

/**
 * Trains a classifier data-parallel, and returns its validation error.
 *
 * <p>The trial's seed is the same on every rank, so all start from the same weights and draw the same batches. Each
 * takes a shard of the batch, and they average their gradients, so their weights stay equal with no broadcast. The
 * block's size changes nothing but rounding.
 */
public final class Digits implements Objective {
    /** A rank keeps its objective for the whole sweep, so it reads the data once. */
    private final Dataset data = Dataset.load();

    private record Args(int epochs, boolean decay, boolean timed) {
        static Args of(Params args) {
            return new Args(args.count("epochs", 27), args.flag("decay", true), args.flag("timed", false));
        }
    }

    /** Blocktune calls this before any trial, so that a wrong or misspelt argument refuses the sweep. */
    public static void checkArgs(Params args) {
        args.allowOnly("epochs", "decay", "timed");
        Args.of(args);
    }

    @Override
    public double evaluate(Trial trial) {
        Params params = trial.params();
        Args args = Args.of(trial.args());
        int epochs = args.epochs();
        int batchSize = params.count("batch", 64);
        double rate = params.real("lr");
        double l2 = params.real("l2");

        Block block = trial.block();
        Random random = new Random(trial.seed());
        Activation activation = params.choice("activation", Activation.class);
        DigitClassifier model = new DigitClassifier(params.integer("hidden"), activation, random);
        double[] gradient = new double[model.parameters().length];
        // `momentum` has a `when` condition, so it is absent for the other solvers.
        Solver solver = Solver.named(params.text("solver"), gradient.length, params.real("momentum", 0));

        // Recorded before the first report, so that pruning can compare networks of a like size.
        trial.record("weights", gradient.length);

        long began = System.nanoTime();
        List<Image> images = new ArrayList<>(data.training());
        double error = Double.NaN;
        for (int epoch = 1; epoch <= epochs; epoch++) {
            // With a decaying rate, a trial that leads early also ends well, so pruning keeps the right trials.
            double decayed = args.decay() ? rate * (1 + Math.cos(Math.PI * (epoch - 1) / epochs)) / 2 : rate;
            Collections.shuffle(images, random);
            for (int start = 0; start < images.size(); start += batchSize) {
                List<Image> batch = images.subList(start, Math.min(start + batchSize, images.size()));
                // With this scale, the mean over the ranks is the mean over the batch, however uneven the shards.
                model.gradient(shard(batch, block), (double) block.size() / batch.size(), gradient);
                block.average(gradient);
                Solver.addPenalty(model.parameters(), gradient, 0, l2);
                solver.step(model.parameters(), gradient, decayed);
            }
            error = error(model, data.validation(), block);
            trial.report(epoch, error); // If the trial is pruned, this ends it on every rank.
        }
        if (args.timed()) {
            trial.record("train_seconds", (System.nanoTime() - began) / 1e9);
        }
        trial.record("test_error", error(model, data.test(), block));
        return error;
    }

    private static double error(DigitClassifier model, List<Image> images, Block block) {
        double[] mistakes = {model.mistakes(shard(images, block))};
        block.sum(mistakes);
        return mistakes[0] / images.size();
    }

    /** This rank's part of the images. */
    private static List<Image> shard(List<Image> images, Block block) {
        int size = images.size();
        return images.subList(size * block.rank() / block.size(), size * (block.rank() + 1) / block.size());
    }
}
