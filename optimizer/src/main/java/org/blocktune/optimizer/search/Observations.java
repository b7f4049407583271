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

    /** A map key that needs a tenth of the memory of a {@link Point}. */
    private record Coordinates(double[] x) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Coordinates key && Arrays.equals(x, key.x);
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

    private final UnitCube cube;
    private final long seed;
    private final List<Observation> results = new ArrayList<>();
    private final Set<Coordinates> told = new HashSet<>();
    private final Map<Coordinates, double[]> running = new LinkedHashMap<>();

    public Observations(UnitCube cube, long seed) {
        this.cube = cube;
        this.seed = seed;
    }

    public UnitCube cube() {
        return cube;
    }

    public void start(Point point) {
        double[] x = cube.encode(point);
        if (cube.contains(x)) {
            running.put(new Coordinates(x), x);
        }
    }

    public void withdraw(Point point) {
        running.remove(new Coordinates(cube.encode(point)));
    }

    /** Records a result. Its point is never suggested again, unless it is from a {@code warmStart}. */
    public void add(Point point, Observation.Kind kind, double loss, double step, boolean warmStart) {
        double[] x = cube.encode(point);
        if (!warmStart) {
            running.remove(new Coordinates(x));
            told.add(new Coordinates(x));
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
        Coordinates key = new Coordinates(x);
        return told.contains(key) || running.containsKey(key);
    }

    boolean isTold(double[] x) {
        return told.contains(new Coordinates(x));
    }

    /** Random numbers that depend only on the seed and {@code stream}, so that a resumed search draws the same. */
    public SplittableRandom random(long stream) {
        return new SplittableRandom(mix(mix(seed) + stream));
    }

    private static long mix(long bits) {
        return new SplittableRandom(bits).nextLong();
    }
}
