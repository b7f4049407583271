package org.blocktune.benchmarks.real;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.apache.commons.math3.stat.StatUtils;
import org.blocktune.benchmarks.search.Searcher;
import org.blocktune.benchmarks.search.Searcher.NumberedPoint;
import org.blocktune.optimizer.space.Point;

/** One sweep of a task, in virtual time. Each protocol gives the regret after each quarter of its budget. */
final class Protocols {
    static final int QUARTERS = 4;

    private static final int BLOCKS = 4;
    private static final int TRIALS = 60;
    private static final int TRAININGS = 20;

    /** A trial that is next heard from at time {@code due}, with its loss at {@code step}. Each step takes {@code pace}. */
    private record Running(NumberedPoint trial, double[] losses, double pace, int step, double due) {}

    private final Task task;
    private final Searcher searcher;
    private final Function<Point, double[]> losses;
    private final SplittableRandom random;
    private final Queue<Running> running = new PriorityQueue<>(Comparator.comparingDouble(Running::due));
    private final double[] regrets = new double[QUARTERS];
    private double now;

    Protocols(Task task, Searcher searcher, long seed) {
        this.task = task;
        this.searcher = searcher;
        losses = task.sweeps().get();
        random = new SplittableRandom(seed);
    }

    /** A trial sees one training seed. The searcher's pick, or else its lowest loss, counts by its mean over all seeds. */
    double[] finalLosses() {
        double lowest = Double.POSITIVE_INFINITY;
        Point leader = null;
        for (int told = 1; told <= TRIALS; told++) {
            Running ended = next(Math.min(BLOCKS, TRIALS - told + 1));
            double seen = ended.losses()[random.nextInt(ended.losses().length)];
            searcher.tell(ended.trial(), seen);
            if (leader == null || seen < lowest) {
                lowest = seen;
                leader = ended.trial().point();
            }
            if (told % (TRIALS / QUARTERS) == 0) {
                regrets[told * QUARTERS / TRIALS - 1] =
                        task.regret(StatUtils.mean(losses.apply(searcher.best().orElse(leader))));
            }
        }
        return regrets;
    }

    /** The budget is in steps. Only the last loss of a trial that ran to its end counts. */
    double[] curves() {
        double budget = TRAININGS * task.steps();
        double lowest = Double.POSITIVE_INFINITY;
        int spent = 0;
        for (int quarter = 0; quarter < QUARTERS; quarter++) {
            for (; spent < Math.round(budget * (quarter + 1) / QUARTERS); spent++) {
                Running at = next(BLOCKS);
                double loss = at.losses()[at.step() - 1];
                if (at.step() == at.losses().length || Double.isNaN(loss)) {
                    searcher.tell(at.trial(), at.step(), loss);
                    lowest = loss < lowest ? loss : lowest;
                } else if (!searcher.report(at.trial(), at.step(), loss)) {
                    running.add(new Running(at.trial(), at.losses(), at.pace(), at.step() + 1, now + at.pace()));
                }
            }
            regrets[quarter] = task.regret(lowest);
        }
        return regrets;
    }

    /** Starts trials until so many run, and waits for the first to be heard from. */
    private Running next(int blocks) {
        while (running.size() < blocks) {
            NumberedPoint trial = searcher.ask();
            double pace = Math.exp(0.5 * random.nextGaussian());
            running.add(new Running(trial, losses.apply(trial.point()), pace, 1, now + pace));
        }
        Running first = running.remove();
        now = first.due();
        return first;
    }
}
