package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.blocktune.optimizer.search.AllowedRegion;
import org.blocktune.optimizer.search.Observations;
import org.blocktune.optimizer.search.UnitCube;

/**
 * Maximizes a score over the allowed points. It scores uniform points and points near the best known ones, then refines the best
 * few by random steps that shrink. Steps need no gradient, so they serve choices, conditions and ruled-out regions
 * alike, and each round is one batch for the linear algebra.
 */
final class AcquisitionOptimizer {
    private static final int STARTS = 4;
    private static final int ROUNDS = 12;

    /** The shares of the candidates that are drawn uniformly, and near the best points. The rest are for refining. */
    private static final double GLOBAL_SHARE = 0.1;

    private static final double LOCAL_SHARE = 0.25;
    private static final double FIRST_STEP = 0.2;
    private static final double LAST_STEP = 0.004;

    record ScoredPoint(double[] x, double score) {
        static final Comparator<ScoredPoint> BEST_FIRST = (a, b) -> Double.compare(b.score, a.score);
    }

    private final UnitCube cube;
    private final AllowedRegion allowed;
    private final SplittableRandom random;
    private final Function<List<double[]>, double[]> score;

    AcquisitionOptimizer(Observations observations, SplittableRandom random, Function<List<double[]>, double[]> score) {
        cube = observations.cube();
        allowed = observations.region();
        this.random = random;
        this.score = score;
    }

    /** Returns the best of about {@code candidates} points. Uniform points are among them only if {@code global}. */
    ScoredPoint maximize(List<double[]> bestPoints, int candidates, boolean global) {
        List<double[]> points = new ArrayList<>();
        for (int i = 0; global && i < candidates * GLOBAL_SHARE; i++) {
            points.add(allowed.draw(random));
        }
        for (int i = 0; i < candidates * LOCAL_SHARE; i++) {
            points.add(perturb(bestPoints.get(i % bestPoints.size()), Math.pow(10, random.nextDouble(-2.7, -0.4))));
        }
        int starts = Math.max(1, Math.min(STARTS, candidates / 200));
        int rounds = Math.max(2, Math.min(ROUNDS, candidates / 40));
        int tries = Math.max(1, (candidates - points.size()) / (starts * rounds));
        List<ScoredPoint> best = new ArrayList<>(scored(points).stream()
                .sorted(ScoredPoint.BEST_FIRST)
                .limit(starts)
                .toList());
        for (int round = 0; round < rounds; round++) {
            refine(best, tries, FIRST_STEP * Math.pow(LAST_STEP / FIRST_STEP, (round + 0.5) / rounds));
        }
        return best.stream().min(ScoredPoint.BEST_FIRST).orElseThrow();
    }

    /** Tries steps from each point, then all the improving steps combined, which gains most in many dimensions. */
    private void refine(List<ScoredPoint> best, int tries, double step) {
        List<double[]> points = new ArrayList<>();
        for (ScoredPoint start : best) {
            for (int i = 0; i < tries; i++) {
                points.add(perturb(start.x(), step * Math.exp(0.5 * random.nextGaussian())));
            }
        }
        List<ScoredPoint> steps = scored(points);
        List<double[]> merged = new ArrayList<>();
        boolean anyNew = false;
        for (int s = 0; s < best.size(); s++) {
            ScoredPoint start = best.get(s);
            List<ScoredPoint> better = steps.subList(s * tries, (s + 1) * tries).stream()
                    .filter(tried -> tried.score() > start.score())
                    .sorted(ScoredPoint.BEST_FIRST)
                    .toList();
            merged.add(merge(start.x(), better));
            anyNew |= better.size() > 1;
            best.set(s, better.isEmpty() ? start : better.get(0));
        }
        if (!anyNew) {
            return;
        }
        List<ScoredPoint> merges = scored(merged);
        for (int s = 0; s < best.size(); s++) {
            if (merges.get(s).score() > best.get(s).score()) {
                best.set(s, merges.get(s));
            }
        }
    }

    /** Combines steps: each coordinate takes its value from the best step that changed it. */
    private double[] merge(double[] start, List<ScoredPoint> better) {
        double[] x = start.clone();
        for (int i = better.size() - 1; i >= 0; i--) {
            double[] step = better.get(i).x();
            for (int j = 0; j < x.length; j++) {
                if (Double.compare(step[j], start[j]) != 0) {
                    x[j] = step[j];
                }
            }
        }
        return allowed.repair(cube.snap(x, random), random);
    }

    private List<ScoredPoint> scored(List<double[]> points) {
        double[] scores = score.apply(points);
        List<ScoredPoint> scored = new ArrayList<>(scores.length);
        for (int i = 0; i < scores.length; i++) {
            scored.add(new ScoredPoint(points.get(i), scores[i]));
        }
        return scored;
    }

    /** Changes a random number of coordinates, most often a few. */
    private double[] perturb(double[] from, double step) {
        double[] x = from.clone();
        int moves = (int) Math.pow(x.length + 1.0, random.nextDouble());
        for (int move = 0; move < moves; move++) {
            int j = random.nextInt(x.length);
            for (int retry = 0; retry < x.length && Double.isNaN(from[j]); retry++) {
                j = random.nextInt(x.length);
            }
            if (cube.isUnordered(j)) {
                x[j] = move == 0 || random.nextDouble() < 2 * step ? cube.draw(j, random) : x[j];
            } else {
                x[j] = from[j] + step * random.nextGaussian();
                // A small step would be snapped back to the same whole number.
                double adjacent = cube.adjacent(j, from[j], x[j] > from[j]);
                if (move == 0 && Math.abs(adjacent - from[j]) > Math.abs(x[j] - from[j])) {
                    x[j] = adjacent;
                }
            }
        }
        return allowed.repair(cube.snap(x, random), random);
    }
}
