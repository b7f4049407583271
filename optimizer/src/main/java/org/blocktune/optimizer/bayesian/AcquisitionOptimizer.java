package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.blocktune.optimizer.search.Cube;

/**
 * Maximizes a score over the cube: it scores points drawn anywhere and near some leaders, then refines the best few by
 * random steps that shrink. Steps need no gradient, so they serve choices, conditions and ruled-out regions alike, and
 * each round is one batch for the linear algebra.
 */
final class AcquisitionOptimizer {
    private static final int STARTS = 4;
    private static final int ROUNDS = 12;

    /** The shares of the effort for the first points; the rest refines. */
    private static final double ANYWHERE = 0.1;

    private static final double NEARBY = 0.25;
    private static final double FIRST_STEP = 0.2;
    private static final double LAST_STEP = 0.004;

    record Scored(double[] x, double score) {
        static final Comparator<Scored> BEST_FIRST = (a, b) -> Double.compare(b.score, a.score);
    }

    private final Cube cube;
    private final SplittableRandom random;
    private final Function<List<double[]>, double[]> score;

    AcquisitionOptimizer(Cube cube, SplittableRandom random, Function<List<double[]>, double[]> score) {
        this.cube = cube;
        this.random = random;
        this.score = score;
    }

    /** The best of about {@code effort} points. Unless {@code global}, all start near the leaders. */
    Scored climb(List<double[]> leaders, int effort, boolean global) {
        List<double[]> points = new ArrayList<>();
        for (int i = 0; global && i < effort * ANYWHERE; i++) {
            points.add(cube.draw(random));
        }
        for (int i = 0; i < effort * NEARBY; i++) {
            points.add(near(leaders.get(i % leaders.size()), Math.pow(10, random.nextDouble(-2.7, -0.4))));
        }
        int starts = Math.max(1, Math.min(STARTS, effort / 200));
        int rounds = Math.max(2, Math.min(ROUNDS, effort / 40));
        int tries = Math.max(1, (effort - points.size()) / (starts * rounds));
        List<Scored> best = new ArrayList<>(
                scored(points).stream().sorted(Scored.BEST_FIRST).limit(starts).toList());
        for (int round = 0; round < rounds; round++) {
            refine(best, tries, FIRST_STEP * Math.pow(LAST_STEP / FIRST_STEP, (round + 0.5) / rounds));
        }
        return best.stream().min(Scored.BEST_FIRST).orElseThrow();
    }

    /** Tries steps from each point. Steps that help are also tried all together, which in many dimensions goes far. */
    private void refine(List<Scored> best, int tries, double step) {
        List<double[]> points = new ArrayList<>();
        for (Scored start : best) {
            for (int i = 0; i < tries; i++) {
                points.add(near(start.x(), step * Math.exp(0.5 * random.nextGaussian())));
            }
        }
        List<Scored> steps = scored(points);
        List<double[]> merged = new ArrayList<>();
        boolean anyNew = false;
        for (int s = 0; s < best.size(); s++) {
            Scored start = best.get(s);
            List<Scored> better = steps.subList(s * tries, (s + 1) * tries).stream()
                    .filter(tried -> tried.score() > start.score())
                    .sorted(Scored.BEST_FIRST)
                    .toList();
            merged.add(merge(start.x(), better));
            anyNew |= better.size() > 1;
            best.set(s, better.isEmpty() ? start : better.get(0));
        }
        if (!anyNew) {
            return;
        }
        List<Scored> merges = scored(merged);
        for (int s = 0; s < best.size(); s++) {
            if (merges.get(s).score() > best.get(s).score()) {
                best.set(s, merges.get(s));
            }
        }
    }

    /** Each coordinate as the best step that moved it left it. */
    private double[] merge(double[] start, List<Scored> better) {
        double[] x = start.clone();
        for (int i = better.size() - 1; i >= 0; i--) {
            double[] step = better.get(i).x();
            for (int j = 0; j < x.length; j++) {
                if (Double.compare(step[j], start[j]) != 0) {
                    x[j] = step[j];
                }
            }
        }
        return cube.snap(x, random);
    }

    private List<Scored> scored(List<double[]> points) {
        double[] scores = score.apply(points);
        List<Scored> scored = new ArrayList<>(scores.length);
        for (int i = 0; i < scores.length; i++) {
            scored.add(new Scored(points.get(i), scores[i]));
        }
        return scored;
    }

    /** Moves from one coordinate to most of them, a few being the likeliest. */
    private double[] near(double[] from, double step) {
        double[] x = from.clone();
        int moves = (int) Math.pow(x.length + 1.0, random.nextDouble());
        for (int move = 0; move < moves; move++) {
            int j = random.nextInt(x.length);
            for (int retry = 0; retry < x.length && Double.isNaN(from[j]); retry++) {
                j = random.nextInt(x.length);
            }
            if (cube.isChoice(j)) {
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
        return cube.snap(x, random);
    }
}
