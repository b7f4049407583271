package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.search.AllowedRegion;
import org.blocktune.optimizer.search.Observations;
import org.blocktune.optimizer.search.UnitCube;

/**
 * Finds other regions to search once little improvement is expected near the best point. Expected improvement seldom
 * leaves that neighbourhood, since another basin looks poor until it has been descended. So each alternative region is
 * searched for improvement on its own best value.
 */
final class AlternativeRegions {
    /** The squared distance past which two points may be in different basins; 1 is that of two random points. */
    private static final double BASIN_DISTANCE = 0.25;

    /** The longest squared step from a basin's best point, as a share of the squared distance between basins. */
    private static final double TRUST_REGION = 0.6;

    /** The quantile of the means that an unexplored point must improve on. */
    private static final double UNEXPLORED_QUANTILE = 0.7;

    private static final int PROBES = 16;
    private static final int MAX_BASINS = 3;
    private static final int MAX_REGIONS = 3;

    /**
     * Part of the cube, with points to start from, and the value to improve on there.
     *
     * @param global whether points drawn anywhere have a fair chance to lie in it
     */
    record Region(List<double[]> starts, boolean global, double threshold, Predicate<double[]> contains) {}

    private final UnitCube cube;
    private final AllowedRegion allowed;
    private final RankedPoints ranking;
    private final SplittableRandom random;
    private final Inputs inputs;
    private final double[] weights;

    /** {@link #BASIN_DISTANCE}, or less once no gap between the points is that wide. */
    private final double basinDistance;

    /**
     * Distances are weighted by the square root of {@code relevance}. Coordinates with little effect should count for
     * little, but their relevance was mostly learned in one basin.
     */
    AlternativeRegions(Observations observations, RankedPoints ranking, double[] relevance, SplittableRandom random) {
        cube = observations.cube();
        allowed = observations.region();
        this.ranking = ranking;
        this.random = random;
        inputs = new Inputs(cube.unordered(), ranking.points());
        weights = new double[cube.dimensions()];
        double total = 0;
        for (int j = 0; j < weights.length; j++) {
            weights[j] = cube.isUnordered(j) ? 0 : Math.sqrt(relevance[j]);
            total += weights[j] / 6;
        }
        // Two random points are now at a squared distance of 1, on average.
        for (int j = 0; j < weights.length; j++) {
            weights[j] = cube.isUnordered(j) ? 0 : weights[j] / total;
        }
        double widestGap = Stream.generate(() -> allowed.draw(random))
                .limit(PROBES)
                .mapToDouble(this::gap)
                .max()
                .orElseThrow();
        basinDistance = Math.min(BASIN_DISTANCE, 0.7 * widestGap);
    }

    private double gap(double[] x) {
        return inputs.nearest(x, inputs.size(), j -> weights[j]);
    }

    /** Regions around good points with no better one near (multi-level single linkage; Rinnooy Kan and Timmer 1987). */
    List<Region> basins() {
        List<Region> regions = new ArrayList<>();
        for (int i = 1; i < inputs.size() && regions.size() < MAX_BASINS; i++) {
            int better = i;
            double[] basinBest = inputs.get(i);
            if (inputs.nearest(basinBest, better, j -> weights[j]) > basinDistance) {
                Inputs own = new Inputs(cube.unordered(), List.of(basinBest));
                regions.add(new Region(List.of(basinBest), false, ranking.means()[i], x -> {
                    double distance = own.nearest(x, 1, j -> weights[j]);
                    return distance < TRUST_REGION * basinDistance
                            && distance < inputs.nearest(x, better, j -> weights[j]);
                }));
            }
        }
        return regions;
    }

    /** The region far from all points so far. Its threshold is lenient, as a mediocre value may be a basin's edge. */
    Region unexplored() {
        List<double[]> starts =
                Stream.generate(() -> allowed.draw(random)).limit(MAX_REGIONS).toList();
        double threshold = ranking.means()[(int) (UNEXPLORED_QUANTILE * inputs.size())];
        return new Region(starts, true, threshold, x -> gap(x) > basinDistance);
    }

    /** Regions where one choice differs from the best point's. The other parameters' optimum may differ there. */
    List<Region> otherChoices() {
        double[] best = ranking.points().get(0);
        List<Region> regions = new ArrayList<>();
        int[] choices = IntStream.range(0, best.length)
                .filter(j -> cube.isUnordered(j) && cube.size(j) > 1 && !Double.isNaN(best[j]))
                .toArray();
        for (int tries = 0; choices.length > 0 && tries < 20 && regions.size() < MAX_REGIONS; tries++) {
            int j = choices[random.nextInt(choices.length)];
            double value = cube.draw(j, random);
            if (value != best[j]) {
                int bestWithValue = IntStream.range(0, ranking.points().size())
                        .filter(i -> ranking.points().get(i)[j] == value)
                        .findFirst()
                        .orElse(ranking.points().size() - 1);
                double[] start = best.clone();
                start[j] = value;
                regions.add(new Region(
                        List.of(cube.snap(start, random)), false, ranking.means()[bestWithValue], x -> x[j] == value));
            }
        }
        return regions;
    }
}
