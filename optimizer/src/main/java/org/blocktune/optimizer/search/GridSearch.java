package org.blocktune.optimizer.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.blocktune.optimizer.space.Point;
import org.blocktune.optimizer.space.Space;

/**
 * Suggests the first point of a grid that is not taken. A cursor passes each point once, and the points that are
 * withdrawn behind it wait in a sorted set.
 *
 * <p>A position on the grid is the index of each active parameter's value, in the order of {@link Space#point}, padded
 * with zeros. Positions compare lexicographically.
 */
public final class GridSearch implements Strategy {
    private final Observations observations;
    private final Grid grid;
    private final long[] cursor;
    private final NavigableSet<long[]> withdrawn = new TreeSet<>(Arrays::compare);
    private boolean started;
    private boolean finished;

    public GridSearch(Observations observations, Grid grid) {
        this.observations = observations;
        this.grid = grid;
        cursor = new long[observations.cube().dimensions()];
        observations.onRelease(this::release);
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        started = true;
        for (; !withdrawn.isEmpty(); withdrawn.pollFirst()) {
            Point point = pointAt(withdrawn.first(), new ArrayList<>());
            if (!observations.isTaken(point)) {
                return Optional.of(point);
            }
        }
        while (!finished) {
            List<GridAxis> axes = new ArrayList<>();
            Point point = pointAt(cursor, axes);
            advance(axes);
            if (!observations.isTaken(point)) {
                return Optional.of(point);
            }
        }
        return Optional.empty();
    }

    /** Also adds the axes of the point's active parameters to {@code axes}. */
    private Point pointAt(long[] position, List<GridAxis> axes) {
        return grid.space().point(parameter -> {
            GridAxis axis = grid.axis(parameter);
            axes.add(axis);
            return axis.valueAt(position[axes.size() - 1]);
        });
    }

    /** The indices after the one that grows may come to mean other parameters, and are all reset to 0. */
    private void advance(List<GridAxis> axes) {
        for (int i = axes.size() - 1; i >= 0; i--) {
            cursor[i] = axes.get(i).next(cursor[i]);
            if (cursor[i] < axes.get(i).end()) {
                return;
            }
            cursor[i] = 0;
        }
        finished = true;
    }

    /** For a point off the grid this adds a neighbour on it, which {@link #next} drops if it is taken. */
    private void release(double[] x) {
        if (!started) {
            return;
        }
        long[] position = new long[cursor.length];
        PrimitiveIterator.OfInt slots = IntStream.range(0, position.length).iterator();
        grid.space().point(parameter -> {
            GridAxis axis = grid.axis(parameter);
            long index = axis.ceilingIndex(x[observations.cube().index(parameter.name())]);
            position[slots.nextInt()] = index;
            return axis.valueAt(index);
        });
        if (finished || Arrays.compare(position, cursor) < 0) {
            withdrawn.add(position);
        }
    }
}
