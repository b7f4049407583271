package org.blocktune.benchmarks.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.blocktune.benchmarks.search.Searcher.NumberedPoint;
import org.blocktune.optimizer.Evaluation;
import org.blocktune.optimizer.Goal;
import org.blocktune.optimizer.Hypervolume;
import org.blocktune.optimizer.Objectives;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/**
 * Losses to minimize, perhaps under constraints. The regret is the share of the best front's hypervolume that the feasible
 * results miss. With one loss, that is 0 at the optimum, and 1 at the reference or with no feasible result.
 *
 * @param reference the hypervolume's reference point
 * @param volume that of the best known front
 * @param trials a multiple of four
 */
public record FrontProblem(
        String name,
        Space space,
        int constraints,
        Function<Point, Evaluation> evaluate,
        double[] reference,
        double volume,
        int trials) {
    private static final int BLOCKS = 4;
    private static final int QUARTERS = 4;

    private record VirtualTrial(double ends, NumberedPoint suggestion) {}

    public Objectives objectives() {
        return new Objectives(Collections.nCopies(reference.length, Goal.MINIMIZE), constraints);
    }

    /** Runs one search, four trials at once, each for a log-normal virtual time. Gives the regret after each quarter. */
    public double[] regrets(FrontSearcher searcher, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Queue<VirtualTrial> running = new PriorityQueue<>(Comparator.comparingDouble(VirtualTrial::ends));
        List<double[]> feasible = new ArrayList<>();
        double[] regrets = new double[QUARTERS];
        double now = 0;
        for (int told = 1; told <= trials; told++) {
            while (running.size() < Math.min(BLOCKS, trials - told + 1)) {
                running.add(new VirtualTrial(now + Math.exp(0.5 * random.nextGaussian()), searcher.ask()));
            }
            VirtualTrial done = running.remove();
            now = done.ends();
            Evaluation result = evaluate.apply(done.suggestion().point());
            searcher.tell(done.suggestion(), result);
            if (result.isFeasible()) {
                feasible.add(result.values());
            }
            if (told % (trials / QUARTERS) == 0) {
                regrets[told * QUARTERS / trials - 1] = Math.max(0, 1 - Hypervolume.of(feasible, reference) / volume);
            }
        }
        return regrets;
    }
}
