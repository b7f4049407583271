package org.blocktune.report.page;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.random.SobolSequenceGenerator;
import org.blocktune.optimizer.Hypervolume;
import org.blocktune.optimizer.ParetoFront;

/**
 * How the hypervolume grew as results came. A volume is a share of the box from each objective's best loss to the
 * reference point, so no objective's unit matters.
 *
 * @param reference the reference point's loss in each objective
 * @param exact false where the front was so large that the volumes are estimates
 */
record HypervolumeCurve(List<Double> reference, boolean exact, List<Gain> gains) {
    /** With fewer, each result could be the worst in one of four objectives, and so lie beyond the reference. */
    static final int RESULTS_NEEDED = 5;

    /** The worst loss would let one diverged trial set the reference. */
    private static final double REFERENCE_QUANTILE = 0.9;
    /** A share of the way from the best loss to that quantile. Without it, a result at the quantile adds nothing. */
    private static final double REFERENCE_MARGIN = 0.1;

    private static final int MOST_GAINS = 200;
    /** An exact volume takes time quadratic in the size of the front. */
    private static final int LARGEST_EXACT_FRONT = 400;

    private static final int SOBOL_POINTS = 8192;

    /** The volume of the results up to the one with this index. */
    record Gain(int index, double volume) {}

    /** From the losses of the feasible results, in the order in which they came. Empty with too few. */
    static Optional<HypervolumeCurve> of(List<double[]> losses) {
        if (losses.size() < RESULTS_NEEDED) {
            return Optional.empty();
        }
        int objectives = losses.get(0).length;
        List<double[]> scaled =
                losses.stream().map(each -> new double[objectives]).toList();
        List<Double> reference = new ArrayList<>();
        for (int j = 0; j < objectives; j++) {
            int objective = j;
            double[] sorted = losses.stream()
                    .mapToDouble(each -> each[objective])
                    .sorted()
                    .toArray();
            double best = sorted[0];
            double width = (1 + REFERENCE_MARGIN) * (sorted[(int) (REFERENCE_QUANTILE * (sorted.length - 1))] - best);
            reference.add(best + width);
            for (int i = 0; i < losses.size(); i++) {
                // The width is 0 where nearly all results tie for the best. Those then count in full, and no others.
                double loss = losses.get(i)[j];
                scaled.get(i)[j] = loss == best ? 0 : Math.min(1, (loss - best) / width);
            }
        }
        return Optional.of(joiningIndices(scaled)
                .map(joining -> new HypervolumeCurve(reference, true, exactGains(scaled, joining)))
                .orElseGet(() -> new HypervolumeCurve(reference, false, estimatedGains(scaled))));
    }

    /** Those of the results that were on the front when they came. Empty if the front was ever too large. */
    private static Optional<List<Integer>> joiningIndices(List<double[]> scaled) {
        ParetoFront<Integer> front = new ParetoFront<>();
        List<Integer> joining = new ArrayList<>();
        for (int i = 0; i < scaled.size(); i++) {
            if (Arrays.stream(scaled.get(i)).allMatch(loss -> loss < 1) && front.add(i, scaled.get(i))) {
                joining.add(i);
            }
            if (front.items().size() > LARGEST_EXACT_FRONT) {
                return Optional.empty();
            }
        }
        return Optional.of(joining);
    }

    private static List<Gain> exactGains(List<double[]> scaled, List<Integer> joining) {
        double[] corner = new double[scaled.get(0).length];
        Arrays.fill(corner, 1);
        Set<Integer> measured = EvenSample.of(joining, MOST_GAINS).collect(Collectors.toSet());
        ParetoFront<Integer> front = new ParetoFront<>();
        List<Gain> gains = new ArrayList<>();
        for (int index : joining) {
            front.add(index, scaled.get(index));
            if (measured.contains(index)) {
                gains.add(new Gain(index, Hypervolume.of(front.losses(), corner)));
            }
        }
        return gains;
    }

    /** The share of a fixed set of points in the box that the results dominate. It takes time linear in the results. */
    private static List<Gain> estimatedGains(List<double[]> scaled) {
        SobolSequenceGenerator sobol = new SobolSequenceGenerator(scaled.get(0).length);
        List<double[]> undominated = IntStream.range(0, SOBOL_POINTS)
                .mapToObj(i -> sobol.nextVector())
                .collect(Collectors.toCollection(ArrayList::new));
        List<Gain> gains = new ArrayList<>();
        for (int i = 0; i < scaled.size(); i++) {
            double[] result = scaled.get(i);
            if (undominated.removeIf(point -> ParetoFront.covers(result, point))) {
                gains.add(new Gain(i, 1 - (double) undominated.size() / SOBOL_POINTS));
            }
        }
        return EvenSample.of(gains, MOST_GAINS).toList();
    }
}
