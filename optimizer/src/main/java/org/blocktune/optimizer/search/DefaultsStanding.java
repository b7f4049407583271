package org.blocktune.optimizer.search;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the trial at the defaults ranks among the results. A prior that fades only with the number of results holds a
 * search near poor defaults long after their own trial has shown them to be poor. Each result is looked at once.
 */
final class DefaultsStanding {
    private final Prior prior;
    private @Nullable Observation atDefaults;
    private int searched;
    private int compared;
    private int better;

    DefaultsStanding(Prior prior) {
        this.prior = prior;
    }

    /** The share of the results, which only grow, that do not beat the first at the defaults; 1 until there is one. */
    double among(List<Observation> results) {
        for (; atDefaults == null && searched < results.size(); searched++) {
            if (prior.isAtDefaults(results.get(searched).x())) {
                atDefaults = results.get(searched);
            }
        }
        if (atDefaults == null) {
            return 1;
        }
        for (; compared < results.size(); compared++) {
            if (results.get(compared).beats(atDefaults)) {
                better++;
            }
        }
        return 1 - (double) better / results.size();
    }
}
