package org.blocktune.model.sweep;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a trial stands. */
public enum TrialState {
    RUNNING,
    COMPLETE,
    /** Stopped early as poor. No resume changes that. */
    PRUNED,
    /** It becomes {@code INTERRUPTED} if its parameters turn out not to be the cause. */
    FAILED,
    /** Cut short through no fault of its own. It uses no budget, and runs again. */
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
