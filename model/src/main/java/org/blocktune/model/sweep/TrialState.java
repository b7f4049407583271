package org.blocktune.model.sweep;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a trial stands. */
public enum TrialState {
    RUNNING,
    COMPLETE,
    PRUNED,
    FAILED,
    INTERRUPTED;

    /** Whether the trial has ended for good, and so counts against the budget. */
    public boolean finished() {
        return this != RUNNING && this != INTERRUPTED;
    }

    @JsonValue
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
