package org.blocktune.optimizer.bayesian;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.blocktune.optimizer.gp.Inputs;
import org.blocktune.optimizer.search.Observation;

/**
 * The bounded set of results that the models hold: the best, a spread of the rest, the latest failures, and all since
 * the last thinning. Each batch is thinned once, so the cost of a result does not grow with their number.
 */
final class Archive {
    private static final int CAPACITY = 160;
    private static final int BEST = 96;
    private static final int FAILURES = 64;

    /** Results from other ranges go last, so that they cannot crowd out the ones that matter. */
    private static final Comparator<Observation> ORDER =
            Comparator.comparing((Observation result) -> !result.inside()).thenComparing(Observation.BEST_FIRST);

    private final boolean[] choice;
    private final List<Observation> kept = new ArrayList<>();
    private int thinnedUpTo;

    Archive(boolean[] choice) {
        this.choice = choice;
    }

    /** The results to hold, in the order that they came. */
    List<Observation> held(List<Observation> results) {
        while (thinnedUpTo + Schedule.BATCH <= results.size()) {
            kept.addAll(results.subList(thinnedUpTo, thinnedUpTo + Schedule.BATCH));
            thinnedUpTo += Schedule.BATCH;
            thin();
        }
        List<Observation> held = new ArrayList<>(kept);
        held.addAll(results.subList(thinnedUpTo, results.size()));
        return held;
    }

    /** Past the best, drops the results that lie nearest to a better one: they say the least that is new. */
    private void thin() {
        Set<Observation> dropped = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Observation> failures = kept.stream().filter(Observation::failed).toList();
        dropped.addAll(failures.subList(0, Math.max(0, failures.size() - FAILURES)));
        List<Observation> ranked =
                kept.stream().filter(result -> !result.failed()).sorted(ORDER).toList();
        if (ranked.size() > CAPACITY) {
            Inputs inputs =
                    new Inputs(choice, ranked.stream().map(Observation::x).toList());
            IdentityHashMap<Observation, Double> gaps = new IdentityHashMap<>();
            for (int i = BEST; i < ranked.size(); i++) {
                gaps.put(ranked.get(i), inputs.nearest(inputs.get(i), i));
            }
            ranked.stream()
                    .skip(BEST)
                    .sorted(Comparator.comparingDouble(result -> gaps.getOrDefault(result, 0.0)))
                    .limit(ranked.size() - CAPACITY)
                    .forEach(dropped::add);
        }
        kept.removeIf(dropped::contains);
    }
}
