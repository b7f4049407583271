package org.blocktune.optimizer;

import java.util.HashMap;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Groups steps into stages, and judges a trial against the others at the first step that it reports in each. A report
 * that skips stages counts at its own alone: at the earlier ones its value would be unfairly good. A trial that runs
 * again is not judged, or counted, at the steps that it has passed.
 */
final class StagedPruner implements Pruner {
    /** The stage of the steps that are too early to judge. */
    static final long TOO_EARLY = -1;

    /** What makes one pruner differ from another. */
    interface Rule {
        /** A number that never falls as the step grows. */
        long stage(double step);

        /** Which loss, from 1 for the lowest, is the cutoff among so many. */
        int rank(int count);

        /** Whether to stop a trial with this loss, and this best loss so far. {@code others} does not hold it. */
        boolean stops(Standings others, double loss, double best);
    }

    /** A trial's latest step, kept whole so that a second value for that step can take its place. */
    private record Latest(double step, double loss, double bestBefore, boolean counted) {}

    private final Goal goal;
    private final Rule rule;
    private final IntPredicate alwaysStops;
    private final Map<Long, Standings> stages = new HashMap<>();
    private final Map<Integer, Latest> trials = new HashMap<>();

    /** {@code alwaysStops} picks the trials that stop when they are first judged, however good they are. */
    StagedPruner(Goal goal, Rule rule, IntPredicate alwaysStops) {
        this.alwaysStops = alwaysStops;
        this.goal = goal;
        this.rule = rule;
    }

    @Override
    public boolean shouldPrune(int trial, double step, double value) {
        long stage = stage(step);
        Latest before = trials.get(trial);
        if (stage == TOO_EARLY || (before != null && step < before.step())) {
            return false;
        }
        boolean counted = judgesAt(trial, step);
        double bestBefore = Double.POSITIVE_INFINITY;
        if (before != null) {
            boolean replaces = step == before.step();
            bestBefore = replaces ? before.bestBefore() : Math.min(before.bestBefore(), before.loss());
            if (replaces && counted) {
                standings(stage).remove(trial, before.loss());
            }
        }
        // A value that is not finite would fail the trial, so it is the worst under either goal.
        double loss = Double.isFinite(value) ? goal.loss(value) : Double.POSITIVE_INFINITY;
        boolean stop =
                counted && (alwaysStops.test(trial) || rule.stops(standings(stage), loss, Math.min(bestBefore, loss)));
        if (counted) {
            standings(stage).add(trial, loss);
        }
        trials.put(trial, new Latest(step, loss, bestBefore, counted));
        return stop;
    }

    @Override
    public boolean judgesAt(int trial, double step) {
        Latest before = trials.get(trial);
        if (before == null) {
            return stage(step) != TOO_EARLY;
        }
        return step == before.step() ? before.counted() : stage(step) > rule.stage(before.step());
    }

    private long stage(double step) {
        return Double.isFinite(step) ? rule.stage(step) : TOO_EARLY;
    }

    private Standings standings(long stage) {
        return stages.computeIfAbsent(stage, key -> new Standings(rule::rank));
    }
}
