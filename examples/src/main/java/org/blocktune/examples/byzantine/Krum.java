package org.blocktune.examples.byzantine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Ranks n gradients by the summed squared distance from each to its n − f − 2 nearest neighbours. */
final class Krum {
    private final List<double[]> gradients;
    private final int f;
    private final double[][] distances;

    Krum(List<double[]> gradients, int f) {
        this.gradients = gradients;
        this.f = f;
        int n = gradients.size();
        distances = new double[n][n];
        for (int a = 0; a < n; a++) {
            for (int b = 0; b < a; b++) {
                distances[a][b] = squaredDistance(gradients.get(a), gradients.get(b));
                distances[b][a] = distances[a][b];
            }
        }
    }

    List<double[]> best(int count) {
        return ranked(allWorkers()).stream().limit(count).map(gradients::get).toList();
    }

    /** Takes the best, ranks the rest again without it, and so on. */
    List<double[]> oneByOne(int count) {
        List<Integer> left = allWorkers();
        List<double[]> chosen = new ArrayList<>();
        while (chosen.size() < count) {
            List<Integer> ranked = ranked(left);
            chosen.add(gradients.get(ranked.get(0)));
            left = ranked.subList(1, ranked.size());
        }
        return chosen;
    }

    private List<Integer> allWorkers() {
        return IntStream.range(0, gradients.size()).boxed().toList();
    }

    private List<Integer> ranked(List<Integer> workers) {
        // Late in `oneByOne` the formula may leave no neighbour, and then every score would be zero.
        int neighbours = Math.min(Math.max(1, workers.size() - f - 2), workers.size() - 1);
        double[] scores = new double[gradients.size()];
        double[] sorted = new double[workers.size()];
        for (int worker : workers) {
            Arrays.setAll(sorted, i -> distances[worker][workers.get(i)]);
            Arrays.sort(sorted);
            for (int i = 1; i <= neighbours; i++) { // The first distance is the worker's own zero.
                scores[worker] += sorted[i];
            }
        }
        // Like Arrays.sort, this order puts NaN after infinity, so a gradient that holds either comes last.
        return workers.stream()
                .sorted(Comparator.comparingDouble(worker -> scores[worker]))
                .toList();
    }

    private static double squaredDistance(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += (a[i] - b[i]) * (a[i] - b[i]);
        }
        return sum;
    }
}
