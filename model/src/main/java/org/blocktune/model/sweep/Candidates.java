package org.blocktune.model.sweep;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.blocktune.optimizer.ParetoFront;

/** Chooses among results, one for each point, by the other objectives and the constraints. */
final class Candidates {
    private Candidates() {}

    /** The results that can win and that no other such result dominates, the best first. Equal ones all stay. */
    static List<TrialRecord> front(Collection<TrialRecord> results, Ranking ranking) {
        List<TrialRecord> members = new ArrayList<>();
        ParetoFront<TrialRecord> front = new ParetoFront<>();
        // In this order, no result dominates an earlier one, and equal ones are neighbours.
        for (TrialRecord result : results.stream()
                .filter(ranking::canWin)
                .sorted(ranking.bestFirst())
                .toList()) {
            if (front.add(result, ranking.losses(result)) || ranking.ties(result, members.get(members.size() - 1))) {
                members.add(result);
            }
        }
        return members;
    }

    /** The result that breaks the constraints least. Each violation counts in units of that constraint's median one. */
    static Optional<TrialRecord> nearestMiss(List<TrialRecord> infeasible, Ranking ranking) {
        List<double[]> violations = infeasible.stream()
                .map(result -> ranking.criteria()
                        .violations(result.params(), result.result().metrics()))
                .toList();
        double[] totals = new double[infeasible.size()];
        for (int constraint = 0; constraint < ranking.criteria().constraints().size(); constraint++) {
            int column = constraint;
            double[] amounts =
                    violations.stream().mapToDouble(row -> row[column]).toArray();
            double[] finite = Arrays.stream(amounts)
                    .filter(amount -> amount > 0 && Double.isFinite(amount))
                    .toArray();
            double unit = finite.length == 0 ? 1 : StatUtils.percentile(finite, 50);
            Arrays.setAll(totals, i -> totals[i] + Math.max(0, amounts[i]) / unit);
        }
        return IntStream.range(0, totals.length)
                .boxed()
                .min(Comparator.<Integer>comparingDouble(i -> totals[i])
                        .thenComparing(infeasible::get, ranking.bestFirst()))
                .map(infeasible::get);
    }
}
