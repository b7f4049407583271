package org.blocktune.optimizer;

/** Decides from intermediate values which trials to stop early. Its answers depend only on the reports so far. Not thread-safe. */
public interface Pruner {
    /**
     * Records a report, and says whether the trial should stop at this step. A trial that runs again may repeat steps. A second value for a trial's latest step replaces the first. NaN is the worst value.
     */
    boolean shouldPrune(int trial, double step, double value);

    /** Whether the trial's next report, at this step, would be compared with other trials'. No other report can stop it. */
    boolean judgesAt(int trial, double step);

    /** Says that a trial has run to its end, with this result. Its reports come first. */
    default void completed(int trial, double value) {}
}
