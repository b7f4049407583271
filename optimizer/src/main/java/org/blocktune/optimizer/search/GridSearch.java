package org.blocktune.optimizer.search;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.blocktune.optimizer.space.Point;

/** Suggests the first point of a grid that is not taken. The grid is never listed in memory. */
public final class GridSearch implements Strategy {
    private record VisitedPoint(Point point, double[] x) {}

    private final Observations observations;
    private final Grid grid;

    /** The index of each active parameter's value, in the order that a space asks for them. */
    private final long[] indices;

    /** Visited points that have no result. One that is withdrawn is suggested again. */
    private final Deque<VisitedPoint> withoutResult = new ArrayDeque<>();

    private boolean finished;

    public GridSearch(Observations observations, Grid grid) {
        this.observations = observations;
        this.grid = grid;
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
        List<GridAxis> axes = new ArrayList<>();
        Point point = grid.space().point(parameter -> {
            GridAxis axis = grid.axis(parameter);
            axes.add(axis);
            return axis.valueAt(indices[axes.size() - 1]);
        });
        int position = axes.size() - 1;
        for (; position >= 0; position--) {
            indices[position] = axes.get(position).next(indices[position]);
            if (indices[position] < axes.get(position).end()) {
                break;
            }
            indices[position] = 0;
        }
        finished = position < 0;
        return point;
    }
}
