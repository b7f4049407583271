package org.blocktune.optimizer.search;

import java.util.Arrays;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.blocktune.optimizer.space.Point;

/**
 * Suggests the first point of a grid that is allowed and not taken. A cursor passes each point once, and the positions
 * that are withdrawn behind it wait in a sorted set.
 */
public final class GridSearch implements Strategy {
    private final Observations observations;
    private final Grid grid;
    private final GridCursor cursor;
    private final NavigableSet<long[]> withdrawn = new TreeSet<>(Arrays::compare);
    private boolean started;

    public GridSearch(Observations observations, Grid grid) {
        this.observations = observations;
        this.grid = grid;
        cursor = new GridCursor(grid);
        observations.onRelease(this::release);
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        started = true;
        for (; !withdrawn.isEmpty(); withdrawn.pollFirst()) {
            Point point = cursor.pointAt(withdrawn.first());
            if (observations.canSuggest(point)) {
                return Optional.of(point);
            }
        }
        while (cursor.hasNext()) {
            Point point = cursor.next();
            if (observations.canSuggest(point)) {
                return Optional.of(point);
            }
        }
        return Optional.empty();
    }

    /** For a point off the grid this adds a neighbour on it, which {@link #next} drops if it is taken. */
    private void release(double[] x) {
        if (!started) {
            return;
        }
        long[] position = new long[x.length];
        PrimitiveIterator.OfInt slots = IntStream.range(0, position.length).iterator();
        grid.space().point(parameter -> {
            GridAxis axis = grid.axis(parameter);
            long index = axis.indexNear(x[observations.cube().index(parameter.name())]);
            position[slots.nextInt()] = index;
            return axis.valueAt(index);
        });
        if (cursor.hasPassed(position)) {
            withdrawn.add(position);
        }
    }
}
