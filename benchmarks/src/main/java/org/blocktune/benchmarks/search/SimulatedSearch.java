package org.blocktune.benchmarks.search;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import org.blocktune.benchmarks.search.Searcher.NumberedPoint;

/**
 * One search of one problem. Each trial takes a log-normal virtual time, and a block asks again as soon as its result
 * is told. The regret is the noise-free loss of the trial that looked best, less the optimum.
 */
final class SimulatedSearch {
    /** Differences below this matter to nobody, and would swamp a geometric mean. */
    static final double FLOOR = 1e-3;

    /** The regret is noted this many times, at even shares of the budget. */
    static final int MILESTONES = 10;

    private record VirtualTrial(double ends, NumberedPoint suggestion) {}

    private SimulatedSearch() {}

    /** The regret at each milestone; infinite until a trial has succeeded. */
    static double[] regrets(Problem problem, Searcher searcher, long seed) {
        // The first numbers of java.util.Random hardly differ between neighbouring seeds.
        Random random = new Random(new SplittableRandom(seed).nextLong());
        PriorityQueue<VirtualTrial> running = new PriorityQueue<>(Comparator.comparingDouble(VirtualTrial::ends));
        double[] regrets = new double[MILESTONES];
        double now = 0;
        double bestSeen = Double.POSITIVE_INFINITY;
        double regret = Double.POSITIVE_INFINITY;
        for (int told = 0; told < problem.trials(); told++) {
            while (running.size() < problem.blocks() && told + running.size() < problem.trials()) {
                running.add(new VirtualTrial(now + Math.exp(0.5 * random.nextGaussian()), searcher.ask()));
            }
            VirtualTrial done = running.remove();
            now = done.ends();
            double loss = problem.loss().applyAsDouble(done.suggestion().point());
            double seen = loss + problem.noise().applyAsDouble(random);
            searcher.tell(done.suggestion(), seen);
            if (seen < bestSeen) {
                bestSeen = seen;
                regret = Math.max(FLOOR, loss - problem.optimum());
            }
            regrets[told * MILESTONES / problem.trials()] = regret;
        }
        return regrets;
    }
}
