package org.blocktune.optimizer.search;

import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Draws points that the constraints allow, and moves others there, for a bounded number of tests however small the
 * region is. Either may fail and return a refused point, so a caller still tests what it suggests. Without constraints
 * it uses no random numbers of its own.
 */
public final class AllowedRegion {
    private static final int UNIFORM_DRAWS = 4;
    private static final int WALK_STEPS = 4;

    /** A repair heads for the nearest of this many points of the sample, so repairs of one point differ. */
    private static final int ANCHORS = 16;

    /** The shortest move of a repair is 2 to the minus this, as a share of the way to its anchor. */
    private static final int HALVINGS = 16;

    private static final int BISECTIONS = 8;

    /** How many values of one parameter a repair tries on each side. */
    private static final int NEIGHBOURS = 8;

    private final UnitCube cube;
    private final SplittableRandom sampleRandom;
    private @Nullable AllowedSample sample;

    AllowedRegion(UnitCube cube, SplittableRandom sampleRandom) {
        this.cube = cube;
        this.sampleRandom = sampleRandom;
    }

    /** Made at its first use, which mild constraints may never come to. */
    AllowedSample sample() {
        if (sample == null) {
            sample = AllowedSample.of(cube, sampleRandom);
        }
        return sample;
    }

    /** Random coordinates, about uniform over the region. */
    public double[] draw(SplittableRandom random) {
        double[] x = cube.draw(random);
        for (int draw = 1; !cube.allows(x); draw++) {
            if (draw == UNIFORM_DRAWS) {
                return drawFromSample(x, random);
            }
            x = cube.draw(random);
        }
        return x;
    }

    private double[] drawFromSample(double[] x, SplittableRandom random) {
        List<double[]> points = sample().points();
        if (points.isEmpty()) {
            return x;
        }
        double[] start = withConstrainedOf(points.get(random.nextInt(points.size())), x, random);
        return new RandomWalk(cube, sample().constrained()).from(start, WALK_STEPS, random);
    }

    /**
     * A snapped point itself if it is allowed, and otherwise an allowed point near it. Dropping refused steps instead
     * would stall a search whose optimum lies on the region's edge, where nearly every step that gains is refused.
     */
    public double[] repair(double[] x, SplittableRandom random) {
        if (cube.allows(x)) {
            return x;
        }
        int[] constrained = sample().constrained();
        double[] neighbour = allowedNeighbour(x, constrained[random.nextInt(constrained.length)], random);
        if (neighbour != null) {
            return neighbour;
        }
        return sample().points().isEmpty()
                ? x
                : edgeBetween(x, withConstrainedOf(nearAnchor(x, random), x, random), random);
    }

    /** Tries the nearest values of one parameter with steps. This is what mends a rule such as width % heads == 0. */
    private double @Nullable [] allowedNeighbour(double[] x, int j, SplittableRandom random) {
        if (Double.isNaN(x[j])) {
            return null;
        }
        double[] ends = {x[j], x[j]};
        int firstSide = random.nextInt(2);
        for (int i = 0; i < 2 * NEIGHBOURS; i++) {
            int side = (i + firstSide) % 2;
            double next = cube.neighbour(j, ends[side], side == 1);
            if (next != ends[side]) {
                ends[side] = next;
                double[] moved = x.clone();
                moved[j] = next;
                if (cube.allows(cube.snap(moved, random))) {
                    return moved;
                }
            }
        }
        return null;
    }

    private double[] nearAnchor(double[] x, SplittableRandom random) {
        List<double[]> points = sample().points();
        double[] nearest = x;
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i < ANCHORS; i++) {
            double[] anchor = points.get(random.nextInt(points.size()));
            double distance = 0;
            for (int j : sample().constrained()) {
                double gap = anchor[j] - x[j];
                boolean differs = Double.compare(anchor[j], x[j]) != 0;
                distance += differs && (cube.isUnordered(j) || Double.isNaN(gap)) ? 1 : differs ? gap * gap : 0;
            }
            if (distance < least) {
                least = distance;
                nearest = anchor;
            }
        }
        return nearest;
    }

    /** {@code x} with an allowed point's constrained coordinates or, if that is still refused, with all of them. */
    private double[] withConstrainedOf(double[] allowed, double[] x, SplittableRandom random) {
        double[] mixed = x.clone();
        for (int j : sample().constrained()) {
            mixed[j] = allowed[j];
        }
        return cube.allows(cube.snap(mixed, random)) ? mixed : allowed.clone();
    }

    /** Bisects the log of the share of the way, so a point that is barely outside barely moves. */
    private double[] edgeBetween(double[] refused, double[] allowed, SplittableRandom random) {
        double[] edge = allowed;
        double outside = -HALVINGS;
        double inside = 0;
        for (int i = 0; i < BISECTIONS; i++) {
            double middle = (outside + inside) / 2;
            double share = Math.pow(2, middle);
            double[] x = allowed.clone();
            for (int j = 0; j < x.length; j++) {
                if (!cube.isUnordered(j) && !Double.isNaN(refused[j])) {
                    x[j] = refused[j] + share * (allowed[j] - refused[j]);
                }
            }
            if (cube.allows(cube.snap(x, random))) {
                inside = middle;
                edge = x;
            } else {
                outside = middle;
            }
        }
        return edge;
    }
}
