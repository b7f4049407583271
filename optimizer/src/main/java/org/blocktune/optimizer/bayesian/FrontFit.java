package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.blocktune.optimizer.gp.FailureClassifier;
import org.blocktune.optimizer.search.Observation;
import org.blocktune.optimizer.search.Observations;
import org.blocktune.optimizer.search.ParetoRanking;
import org.jspecify.annotations.Nullable;

/**
 * A {@link FrontModel} as it stands.
 *
 * @param front the feasible results that no other one dominates
 * @param nearestMisses the infeasible results that are nearest to being feasible
 * @param typical each objective's median over the space, warped
 * @param completion predicts where a trial gives all its objectives before it is pruned; null while all have
 */
record FrontFit(
        List<MetricFit> objectives,
        List<MetricFit> constraints,
        List<PredictedPoint> front,
        List<double[]> nearestMisses,
        double[] typical,
        @Nullable FailureClassifier completion)
        implements Model.Fit {
    private static final int NEAREST_MISSES = 5;
    private static final int PROBES = 63;
    private static final long PROBE_STREAM = -7;

    /** Null if the models give nothing to improve on. */
    static @Nullable FrontFit of(
            Observations observations,
            List<Observation> training,
            List<MetricFit> objectives,
            List<MetricFit> constraints) {
        Map<Boolean, List<Observation>> byLack = training.stream()
                .filter(result -> !result.failed())
                .collect(Collectors.partitioningBy(result -> lacksAnObjective(result, objectives)));
        List<Observation> succeeded = byLack.getOrDefault(false, List.of());
        List<double[]> points = new ArrayList<>();
        for (int i = 0; i < succeeded.size(); i++) {
            points.add(RankedPoints.reachable(observations, succeeded.get(i), i));
        }
        List<PredictedPoint> predicted = PredictedPoint.of(points, objectives, constraints);
        List<PredictedPoint> feasible = new ArrayList<>();
        List<PredictedPoint> infeasible = new ArrayList<>();
        for (int i = 0; i < predicted.size(); i++) {
            PredictedPoint point = predicted.get(i);
            boolean counts = observations.cube().allows(point.x()) && isFeasible(succeeded.get(i), point, constraints);
            (counts ? feasible : infeasible).add(point);
        }
        if (succeeded.isEmpty() || (feasible.isEmpty() ? constraints.isEmpty() : objectives.isEmpty())) {
            return null;
        }
        List<double[]> nearestMisses = infeasible.stream()
                .sorted(Comparator.comparingDouble(point ->
                        Arrays.stream(point.outcome().constraints()).max().orElse(0)))
                .limit(NEAREST_MISSES)
                .map(PredictedPoint::x)
                .toList();
        return new FrontFit(
                objectives,
                constraints,
                PredictedPoint.front(feasible),
                nearestMisses,
                typical(observations, objectives),
                completion(observations, succeeded, byLack.getOrDefault(true, List.of())));
    }

    /** The first objective is known from the trial's reports. */
    private static boolean lacksAnObjective(Observation result, List<MetricFit> objectives) {
        return objectives.stream()
                .anyMatch(
                        fit -> fit.index() > 0 && Double.isNaN(result.outcome().losses()[fit.index()]));
    }

    /**
     * Where trials are pruned before they give an objective, its model never learns better, and may promise a new end of the
     * front there for ever. So those trials stay off the front, and count against their region.
     */
    private static @Nullable FailureClassifier completion(
            Observations observations, List<Observation> whole, List<Observation> lacking) {
        if (lacking.isEmpty()) {
            return null;
        }
        List<Observation> latest = lacking.subList(Math.max(0, lacking.size() - TrainingSet.FAILURES), lacking.size());
        return FailureModel.classify(observations.cube().unordered(), ParetoRanking.of(whole), latest);
    }

    /** What a trial measured decides. The models decide the rest, and all of it for a point that had to be moved. */
    private static boolean isFeasible(Observation result, PredictedPoint point, List<MetricFit> constraints) {
        if (!result.inside() || !result.allowed()) {
            return point.isFeasible();
        }
        for (int c = 0; c < constraints.size(); c++) {
            boolean unknown = Double.isNaN(
                    result.outcome().constraints()[constraints.get(c).index()]);
            if (unknown && point.outcome().constraints()[c] > 0) {
                return false;
            }
        }
        return result.outcome().broken() == 0;
    }

    /** The results' own median would not do, since it moves towards wherever the search has been. */
    private static double[] typical(Observations observations, List<MetricFit> objectives) {
        SplittableRandom random = observations.random(PROBE_STREAM);
        List<double[]> probes = Stream.generate(() -> observations.region().draw(random))
                .limit(PROBES)
                .toList();
        return objectives.stream()
                .mapToDouble(fit -> Arrays.stream(fit.means(probes)).sorted().toArray()[PROBES / 2])
                .toArray();
    }

    @Override
    public double[] choose(Observations observations, FailureModel failures, SplittableRandom random) {
        return new FrontSelector(observations, this, failures, random).choose();
    }
}
