package org.blocktune.optimizer.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.blocktune.optimizer.space.Point;

/**
 * Passes each combination of a grid once, whether or not the constraints allow it.
 *
 * <p>A position on the grid is the index of each active parameter's value, in the order of {@code Space.point}, padded
 * with zeros. Positions compare lexicographically.
 */
final class GridCursor implements Iterator<Point> {
    private final Grid grid;
    private final long[] position;
    private boolean finished;

    GridCursor(Grid grid) {
        this.grid = grid;
        position = new long[grid.space().parameters().size()];
    }

    @Override
    public boolean hasNext() {
        return !finished;
    }

    @Override
    public Point next() {
        if (finished) {
            throw new NoSuchElementException();
        }
        List<GridAxis> axes = new ArrayList<>();
        Point point = pointAt(position, axes);
        advance(axes);
        return point;
    }

    boolean hasPassed(long[] other) {
        return finished || Arrays.compare(other, position) < 0;
    }

    Point pointAt(long[] indices) {
        return pointAt(indices, new ArrayList<>());
    }

    /** Also adds the axes of the point's active parameters to {@code axes}. */
    private Point pointAt(long[] indices, List<GridAxis> axes) {
        return grid.space().point(parameter -> {
            GridAxis axis = grid.axis(parameter);
            axes.add(axis);
            return axis.valueAt(indices[axes.size() - 1]);
        });
    }

    /** The indices after the one that grows may come to mean other parameters, and are all reset to 0. */
    private void advance(List<GridAxis> axes) {
        for (int i = axes.size() - 1; i >= 0; i--) {
            position[i] = axes.get(i).next(position[i]);
            if (position[i] < axes.get(i).end()) {
                return;
            }
            position[i] = 0;
        }
        finished = true;
    }
}
