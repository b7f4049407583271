package org.blocktune.model.sweep;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * What the runs of {@code confirm} show.
 *
 * @param ranked the finalists that can win, the best first
 * @param failed a failed run of each finalist that has one
 * @param infeasible the means of the finalists that break a constraint on the fresh seeds
 */
public record Finalists(List<Finalist> ranked, List<TrialRecord> failed, List<TrialRecord> infeasible) {
    /** Two-sided. */
    private static final double SIGNIFICANCE = 0.05;

    /**
     * A point that has run on the fresh seeds.
     *
     * @param searched the point's result in the search
     * @param confirmed the same record, with the means of the fresh runs
     * @param values of those runs, by seed
     */
    public record Finalist(TrialRecord searched, TrialRecord confirmed, double[] values) {}

    /** Without the finalists that break one of the ranking's constraints. */
    Finalists feasibleUnder(Ranking ranking) {
        Stream<TrialRecord> onlyOnFreshSeeds = ranked.stream()
                .filter(finalist -> ranking.isFeasible(finalist.searched()))
                .map(Finalist::confirmed)
                .filter(mean -> !ranking.criteria().broken(mean).isEmpty());
        return new Finalists(
                ranked.stream()
                        .filter(finalist -> ranking.isFeasible(finalist.confirmed()))
                        .toList(),
                failed,
                Stream.concat(infeasible.stream(), onlyOnFreshSeeds).toList());
    }

    /** The variance is pooled over the finalists, since the few runs of one say little about it. */
    public Estimate estimate(Finalist finalist) {
        double variance = ranked.stream()
                .mapToDouble(each -> StatUtils.variance(each.values()))
                .average()
                .orElseThrow();
        int runs = finalist.values().length;
        return new Estimate(PointResults.mean(finalist.values()), Math.sqrt(variance / runs), runs, true);
    }

    /**
     * The finalists that a paired t-test cannot tell from the winner. All ran on the same seeds, so what a seed does to
     * all of them is no noise here: the variance is that of the residuals of a two-way layout, finalists by seeds.
     */
    public List<Finalist> closeToWinner() {
        if (ranked.size() < 2) {
            return List.of();
        }
        int seeds = ranked.get(0).values().length;
        double[] seedMeans = IntStream.range(0, seeds)
                .mapToDouble(seed -> ranked.stream()
                        .mapToDouble(finalist -> finalist.values()[seed])
                        .average()
                        .orElseThrow())
                .toArray();
        double squares = 0;
        for (Finalist finalist : ranked) {
            squares += (seeds - 1)
                    * StatUtils.variance(IntStream.range(0, seeds)
                            .mapToDouble(seed -> finalist.values()[seed] - seedMeans[seed])
                            .toArray());
        }
        int freedom = (ranked.size() - 1) * (seeds - 1);
        double margin = new TDistribution(null, freedom).inverseCumulativeProbability(1 - SIGNIFICANCE / 2)
                * Math.sqrt(2 * squares / freedom / seeds);
        double winner = PointResults.mean(ranked.get(0).values());
        return ranked.stream()
                .skip(1)
                .filter(rival -> Math.abs(PointResults.mean(rival.values()) - winner) <= margin)
                .toList();
    }
}
