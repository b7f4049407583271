package org.blocktune.model;

import java.nio.file.Path;

/** The names of the files in a sweep's directory. */
public final class SweepLayout {
    public static final String SNAPSHOT_SUFFIX = ".snapshot";

    private SweepLayout() {}

    public static String historyName(String label) {
        return "coordinator-" + label + ".json";
    }

    public static String snapshotName(String label) {
        return "coordinator-" + label + SNAPSHOT_SUFFIX;
    }

    public static Path trialDirectory(Path sweepDirectory, int trial) {
        return sweepDirectory.resolve("trials").resolve(Integer.toString(trial));
    }
}
