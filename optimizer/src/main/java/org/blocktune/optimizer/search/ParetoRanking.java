package org.blocktune.optimizer.search;

import io.jenetics.ext.moea.Pareto;
import io.jenetics.util.ISeq;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.blocktune.optimizer.search.Observation.Kind;

/**
 * Orders results that have an {@link Outcome}, as NSGA-II does (Deb et al. 2002), in time and memory quadratic in their
 * number. No scale of an objective or a constraint changes the order.
 *
 * <p>The fronts and the crowding distances are Jenetics'. Its {@code NSGA2Selector} is not used, since it loses the
 * crowding distance when it minimizes, and knows no constraints.
 */
public final class ParetoRanking {
    /** Crowding distances are computed afresh whenever one member in this many has been placed. */
    private static final int MEMBERS_PER_REMOVAL = 16;

    private record Member(Observation result, double[] losses) {}

    private ParetoRanking() {}

    /**
     * Best first: feasible results, front by front; then infeasible ones, by their violation; then pruned ones. Of equals,
     * the later is first, so that a population can cross a plateau. None of the results has failed.
     */
    public static List<Observation> of(List<Observation> results) {
        List<Observation> feasible = new ArrayList<>();
        List<Observation> infeasible = new ArrayList<>();
        List<Observation> pruned = new ArrayList<>();
        for (int i = results.size() - 1; i >= 0; i--) {
            Observation result = results.get(i);
            if (result.kind() == Kind.PRUNED) {
                pruned.add(result);
            } else {
                (result.outcome().broken() == 0 ? feasible : infeasible).add(result);
            }
        }
        List<Observation> ranked = new ArrayList<>();
        fronts(feasible).values().forEach(front -> ranked.addAll(leastCrowdedFirst(front)));
        ranked.addAll(leastViolationFirst(infeasible));
        pruned.sort(Observation.BEST_FIRST);
        ranked.addAll(pruned);
        return ranked;
    }

    private static Map<Integer, List<Observation>> fronts(List<Observation> results) {
        int[] ranks = Pareto.rank(
                ISeq.of(results).map(Observation::outcome), (a, b) -> Boolean.compare(a.dominates(b), b.dominates(a)));
        Map<Integer, List<Observation>> fronts = new TreeMap<>();
        for (int i = 0; i < ranks.length; i++) {
            fronts.computeIfAbsent(ranks[i], rank -> new ArrayList<>()).add(results.get(i));
        }
        return fronts;
    }

    /**
     * Places the most crowded members last, a few at a time (Kukkonen and Deb 2006). With the distances computed once, both
     * of two close members would be placed last, and leave a gap.
     */
    private static List<Observation> leastCrowdedFirst(List<Observation> front) {
        if (front.get(0).outcome().losses().length == 1) {
            return front;
        }
        List<Member> left = clipped(front);
        List<Observation> placed = new ArrayList<>();
        while (!left.isEmpty()) {
            double[] distances = Pareto.crowdingDistance(
                    ISeq.of(left).map(Member::losses),
                    (a, b, j) -> Double.compare(a[j], b[j]),
                    (a, b, j) -> a[j] - b[j],
                    losses -> losses.length);
            List<Member> order = sorted(left, Comparator.comparingDouble(i -> -distances[i]));
            int kept = order.size() - Math.max(1, order.size() / MEMBERS_PER_REMOVAL);
            for (int i = order.size() - 1; i >= kept; i--) {
                placed.add(order.get(i).result());
            }
            left = order.subList(0, kept);
        }
        Collections.reverse(placed);
        return placed;
    }

    /** A distance is a share of the front's range, so an outlier would make its objective count for nothing. */
    private static List<Member> clipped(List<Observation> front) {
        int objectives = front.get(0).outcome().losses().length;
        List<Member> members = front.stream()
                .map(result -> new Member(result, new double[objectives]))
                .toList();
        for (int j = 0; j < objectives; j++) {
            int objective = j;
            double[] losses = Outliers.clipLosses(front.stream()
                    .mapToDouble(result -> result.outcome().losses()[objective])
                    .toArray());
            for (int i = 0; i < losses.length; i++) {
                members.get(i).losses()[j] = losses[i];
            }
        }
        return members;
    }

    /** Amounts have different units, so the violation is the sum of their ranks, in which a met constraint counts 0. */
    private static List<Observation> leastViolationFirst(List<Observation> results) {
        long[] violations = new long[results.size()];
        int constraints = results.isEmpty() ? 0 : results.get(0).outcome().constraints().length;
        for (int c = 0; c < constraints; c++) {
            int constraint = c;
            double[] amounts = results.stream()
                    .mapToDouble(result -> result.outcome().constraints()[constraint])
                    .toArray();
            for (int i = 0; i < amounts.length; i++) {
                double own = amounts[i];
                if (own > 0) {
                    violations[i] += 1
                            + Arrays.stream(amounts)
                                    .filter(other -> other < own)
                                    .count();
                }
            }
        }
        return sorted(results, Comparator.comparingLong(i -> violations[i]));
    }

    private static <T> List<T> sorted(List<T> items, Comparator<Integer> byIndex) {
        return IntStream.range(0, items.size())
                .boxed()
                .sorted(byIndex)
                .map(items::get)
                .toList();
    }
}
