package org.blocktune.examples.scheduling;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.blocktune.examples.network.Solver;
import org.blocktune.examples.scheduling.Episode.Step;
import org.blocktune.worker.Block;
import org.blocktune.worker.Objective;
import org.blocktune.worker.Params;
import org.blocktune.worker.Trial;

/**
 * Trains a policy that shortens a heuristic's schedules. In each iteration every rank plays its share of the episodes,
 * and the block learns from them all. The result is the best policy's mean {@link Planner#gain} on the validation
 * instances. The README explains the settings.
 */
public final class Scheduling implements Objective {
    /** Every trial meets the same validation instances, so that gains differ by skill more than by luck. */
    private static final long VALIDATION_SEED = 0;

    /** Blocktune calls this before any trial, so that a wrong or misspelt argument refuses the sweep. */
    public static void checkArgs(Params args) {
        SchedulingSettings.check(args);
    }

    @Override
    public double evaluate(Trial trial) throws IOException {
        SchedulingSettings settings = SchedulingSettings.of(trial.params().orElse(trial.args()));
        Block block = trial.block();
        int iterations = settings.iterations();
        Function<RandomGenerator, Instance> training = trainingInstances(trial, settings.tasks());
        List<Instance> validation = trial.args().has("validation_file")
                ? read(trial, "validation_file")
                : Instances.generate(settings.validationInstances(), settings.tasks(), VALIDATION_SEED);

        // One seed and the same summed gradients keep the ranks' policies equal, with no broadcast.
        Policy policy = new Policy(settings.hidden(), settings.rounds(), trial.seed());
        Planner planner = new Planner(policy, settings.heuristic(), settings.search());
        Solver adam = Solver.adam(policy.weights().length);

        double best = Double.NEGATIVE_INFINITY;
        RandomGenerator seeds = new SplittableRandom(trial.seed() + 1);
        for (int iteration = 1; iteration <= iterations; iteration++) {
            long seed = seeds.nextLong();
            List<Step> steps = new ArrayList<>();
            for (int number = block.rank(); number < settings.episodes(); number += block.size()) {
                RandomGenerator random = new SplittableRandom(seed + number);
                steps.addAll(settings.episode().play(policy, planner.start(training.apply(random)), random));
            }
            // The rate falls in a straight line, so that the policy has settled when the trial ends.
            double fallingRate = settings.rate() * (iterations + 1 - iteration) / iterations;
            settings.ppo().update(policy, adam, fallingRate, steps, block, new Random(seeds.nextLong()));

            if (iteration % settings.validateEvery() == 0 || iteration == iterations) {
                double gain = meanGain(planner, validation, block);
                if (gain > best && block.isLeader()) {
                    planner.save(trial.directory().resolve(Planner.FILE));
                }
                best = Math.max(best, gain);
                trial.report(iteration, gain);
            }
        }
        return best;
    }

    private static Function<RandomGenerator, Instance> trainingInstances(Trial trial, int tasks) throws IOException {
        if (!trial.args().has("training_file")) {
            return random -> Instances.generate(tasks, random);
        }
        List<Instance> instances = read(trial, "training_file");
        return random -> instances.get(random.nextInt(instances.size()));
    }

    private static List<Instance> read(Trial trial, String argument) throws IOException {
        return Instances.read(trial.sweepFolder().resolve(trial.args().text(argument)));
    }

    private static double meanGain(Planner planner, List<Instance> instances, Block block) {
        double[] total = new double[1];
        for (int i = block.rank(); i < instances.size(); i += block.size()) {
            total[0] += planner.gain(instances.get(i), VALIDATION_SEED + i);
        }
        block.sum(total);
        return total[0] / instances.size();
    }
}
