package org.blocktune.optimizer.search;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Some allowed points, spread over the region that a space's constraints leave. They depend on no result, so a resumed
 * search finds the same ones.
 *
 * @param points empty if none was found
 * @param constrained the coordinates that the constraints seem to depend on; all, if there is no telling
 * @param rare whether the uniform draws were all refused
 */
record AllowedSample(List<double[]> points, int[] constrained, boolean rare) {
    private static final int SIZE = 128;
    private static final int STEPS_PER_COORDINATE = 16;
    private static final int PROBES = 64;

    static AllowedSample of(UnitCube cube, SplittableRandom random) {
        int maxDraws = AllowedPointFinder.maxDraws(cube.space());
        List<double[]> points = new ArrayList<>();
        for (int draw = 0; draw < maxDraws && points.size() < SIZE; draw++) {
            double[] x = cube.draw(random);
            if (cube.allows(x)) {
                points.add(x);
            }
        }
        boolean rare = points.isEmpty();
        if (rare) {
            AllowedPointFinder.find(cube).map(cube::encode).ifPresent(points::add);
        }
        int[] all = IntStream.range(0, cube.dimensions()).toArray();
        if (points.isEmpty()) {
            return new AllowedSample(points, all, rare);
        }
        // Each point that was found starts one long walk, whose stops fill the sample.
        RandomWalk walk = new RandomWalk(cube, all);
        int steps = Math.max(1, Math.min(STEPS_PER_COORDINATE * all.length, maxDraws / SIZE));
        for (int i = 0; points.size() < SIZE; i++) {
            points.add(walk.from(points.get(i), steps, random));
        }
        int probes = Math.max(2, Math.min(PROBES, maxDraws / all.length));
        int[] constrained = IntStream.of(all)
                .filter(j -> canBreakConstraint(cube, points.subList(0, probes), j, random))
                .toArray();
        return new AllowedSample(points, constrained.length == 0 ? all : constrained, rare);
    }

    private static boolean canBreakConstraint(UnitCube cube, List<double[]> points, int j, SplittableRandom random) {
        for (double[] point : points) {
            double[] x = point.clone();
            x[j] = cube.draw(j, random);
            if (!cube.allows(cube.snap(x, random))) {
                return true;
            }
        }
        return false;
    }
}
