package org.blocktune.optimizer.search;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.blocktune.optimizer.space.Parameter;
import org.blocktune.optimizer.space.Point;

/** The first point of a grid that is not taken. The grid is counted through like an odometer, and never listed. */
public final class GridSearch implements Strategy {
    private record Passed(Point point, double[] x) {}

    private final Observations ledger;
    private final int points;

    /** The index of each active parameter's value, in the order that a space asks for them. */
    private final long[] wheels;

    /** Points behind the odometer that have no result: one that is withdrawn comes up again. */
    private final Deque<Passed> open = new ArrayDeque<>();

    private boolean finished;

    /** {@code points} is how many values a real with no step takes. */
    public GridSearch(Observations ledger, int points) {
        this.ledger = ledger;
        this.points = points;
        wheels = new long[ledger.cube().dimensions()];
    }

    @Override
    public Optional<Point> next(SplittableRandom random) {
        open.removeIf(passed -> ledger.isTold(passed.x()));
        for (Passed passed : open) {
            if (!ledger.isTaken(passed.x())) {
                return Optional.of(passed.point());
            }
        }
        while (!finished) {
            Point point = advance();
            double[] x = ledger.cube().encode(point);
            if (!ledger.isTold(x)) {
                open.add(new Passed(point, x));
            }
            if (!ledger.isTaken(x)) {
                return Optional.of(point);
            }
        }
        return Optional.empty();
    }

    /** Reads the odometer, then turns it. Only wheels after the one that turns can change meaning, and they are 0. */
    private Point advance() {
        List<Long> sizes = new ArrayList<>();
        Point point = ledger.cube().space().point(parameter -> {
            long index = wheels[sizes.size()];
            boolean continuous = parameter.size() == Parameter.CONTINUOUS;
            sizes.add(continuous ? (long) points : parameter.size());
            return continuous ? parameter.fromUnit((double) index / (points - 1)) : parameter.valueAt(index);
        });
        int wheel = sizes.size() - 1;
        while (wheel >= 0 && ++wheels[wheel] == sizes.get(wheel)) {
            wheels[wheel--] = 0;
        }
        finished = wheel < 0;
        return point;
    }
}
