package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.search.Observation;

/**
 * The bounded set of results that the models are fitted to: the best, a spread of the rest, the latest failures, and
 * all since the last thinning. Each batch is thinned once, so the cost of a result does not grow with their number.
 */
final class TrainingSet {
    private static final double BEST_SHARE = 0.6;
    static final int FAILURES = 64;

    /** Results from other ranges, and refused ones, go last, so that they cannot crowd out the ones that matter. */
    private static final Comparator<Observation> REACHABLE_FIRST =
            Comparator.comparing(result -> !result.inside() || !result.allowed());

    private final boolean[] choice;
    private final int capacity;
    private final UnaryOperator<List<Observation>> bestFirst;
    private final List<Observation> kept = new ArrayList<>();
    private int thinnedUpTo;

    /** A thinning leaves {@code capacity} results that have not failed. */
    TrainingSet(boolean[] choice, int capacity) {
        this(choice, capacity, Observation::bestFirst);
    }

    /** The same, with another order of those results. */
    TrainingSet(boolean[] choice, int capacity, UnaryOperator<List<Observation>> bestFirst) {
        this.bestFirst = bestFirst;
        this.capacity = capacity;
        this.choice = choice;
    }

    /** Selects the results to model, in the order that they came. */
    List<Observation> select(List<Observation> results) {
        while (thinnedUpTo + RefitSchedule.BATCH <= results.size()) {
            kept.addAll(results.subList(thinnedUpTo, thinnedUpTo + RefitSchedule.BATCH));
            thinnedUpTo += RefitSchedule.BATCH;
            thin();
        }
        List<Observation> training = new ArrayList<>(kept);
        training.addAll(results.subList(thinnedUpTo, results.size()));
        return training;
    }

    /** Keeps the best results. Of the others it drops those nearest to a better one, which add least information. */
    private void thin() {
        Set<Observation> dropped = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Observation> failures = kept.stream().filter(Observation::failed).toList();
        dropped.addAll(failures.subList(0, Math.max(0, failures.size() - FAILURES)));
        List<Observation> ranked = bestFirst
                .apply(kept.stream().filter(result -> !result.failed()).toList())
                .stream()
                .sorted(REACHABLE_FIRST)
                .toList();
        if (ranked.size() > capacity) {
            int best = (int) (BEST_SHARE * capacity);
            Inputs inputs =
                    new Inputs(choice, ranked.stream().map(Observation::x).toList());
            IdentityHashMap<Observation, Double> gaps = new IdentityHashMap<>();
            for (int i = best; i < ranked.size(); i++) {
                gaps.put(ranked.get(i), inputs.nearest(inputs.get(i), i));
            }
            ranked.stream()
                    .skip(best)
                    .sorted(Comparator.comparingDouble(result -> gaps.getOrDefault(result, 0.0)))
                    .limit(ranked.size() - capacity)
                    .forEach(dropped::add);
        }
        kept.removeIf(dropped::contains);
    }
}
