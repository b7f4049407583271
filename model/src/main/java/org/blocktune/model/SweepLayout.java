package org.blocktune.model;

import java.nio.file.Path;

/** The names of the files in a sweep's directory. */
public final class SweepLayout {
    public static final String SNAPSHOT_SUFFIX = ".snapshot";

    /** The id of a control run: a point that has worked, run again to see whether the script still does. It is in no record. Scripts use the id as a seed, so it is positive. */
    public static final int CONTROL_TRIAL = 999_999_999;

    private SweepLayout() {}

    public static String historyName(String label) {
        return "coordinator-" + label + ".json";
    }

    public static String snapshotName(String label) {
        return "coordinator-" + label + SNAPSHOT_SUFFIX;
    }

    public static Path trialDirectory(Path sweepDirectory, int trial) {
        return sweepDirectory.resolve("trials").resolve(trial == CONTROL_TRIAL ? "control" : Integer.toString(trial));
    }
}
