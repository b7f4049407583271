package org.blocktune.optimizer.bayesian;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.blocktune.optimizer.bayesian.AcquisitionOptimizer.ScoredPoint;
import org.blocktune.optimizer.bayesian.AlternativeRegions.Region;
import org.blocktune.optimizer.gp.Normal;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.gp.Posterior.Prediction;
import org.blocktune.optimizer.search.Observations;

/** Chooses the point of most expected improvement or, if that is slight, a point in an alternative region. */
final class PointSelector {
    private static final int BEST_POINTS = 5;

    /** At this expected improvement, in deviations of the values, half of {@link #ALTERNATIVE_SHARE} explores. */
    private static final double CONVERGED_IMPROVEMENT = 0.0007;

    private static final double ALTERNATIVE_SHARE = 0.85;

    /** In a space with choices, the share of exploring suggestions that still goes to other basins. */
    private static final double BASIN_SHARE = 0.25;

    /** Regions are compared by a lower confidence bound: the mean less this many deviations. */
    private static final double BOUND_DEVIATIONS = 3;

    /** A region with less expected improvement on its own best value is skipped. */
    private static final double MIN_IMPROVEMENT = 0.0085;

    private final Observations observations;
    private final SplittableRandom random;
    private final Posterior posterior;
    private final RankedPoints ranking;
    private final Acquisition acquisition;
    private final int candidates;
    private final double deviationScale;

    /** Each running point that is likely to succeed counts as if it had returned the model's mean. */
    PointSelector(Observations observations, LossFit fit, FailureModel failures, SplittableRandom random) {
        this.observations = observations;
        this.random = random;
        acquisition = new Acquisition(observations, failures);
        candidates = acquisition.candidates();
        List<double[]> pending = acquisition.pending();
        posterior = fit.posterior().withPending(pending);
        ranking = fit.ranking().plus(pending, posterior.lastValues(pending.size()));
        deviationScale = Acquisition.deviationScale(posterior, fit.extraDeviation());
    }

    double[] choose() {
        List<double[]> bestPoints = ranking.points().stream().limit(BEST_POINTS).toList();
        ScoredPoint best = maximize(new Region(bestPoints, true, ranking.means()[0], x -> true), candidates);
        double improvement = Math.exp(best.score()) / CONVERGED_IMPROVEMENT;
        boolean explore = random.nextDouble() < ALTERNATIVE_SHARE / (1 + improvement * improvement);
        // A long search explores less often: it has trials enough, and searching the regions is costly.
        explore &=
                candidates == Acquisition.MAX_CANDIDATES || random.nextInt(Acquisition.MAX_CANDIDATES) < 4 * candidates;
        return explore ? alternative(best.score()).orElse(best.x()) : best.x();
    }

    /** An unexplored point needs only to promise more than the best one near the best result. */
    private Optional<double[]> alternative(double scoreNearBest) {
        AlternativeRegions alternatives = new AlternativeRegions(
                observations, ranking, posterior.covariance().kernel().relevance(), random);
        List<Region> regions = alternatives.otherChoices();
        if (regions.isEmpty() || random.nextDouble() < BASIN_SHARE) {
            regions = alternatives.basins();
        }
        return mostPromising(regions, Math.log(MIN_IMPROVEMENT))
                .or(() -> mostPromising(
                        List.of(alternatives.unexplored()), Math.min(Math.log(MIN_IMPROVEMENT), scoreNearBest)));
    }

    private Optional<double[]> mostPromising(List<Region> regions, double minScore) {
        Optional<double[]> choice = Optional.empty();
        double lowest = Double.POSITIVE_INFINITY;
        for (Region region : regions) {
            ScoredPoint found = maximize(region, candidates / 3);
            Prediction prediction = posterior.predict(List.of(found.x()));
            double lowerBound =
                    prediction.means()[0] - BOUND_DEVIATIONS * prediction.deviations()[0];
            if (found.score() > minScore && lowerBound < lowest) {
                lowest = lowerBound;
                choice = Optional.of(found.x());
            }
        }
        return choice;
    }

    private ScoredPoint maximize(Region region, int count) {
        return new AcquisitionOptimizer(
                        observations,
                        random,
                        points -> acquisition.score(
                                points, logImprovements(points, region.threshold()), region.contains()))
                .maximize(region.starts(), count, region.global());
    }

    private double[] logImprovements(List<double[]> points, double threshold) {
        Prediction prediction = posterior.predict(points);
        double[] logs = new double[points.size()];
        for (int i = 0; i < logs.length; i++) {
            double deviation = deviationScale * prediction.deviations()[i];
            logs[i] = Math.log(deviation)
                    + Normal.logExpectedImprovement((threshold - prediction.means()[i]) / deviation);
        }
        return logs;
    }
}
