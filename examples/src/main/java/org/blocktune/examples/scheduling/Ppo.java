package org.blocktune.examples.scheduling;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.blocktune.examples.network.Solver;
import org.blocktune.examples.scheduling.Episode.Step;
import org.blocktune.examples.scheduling.Policy.Draw;
import org.blocktune.worker.Block;

/**
 * Proximal policy optimization (Schulman et al. 2017). With an edge's advantage A = (return - value) / spread, and
 * ρ its probability now over its probability when it was drawn, the loss is the mean over the edges of
 *
 * <pre>-min(ρ A, clamp(ρ, 1 - clip, 1 + clip) A) - entropyBonus (H(source) + H(target)) + (V - return)² / 2</pre>
 *
 * @param epochs passes over an iteration's steps
 */
record Ppo(double clip, double entropyBonus, int epochs) {
    private static final int MINIBATCHES = 8;
    private static final double GRADIENT_LIMIT = 1;

    /** Trains on every rank's steps. Each rank keeps its own, and the block sums their gradients. */
    void update(Policy policy, Solver solver, double rate, List<Step> steps, Block block, Random random) {
        double[] totals = {
            steps.size(), steps.stream().mapToDouble(Ppo::meanSquaredAdvantage).sum()
        };
        block.sum(totals);
        if (totals[1] == 0) {
            return;
        }
        double spread = Math.sqrt(totals[1] / totals[0]);
        double[] gradient = new double[policy.weights().length];
        List<Step> shuffled = new ArrayList<>(steps);
        for (int epoch = 0; epoch < epochs; epoch++) {
            Collections.shuffle(shuffled, random);
            // The ranks may have different numbers of steps, but must call the same number of collectives.
            for (int minibatch = 0; minibatch < MINIBATCHES; minibatch++) {
                Arrays.fill(gradient, 0);
                for (int i = minibatch; i < shuffled.size(); i += MINIBATCHES) {
                    loss(policy, shuffled.get(i), spread, MINIBATCHES / totals[0], gradient);
                }
                block.sum(gradient);
                Solver.clip(gradient, GRADIENT_LIMIT);
                solver.step(policy.weights(), gradient, rate);
                policy.load();
            }
        }
    }

    /** Returns one step's loss times {@code weight}, and adds the gradient of that. */
    double loss(Policy policy, Step step, double spread, double weight, double[] gradient) {
        Policy.Evaluation evaluation = policy.evaluate(step.state());
        TaskDistribution source = evaluation.source();
        double share = weight / step.draws().length;
        double loss = 0;
        double byValue = 0;
        for (int i = 0; i < step.draws().length; i++) {
            Draw draw = step.draws()[i];
            Edge edge = draw.edge();
            TaskDistribution target = evaluation.target(edge.from());
            double logProbability = source.logProbability(edge.from()) + target.logProbability(edge.to());
            double ratio = Math.exp(logProbability - draw.logProbability());
            double advantage = (step.returns()[i] - step.value()) / spread;
            double gain = ratio * advantage;
            double clipped = Math.max(1 - clip, Math.min(ratio, 1 + clip)) * advantage;
            double error = evaluation.value() - step.returns()[i];
            loss += error * error / 2 - Math.min(gain, clipped) - entropyBonus * (source.entropy() + target.entropy());

            double byLog = clipped < gain ? 0 : -gain;
            source.addGradient(edge.from(), share * byLog, -share * entropyBonus);
            target.addGradient(edge.to(), share * byLog, -share * entropyBonus);
            evaluation.backwardTarget(edge.from());
            byValue += share * error;
        }
        evaluation.backward(byValue, gradient);
        return share * loss;
    }

    private static double meanSquaredAdvantage(Step step) {
        return Arrays.stream(step.returns())
                .map(each -> (each - step.value()) * (each - step.value()))
                .average()
                .orElseThrow();
    }
}
