package org.blocktune.examples.byzantine;

import java.io.IOException;
import java.util.Random;
import org.blocktune.examples.digits.Dataset;
import org.blocktune.examples.digits.DigitClassifier;
import org.blocktune.examples.network.Activation;
import org.blocktune.worker.Block;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Params;
import org.blocktune.worker.Trial;

/**
 * Trains a digit classifier through a parameter server, some of whose workers lie (AggregaThor, Damaskinos et al.
 * 2019), and returns its validation accuracy.
 */
public final class Byzantine implements Objective {
    private final Dataset data = Dataset.load();

    /** Blocktune calls this before any trial, so that a wrong or misspelt argument refuses the sweep. */
    public static void checkArgs(Params args) {
        ByzantineSettings.check(args);
    }

    @Override
    public double evaluate(Trial trial) throws IOException {
        // Any setting may be tuned in `space`, or fixed in `objective.args`.
        ByzantineSettings settings = ByzantineSettings.of(trial.params().orElse(trial.args()));
        Block block = trial.block();
        DigitClassifier model = new DigitClassifier(settings.hidden(), Activation.RELU, new Random(trial.seed()));
        GradientWorkers workers = new GradientWorkers(settings, model, data.training(), trial.seed(), block);
        if (block.isLeader()) {
            return new ParameterServer(trial, settings, data, model).train(workers);
        }

        // These collectives mirror the server's. If it fails or is pruned, the next one ends the trial here too.
        double[] done = {0};
        block.broadcast(done);
        for (int step = (int) done[0] + 1; step <= settings.steps(); step++) {
            block.broadcast(model.parameters());
            block.gather(workers.gradients(step));
        }
        return 0; // Only the leader's value counts.
    }
}
