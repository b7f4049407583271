package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.search.Cube;

/**
 * Finds where else to look once the best point's neighbourhood has little left to give. Expected improvement on the
 * best value seldom leaves it, since another basin looks poor until it has been descended. So a rival region is
 * searched for improvement on its own best value.
 */
final class AlternativeRegions {
    /** The squared distance past which two points may be in different basins; 1 is that of two random points. */
    private static final double APART = 0.25;

    /** The longest squared step from a basin's best point, as a share of the squared distance between basins. */
    private static final double TRUST = 0.6;

    /** The quantile of the means that an unexplored point must improve on. */
    private static final double MIDDLING = 0.7;

    private static final int PROBES = 16;
    private static final int BASINS = 3;
    private static final int OPTIONS = 3;

    /**
     * Part of the cube, with points to start from, and the value to improve on there.
     *
     * @param wide whether points drawn anywhere have a fair chance to lie in it
     */
    record Region(List<double[]> starts, boolean wide, double threshold, Predicate<double[]> contains) {}

    private final Cube cube;
    private final Ranking ranking;
    private final SplittableRandom random;
    private final Inputs inputs;
    private final double[] weights;

    /** {@link #APART}, or less once the points leave no hole that large. */
    private final double apart;

    /**
     * Coordinates with little effect should set no points apart. But {@code relevance} was mostly learned in one basin,
     * so only its root weighs them.
     */
    AlternativeRegions(Cube cube, Ranking ranking, double[] relevance, SplittableRandom random) {
        this.cube = cube;
        this.ranking = ranking;
        this.random = random;
        inputs = new Inputs(cube.choices(), ranking.points());
        weights = new double[relevance.length];
        double total = 0;
        for (int j = 0; j < weights.length; j++) {
            weights[j] = cube.isChoice(j) ? 0 : Math.sqrt(relevance[j]);
            total += weights[j] / 6;
        }
        // Two random points are now at a squared distance of 1, on average.
        for (int j = 0; j < weights.length; j++) {
            weights[j] = cube.isChoice(j) ? 0 : weights[j] / total;
        }
        double hole = Stream.generate(() -> cube.draw(random))
                .limit(PROBES)
                .mapToDouble(this::gap)
                .max()
                .orElseThrow();
        apart = Math.min(APART, 0.7 * hole);
    }

    private double gap(double[] x) {
        return inputs.nearest(x, inputs.size(), j -> weights[j]);
    }

    /** Around the best points that have no better one near (multi-level single linkage; Rinnooy Kan and Timmer 1987). */
    List<Region> basins() {
        List<Region> regions = new ArrayList<>();
        for (int i = 1; i < inputs.size() && regions.size() < BASINS; i++) {
            int better = i;
            double[] head = inputs.get(i);
            if (inputs.nearest(head, better, j -> weights[j]) > apart) {
                Inputs own = new Inputs(cube.choices(), List.of(head));
                regions.add(new Region(List.of(head), false, ranking.means()[i], x -> {
                    double distance = own.nearest(x, 1, j -> weights[j]);
                    return distance < TRUST * apart && distance < inputs.nearest(x, better, j -> weights[j]);
                }));
            }
        }
        return regions;
    }

    /** Away from every point so far. A middling value there is worth having, since it may be a new basin's rim. */
    Region unexplored() {
        List<double[]> starts =
                Stream.generate(() -> cube.draw(random)).limit(OPTIONS).toList();
        double threshold = ranking.means()[(int) (MIDDLING * inputs.size())];
        return new Region(starts, true, threshold, x -> gap(x) > apart);
    }

    /** Where one choice differs from the best point's. The best settings of the other parameters may differ there. */
    List<Region> options() {
        double[] best = ranking.points().get(0);
        List<Region> regions = new ArrayList<>();
        int[] choices = IntStream.range(0, best.length)
                .filter(j -> cube.isChoice(j) && cube.size(j) > 1 && !Double.isNaN(best[j]))
                .toArray();
        for (int tries = 0; choices.length > 0 && tries < 20 && regions.size() < OPTIONS; tries++) {
            int j = choices[random.nextInt(choices.length)];
            double value = cube.draw(j, random);
            if (value != best[j]) {
                int leader = IntStream.range(0, ranking.points().size())
                        .filter(i -> ranking.points().get(i)[j] == value)
                        .findFirst()
                        .orElse(ranking.points().size() - 1);
                double[] start = best.clone();
                start[j] = value;
                regions.add(new Region(
                        List.of(cube.snap(start, random)), false, ranking.means()[leader], x -> x[j] == value));
            }
        }
        return regions;
    }
}
