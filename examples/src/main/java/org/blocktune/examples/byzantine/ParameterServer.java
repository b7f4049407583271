package org.blocktune.examples.byzantine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.blocktune.examples.byzantine.PhaseTimer.Phase;
import org.blocktune.examples.digits.Dataset;
import org.blocktune.examples.digits.Dataset.Image;
import org.blocktune.examples.digits.DigitClassifier;
import org.blocktune.examples.network.Checkpoint;
import org.blocktune.examples.network.Solver;
import org.blocktune.worker.Block;
import org.blocktune.worker.Trial;

/** The parameter server, which is the block's leader. It alone updates, evaluates and saves the model. */
final class ParameterServer {
    static final String CHECKPOINT = "checkpoint";
    static final String DIVERGED = "training diverged";

    /** Training has diverged once a weight is this large, long before it overflows. */
    private static final double LARGEST_WEIGHT = 1e30;

    private final Trial trial;
    private final ByzantineSettings settings;
    private final Dataset data;
    private final DigitClassifier model;
    private final Solver solver;
    private final PhaseTimer timer = new PhaseTimer();
    private final Path checkpoint;

    ParameterServer(Trial trial, ByzantineSettings settings, Dataset data, DigitClassifier model) {
        this.trial = trial;
        this.settings = settings;
        this.data = data;
        this.model = model;
        solver = Solver.named(settings.solver(), model.parameters().length, settings.momentum());
        checkpoint = trial.directory().resolve(CHECKPOINT);
    }

    /** Trains from the checkpoint, if an earlier attempt left one, and returns the validation accuracy. */
    double train(GradientWorkers workers) throws IOException {
        Periodicity evaluation = Periodicity.parse("evaluate_every", settings.evaluateEvery(), System::nanoTime);
        Periodicity saving = Periodicity.parse("checkpoint_every", settings.checkpointEvery(), System::nanoTime);
        double[] done = {0};
        if (Checkpoint.restore(checkpoint, done, model.parameters(), solver.state(), timer.state())) {
            trial.record("resumed_at", done[0]);
        }
        trial.block().broadcast(done);

        for (int step = (int) done[0] + 1; step <= settings.steps(); step++) {
            update(step, collect(step, workers));
            boolean last = step == settings.steps();
            if (saving.isDue(step) || last) {
                Checkpoint.save(checkpoint, new double[] {step}, model.parameters(), solver.state(), timer.state());
            }
            if (evaluation.isDue(step) || last) {
                timer.record(trial);
                trial.report(step, accuracy(data.validation()));
            }
        }
        timer.record(trial);
        trial.record("test_accuracy", accuracy(data.test()));
        return accuracy(data.validation());
    }

    /** Every worker's gradient, as the server receives it. */
    private List<double[]> collect(int step, GradientWorkers workers) {
        Block block = trial.block();
        timer.restart();
        block.broadcast(model.parameters());
        timer.lap(Phase.EXCHANGE);
        double[] own = workers.gradients(step);
        timer.lap(Phase.GRADIENT);
        List<double[]> gradients = GradientWorkers.unpack(block.gather(own), model.parameters().length);
        timer.lap(Phase.EXCHANGE);

        // The lies are made here because liars may see all the honest gradients. The rule is not told whose they are.
        int honest = settings.workers() - settings.liars();
        for (int liar = honest; liar < settings.workers(); liar++) {
            settings.attack()
                    .forge(
                            gradients.get(liar),
                            gradients.subList(0, honest),
                            settings.strength(),
                            GradientWorkers.random(trial.seed(), -step, liar));
        }
        return gradients;
    }

    private void update(int step, List<double[]> gradients) {
        timer.restart();
        double[] gradient = settings.rule().aggregate(gradients, settings.declared());
        timer.lap(Phase.AGGREGATION);
        double[] parameters = model.parameters();
        Solver.addPenalty(parameters, gradient, settings.l1(), settings.l2());
        solver.step(parameters, gradient, settings.schedule().rate((step - 1.0) / settings.steps()));
        if (!Arrays.stream(parameters).allMatch(weight -> Math.abs(weight) < LARGEST_WEIGHT)) {
            throw new ArithmeticException(DIVERGED + " at step " + step);
        }
    }

    private double accuracy(List<Image> images) {
        return 1 - (double) model.mistakes(images) / images.size();
    }
}
