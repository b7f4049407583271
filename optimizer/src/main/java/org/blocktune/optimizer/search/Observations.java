package org.blocktune.optimizer.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.blocktune.optimizer.space.Point;
import org.jspecify.annotations.Nullable;

/** The results, in order, and the running points of one search. Every change takes constant time. */
public final class Observations {
    /** A result from another space says little about this one once it lies this far outside the cube. */
    private static final double MARGIN = 0.5;

    /** Coordinates as a key, at a tenth of the memory of a point. */
    private record Place(double[] x) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Place place && Arrays.equals(x, place.x);
        }

        @Override
        public int hashCode() {
            // The coordinates of a grid have few bits set, and collide by the thousand under Arrays.hashCode.
            long hash = 0;
            for (double unit : x) {
                hash = mix(hash + Double.doubleToLongBits(unit));
            }
            return (int) hash;
        }
    }

    private final Cube cube;
    private final long seed;
    private final List<Observation> results = new ArrayList<>();
    private final Set<Place> told = new HashSet<>();
    private final Map<Place, double[]> running = new LinkedHashMap<>();

    public Observations(Cube cube, long seed) {
        this.cube = cube;
        this.seed = seed;
    }

    public Cube cube() {
        return cube;
    }

    public void start(Point point) {
        double[] x = cube.encode(point);
        if (cube.contains(x)) {
            running.put(new Place(x), x);
        }
    }

    public void withdraw(Point point) {
        running.remove(new Place(cube.encode(point)));
    }

    /** Records a result. Unless it is only {@code evidence}, its point is never suggested again. */
    public void add(Point point, Observation.Kind kind, double loss, double step, boolean evidence) {
        double[] x = cube.encode(point);
        if (!evidence) {
            running.remove(new Place(x));
            told.add(new Place(x));
        }
        boolean inside = cube.contains(x);
        if (inside || isNear(x)) {
            results.add(
                    new Observation(x, inside, kind, Double.isFinite(loss) ? loss : Double.POSITIVE_INFINITY, step));
        }
    }

    private static boolean isNear(double[] x) {
        double[] known = Arrays.stream(x).filter(unit -> !Double.isNaN(unit)).toArray();
        return known.length > 0 && Arrays.stream(known).allMatch(unit -> unit >= -MARGIN && unit <= 1 + MARGIN);
    }

    public List<Observation> results() {
        return Collections.unmodifiableList(results);
    }

    /** The running points that started last, oldest first. */
    public List<double[]> latestRunning(int limit) {
        return running.values().stream()
                .skip(Math.max(0, running.size() - limit))
                .toList();
    }

    /** How many points are running or told: the number of the next trial. */
    public int taken() {
        return told.size() + running.size();
    }

    public boolean isTaken(Point point) {
        return isTaken(cube.encode(point));
    }

    public boolean isTaken(double[] x) {
        Place place = new Place(x);
        return told.contains(place) || running.containsKey(place);
    }

    boolean isTold(double[] x) {
        return told.contains(new Place(x));
    }

    /** Random numbers that depend only on the seed and {@code stream}, so that a resumed search draws the same. */
    public SplittableRandom random(long stream) {
        return new SplittableRandom(mix(mix(seed) + stream));
    }

    private static long mix(long bits) {
        return new SplittableRandom(bits).nextLong();
    }
}
