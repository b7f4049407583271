package org.blocktune.optimizer.pareto;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Splits the region that is below a reference point, and that no point dominates, into disjoint boxes: one for each local
 * upper bound (Lacour, Klamroth and Fonseca 2017). Up to four objectives, it takes time quadratic in the size of the front.
 */
public final class BoxDecomposition {
    /** {@code lower[0]} is always minus infinity. So all that lies past {@code upper[0]}, behind the box, is dominated. */
    public record Box(double[] lower, double[] upper) {}

    /**
     * A corner u of the region.
     *
     * @param defining for each objective j, the point that keeps uⱼ from being higher
     */
    private record UpperBound(double[] corner, double[][] defining) {
        /** The highest value in objective j of the first {@code count} defining points, but for j's own. */
        double highestOther(int j, int count) {
            double highest = Double.NEGATIVE_INFINITY;
            for (int k = 0; k < count; k++) {
                highest = k == j ? highest : Math.max(highest, defining[k][j]);
            }
            return highest;
        }

        UpperBound loweredTo(double[] point, int j) {
            UpperBound lowered = new UpperBound(corner.clone(), defining.clone());
            lowered.corner[j] = point[j];
            lowered.defining[j] = point;
            return lowered;
        }

        Box box() {
            double[] lower = new double[corner.length];
            Arrays.setAll(lower, j -> highestOther(j, j));
            return new Box(lower, corner);
        }
    }

    private BoxDecomposition() {}

    /** Points may tie, be dominated, or lie beyond the reference. No box is empty. */
    public static List<Box> of(List<double[]> points, double[] reference) {
        int last = reference.length - 1;
        List<double[]> sorted = points.stream()
                .filter(point -> isBelow(point, reference))
                .sorted(Comparator.comparingDouble(point -> point[last]))
                .toList();
        List<UpperBound> open = new ArrayList<>(List.of(firstBound(reference)));
        // A bound that was lowered in the last objective is below all later points, and need not be tested again.
        List<UpperBound> closed = new ArrayList<>();
        for (double[] point : sorted) {
            for (int i = open.size() - 1; i >= 0; i--) {
                UpperBound bound = open.get(i);
                if (isBelow(point, bound.corner())) {
                    open.set(i, open.get(open.size() - 1));
                    open.remove(open.size() - 1);
                    for (int j = 0; j <= last; j++) {
                        // In a tie, the later point counts as the higher, both here and in isBelow.
                        if (point[j] >= bound.highestOther(j, last + 1)) {
                            (j == last ? closed : open).add(bound.loweredTo(point, j));
                        }
                    }
                }
            }
        }
        closed.addAll(open);
        return closed.stream()
                .map(UpperBound::box)
                .filter(box -> isBelow(box.lower(), box.upper()))
                .toList();
    }

    private static UpperBound firstBound(double[] reference) {
        double[][] defining = new double[reference.length][reference.length];
        for (int j = 0; j < reference.length; j++) {
            Arrays.fill(defining[j], Double.NEGATIVE_INFINITY);
            defining[j][j] = reference[j];
        }
        return new UpperBound(reference.clone(), defining);
    }

    private static boolean isBelow(double[] point, double[] corner) {
        for (int j = 0; j < corner.length; j++) {
            if (!(point[j] < corner[j])) {
                return false;
            }
        }
        return true;
    }
}
