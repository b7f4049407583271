package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Observations;
import org.blocktune.optimizer.search.UnitCube;

/** Points with their posterior means, best first. Ranking by mean keeps a lucky result from leading. */
record RankedPoints(List<double[]> points, double[] means) {
    /**
     * Ranks results by their {@code means}, which it may change. One from other ranges, or from before a constraint, is moved to a
     * nearby point that could be run, since the search must not try to improve on a value that it cannot reach.
     */
    static RankedPoints of(Observations observations, Posterior posterior, List<Observation> results, double[] means) {
        UnitCube cube = observations.cube();
        double worst = Arrays.stream(means).max().orElseThrow();
        List<double[]> points =
                new ArrayList<>(results.stream().map(Observation::x).toList());
        for (int i = 0; i < means.length; i++) {
            if (!results.get(i).inside() || !results.get(i).allowed()) {
                double[] x = reachable(observations, results.get(i), i);
                points.set(i, x);
                means[i] = cube.allows(x) ? posterior.predict(List.of(x)).means()[0] : worst;
            }
        }
        return sorted(points, means);
    }

    /** The result's own point if that could be run, or else a nearby one. The constraints may still refuse it. */
    static double[] reachable(Observations observations, Observation result, long seed) {
        if (result.inside() && result.allowed()) {
            return result.x();
        }
        SplittableRandom random = new SplittableRandom(seed);
        return observations.region().repair(observations.cube().snap(result.x().clone(), random), random);
    }

    RankedPoints plus(List<double[]> more, double[] theirMeans) {
        List<double[]> all = new ArrayList<>(points);
        all.addAll(more);
        double[] allMeans = Arrays.copyOf(means, all.size());
        System.arraycopy(theirMeans, 0, allMeans, means.length, more.size());
        return sorted(all, allMeans);
    }

    private static RankedPoints sorted(List<double[]> points, double[] means) {
        List<Integer> order = IntStream.range(0, means.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> means[i]))
                .toList();
        return new RankedPoints(
                order.stream().map(points::get).toList(),
                order.stream().mapToDouble(i -> means[i]).toArray());
    }
}
