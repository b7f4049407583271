package org.blocktune.coordinator.scheduler;

/** Whether suggestions are made before a block needs them. */
public enum Prefetch {
    OFF,
    /** For an optimizer whose suggestions are cheap, and depend little on the latest results. */
    AHEAD,
    /** For a model: suggestions that newer results have made stale are replaced. */
    FRESH
}
