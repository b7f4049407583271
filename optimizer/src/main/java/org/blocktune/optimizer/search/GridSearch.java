package org.blocktune.optimizer.search;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;

/** Suggests the first point of a grid that is not taken. The grid is never listed in memory. */
public final class GridSearch implements Strategy {
    private record VisitedPoint(Point point, double[] x) {}

    private final Observations observations;
    private final int points;

    /** The index of each active parameter's value, in the order that a space asks for them. */
    private final long[] indices;

    /** Visited points that have no result. One that is withdrawn is suggested again. */
    private final Deque<VisitedPoint> withoutResult = new ArrayDeque<>();

    private boolean finished;

    /** {@code points} is how many values a real with no step takes. */
    public GridSearch(Observations observations, int points) {
        this.observations = observations;
        this.points = points;
        indices = new long[observations.cube().dimensions()];
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        withoutResult.removeIf(visited -> observations.isTold(visited.x()));
        for (VisitedPoint visited : withoutResult) {
            if (!observations.isTaken(visited.x())) {
                return Optional.of(visited.point());
            }
        }
        while (!finished) {
            Point point = advance();
            double[] x = observations.cube().encode(point);
            if (!observations.isTold(x)) {
                withoutResult.add(new VisitedPoint(point, x));
            }
            if (!observations.isTaken(x)) {
                return Optional.of(point);
            }
        }
        return Optional.empty();
    }

    /** Returns the current point and increments the indices. Those that may change meaning are reset to 0. */
    private Point advance() {
        List<Long> sizes = new ArrayList<>();
        Point point = observations.cube().space().point(parameter -> {
            long index = indices[sizes.size()];
            boolean continuous = parameter.size() == Parameter.CONTINUOUS;
            sizes.add(continuous ? (long) points : parameter.size());
            return continuous ? parameter.fromUnit((double) index / (points - 1)) : parameter.valueAt(index);
        });
        int position = sizes.size() - 1;
        while (position >= 0 && ++indices[position] == sizes.get(position)) {
            indices[position--] = 0;
        }
        finished = position < 0;
        return point;
    }
}
