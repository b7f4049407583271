package org.blocktune.report;

import java.time.Duration;
import java.util.List;
import org.blocktune.optimizer.space.Parameter;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep's latest launch set out to do.
 *
 * @param plannedTrials the budget, or fewer where a grid ends first
 */
public record SweepPlan(
        List<Parameter> parameters,
        int budget,
        int plannedTrials,
        @Nullable Duration timeLimit) {
    /** How many trials the sweep should end with. If trials of an earlier space outnumber the grid, that is the budget. */
    public int expectedTrials(int finished) {
        return finished > plannedTrials ? budget : plannedTrials;
    }
}
