package org.blocktune.optimizer.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/**
 * Uniform draws from the points that constraints allow. When draws find no new one, it tests every point of a finite
 * space. In a larger space it walks from the allowed points that it knows, and last tries a coarse grid.
 */
final class ConstrainedRandomSearch implements Strategy {
    /** The most combinations that are tested before the search gives up. Each is tested once in a launch. */
    private static final long MAX_COMBINATIONS = 10_000_000;

    /** After this many allowed draws are taken, few points are left. */
    private static final int TAKEN_DRAWS = 64;

    /** Draws that are made even where the allowed points seem too rare for them. */
    private static final int FIRST_DRAWS = 1000;

    private static final int STEPS_PER_COORDINATE = 256;
    private static final int MIN_WALKS = 16;
    private static final int RUNNING_STARTS = 64;

    private final Observations observations;
    private final UnitCube cube;
    private final Space space;
    private final int maxDraws;
    private final Strategy grid;
    private final boolean gridIsWholeSpace;

    ConstrainedRandomSearch(Observations observations) {
        this.observations = observations;
        cube = observations.cube();
        space = cube.space();
        maxDraws = AllowedPointFinder.maxDraws(space);
        Optional<Grid> covering = Grid.covering(space, MAX_COMBINATIONS);
        grid = covering.isPresent() ? new GridSearch(observations, covering.get()) : random -> Optional.empty();
        gridIsWholeSpace = covering.filter(Grid::isWholeSpace).isPresent();
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        if (gridIsWholeSpace) {
            return draw(maxDraws, random).or(() -> grid.next(random));
        }
        return draw(FIRST_DRAWS, random)
                .or(() -> observations.region().sample().rare()
                        ? walk(random).or(() -> draw(maxDraws, random))
                        : draw(maxDraws, random).or(() -> walk(random)))
                .or(() -> grid.next(random))
                .or(() -> AllowedPointFinder.find(cube).filter(observations::canSuggest));
    }

    private Optional<Point> draw(int draws, SplittableRandom random) {
        int taken = 0;
        for (int draw = 0; draw < draws && !(gridIsWholeSpace && taken == TAKEN_DRAWS); draw++) {
            Point point = cube.select(j -> random.nextDouble());
            if (space.allows(point)) {
                if (!observations.isTaken(point)) {
                    return Optional.of(point);
                }
                taken++;
            }
        }
        return Optional.empty();
    }

    private Optional<Point> walk(SplittableRandom random) {
        List<double[]> starts = new ArrayList<>(observations.region().sample().points());
        starts.addAll(observations.latestRunning(RUNNING_STARTS));
        observations.results().stream().filter(Observation::allowed).forEach(result -> starts.add(result.x()));
        RandomWalk walk =
                new RandomWalk(cube, IntStream.range(0, cube.dimensions()).toArray());
        int steps = Math.max(1, Math.min(STEPS_PER_COORDINATE * cube.dimensions(), maxDraws / MIN_WALKS));
        for (int i = 0; i < maxDraws / steps && !starts.isEmpty(); i++) {
            double[] start = cube.snap(starts.get(random.nextInt(starts.size())).clone(), random);
            Point point = cube.decode(walk.from(start, steps, random));
            if (observations.canSuggest(point)) {
                return Optional.of(point);
            }
        }
        return Optional.empty();
    }
}
