package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.UnitCube;

/** Points with their posterior means, best first. Ranking by mean keeps a lucky result from leading. */
record RankedPoints(List<double[]> points, double[] means) {
    /** Ranks the results that a posterior holds. A result from other ranges is moved to the nearest valid point. */
    static RankedPoints of(UnitCube cube, Posterior posterior, List<Observation> results) {
        double[] means = posterior.fitted();
        List<double[]> points =
                new ArrayList<>(results.stream().map(Observation::x).toList());
        for (int i = 0; i < means.length; i++) {
            if (!results.get(i).inside()) {
                points.set(i, cube.snap(points.get(i).clone(), new SplittableRandom(i)));
                means[i] = posterior.predict(List.of(points.get(i))).means()[0];
            }
        }
        return sorted(points, means);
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
