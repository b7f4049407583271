package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.blocktune.optimizer.gp.FailureClassifier;
import org.blocktune.optimizer.gp.Normal;
import org.blocktune.optimizer.gp.Posterior.Prediction;
import org.blocktune.optimizer.pareto.HypervolumeImprovement;
import org.blocktune.optimizer.search.Observations;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the point of most expected hypervolume improvement, times its chance of being feasible (Gardner et al. 2014). While no
 * point is feasible, that chance alone decides (Gelbart, Snoek and Adams 2014).
 */
final class FrontSelector {
    /** The fewest points near which candidates are drawn, if there are so many. */
    private static final int MIN_STARTS = 3;

    private final Observations observations;
    private final SplittableRandom random;
    private final Acquisition acquisition;
    private final List<MetricFit> objectives;
    private final List<MetricFit> constraints;
    private final @Nullable FailureClassifier completion;
    private final List<double[]> starts = new ArrayList<>();

    /** Null while no point is feasible. */
    private final @Nullable HypervolumeImprovement improvement;

    /** Each running point that is likely to succeed counts as if it had returned the models' means. */
    FrontSelector(Observations observations, FrontFit fit, FailureModel failures, SplittableRandom random) {
        this.observations = observations;
        this.random = random;
        acquisition = new Acquisition(observations, failures);
        completion = fit.completion();
        List<double[]> pending = acquisition.pending();
        objectives = fit.objectives().stream()
                .map(metric -> metric.withPending(pending))
                .toList();
        constraints = fit.constraints().stream()
                .map(metric -> metric.withPending(pending))
                .toList();
        List<PredictedPoint> feasible = new ArrayList<>(fit.front());
        PredictedPoint.of(pending, fit.objectives(), fit.constraints()).stream()
                .filter(PredictedPoint::isFeasible)
                .forEach(feasible::add);
        List<PredictedPoint> front = PredictedPoint.front(feasible);
        List<double[]> losses = front.stream().map(PredictedPoint::losses).toList();
        improvement = front.isEmpty() || objectives.isEmpty()
                ? null
                : new HypervolumeImprovement(losses, FrontAxes.of(losses, objectives, fit.typical()));
        // A long search has fewer candidates than its front has points, so each suggestion takes them in another order.
        front.forEach(point -> starts.add(random.nextInt(starts.size() + 1), point.x()));
        fit.nearestMisses().stream()
                .limit(front.isEmpty() ? Long.MAX_VALUE : Math.max(0, MIN_STARTS - front.size()))
                .forEach(starts::add);
    }

    double[] choose() {
        return new AcquisitionOptimizer(
                        observations, random, points -> acquisition.score(points, logGains(points), x -> true))
                .maximize(starts, acquisition.candidates(), true)
                .x();
    }

    private double[] logGains(List<double[]> points) {
        double[] logs = improvement == null ? new double[points.size()] : logImprovements(improvement, points);
        for (MetricFit constraint : constraints) {
            Prediction prediction = constraint.posterior().predict(points);
            for (int i = 0; i < logs.length; i++) {
                logs[i] += Normal.logCdf((constraint.limit() - prediction.means()[i])
                        / prediction.deviations()[i]);
            }
        }
        if (completion != null) {
            double[] logProbabilities = completion.logProbabilities(points);
            Arrays.setAll(logs, i -> logs[i] + logProbabilities[i]);
        }
        return logs;
    }

    private double[] logImprovements(HypervolumeImprovement expected, List<double[]> points) {
        List<Prediction> predictions = objectives.stream()
                .map(objective -> objective.posterior().predict(points))
                .toList();
        double[] means = new double[objectives.size()];
        double[] deviations = new double[objectives.size()];
        double[] logs = new double[points.size()];
        Arrays.setAll(logs, i -> {
            for (int j = 0; j < means.length; j++) {
                means[j] = predictions.get(j).means()[i];
                deviations[j] =
                        objectives.get(j).deviationScale() * predictions.get(j).deviations()[i];
            }
            return expected.logExpected(means, deviations);
        });
        return logs;
    }
}
