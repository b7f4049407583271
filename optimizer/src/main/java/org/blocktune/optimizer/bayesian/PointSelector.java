package org.blocktune.optimizer.bayesian;

import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.blocktune.optimizer.bayesian.AcquisitionOptimizer.Scored;
import org.blocktune.optimizer.bayesian.AlternativeRegions.Region;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.gp.Posterior;
import org.blocktune.optimizer.gp.Posterior.Prediction;
import org.blocktune.optimizer.search.Observations;

/** Chooses one point: the one of most expected improvement or, where that is slight, the most promising rival's. */
final class PointSelector {
    /** Candidates scored for a suggestion. Past {@link #FULL_EFFORT_TRIALS} it falls, as each trial matters less. */
    private static final int EFFORT = 1000;

    private static final int FULL_EFFORT_TRIALS = 600;
    private static final int MIN_EFFORT = 32;
    private static final int MAX_BELIEVED = 48;
    private static final int LEADERS = 5;

    /** The expected improvement, in deviations of the values, at which half of {@link #RIVALS_SHARE} is spent. */
    private static final double SETTLED = 0.0007;

    private static final double RIVALS_SHARE = 0.85;

    /** The further share of turns that rivals get if every trial is pruned: a poor one then costs little to try. */
    private static final double CHEAP_SHARE = 0.5;

    /** Where there are choices, the share of the rivals' turns that still goes to basins. */
    private static final double BASIN_SHARE = 0.25;

    /** Rivals are compared by what they would give if the model were wrong by this many deviations. */
    private static final double OPTIMISM = 3;

    /** A rival that promises less improvement on its own best value is passed over. */
    private static final double RIVAL_SETTLED = 0.0085;

    private final Observations ledger;
    private final SplittableRandom random;
    private final Posterior posterior;
    private final Ranking ranking;
    private final Acquisition acquisition;
    private final int effort;

    /** Each running point that is likely to succeed counts as if it had returned the model's mean. */
    PointSelector(Observations ledger, Posterior known, Ranking results, Failures failures, SplittableRandom random) {
        this.ledger = ledger;
        this.random = random;
        double share = Math.min(1, (double) FULL_EFFORT_TRIALS / Math.max(1, ledger.taken()));
        effort = Math.max(MIN_EFFORT, (int) (EFFORT * share * Math.sqrt(share)));
        // With few candidates, suggestions differ by chance, and need less to keep them apart.
        List<double[]> running = ledger.latestRunning(Math.min(MAX_BELIEVED, effort / 4));
        List<double[]> believed = failures.likelyToSucceed(running);
        posterior = known.believing(believed);
        ranking = results.plus(believed, posterior.lastValues(believed.size()));
        acquisition =
                new Acquisition(ledger, posterior, new Inputs(ledger.cube().choices(), running), failures);
    }

    /** {@code pruned} is the share of the results that were. */
    double[] choose(double pruned) {
        List<double[]> leaders = ranking.points().stream().limit(LEADERS).toList();
        Scored best = climb(new Region(leaders, true, ranking.means()[0], x -> true), effort);
        double improvement = Math.exp(best.score()) / SETTLED;
        boolean elsewhere = random.nextDouble() < RIVALS_SHARE / (1 + improvement * improvement);
        elsewhere |= pruned > 0 && random.nextDouble() < CHEAP_SHARE * pruned;
        // A long search has trials enough for its rivals with a smaller share, and their search is the costly part.
        elsewhere &= effort == EFFORT || random.nextInt(EFFORT) < 4 * effort;
        return elsewhere ? rival().orElse(best.x()) : best.x();
    }

    private Optional<double[]> rival() {
        AlternativeRegions rivals = new AlternativeRegions(
                ledger.cube(), ranking, posterior.covariance().kernel().relevance(), random);
        List<Region> regions = rivals.options();
        if (regions.isEmpty() || random.nextDouble() < BASIN_SHARE) {
            regions = rivals.basins();
        }
        return mostPromising(regions).or(() -> mostPromising(List.of(rivals.unexplored())));
    }

    private Optional<double[]> mostPromising(List<Region> regions) {
        Optional<double[]> choice = Optional.empty();
        double lowest = Double.POSITIVE_INFINITY;
        for (Region region : regions) {
            Scored found = climb(region, effort / 3);
            Prediction prediction = posterior.predict(List.of(found.x()));
            double hope = prediction.means()[0] - OPTIMISM * prediction.deviations()[0];
            if (found.score() > Math.log(RIVAL_SETTLED) && hope < lowest) {
                lowest = hope;
                choice = Optional.of(found.x());
            }
        }
        return choice;
    }

    private Scored climb(Region region, int candidates) {
        return new AcquisitionOptimizer(
                        ledger.cube(),
                        random,
                        points -> acquisition.score(points, region.threshold(), region.contains()))
                .climb(region.starts(), candidates, region.wide());
    }
}
